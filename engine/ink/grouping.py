"""Gathers pieces of ink into digits, and digits into lines.

Pieces that touch are one digit. Pieces that are merely close are joined if a judge, a network that
knows what is not a digit, likes them better together than apart.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from math import log

import numpy as np

from engine.arrays import Images, Probabilities
from engine.errors import DigitpadError
from engine.ink.mnist_form import in_mnist_form
from engine.ink.strokes import Points

MAX_PIECES = 2_000
# These are shares of the larger piece's size.
TOUCHING = 0.05
NEARBY = 0.35
SPECK = 0.17
SHORTEST_DIGIT = 0.35  # of the usual height on the page
WIDEST_DIGIT = 1.7  # of its own height

Box = tuple[float, float, float, float]  # left, top, right and bottom
Judge = Callable[[Images], tuple[Probabilities, Probabilities]]


@dataclass(frozen=True, eq=False)
class Digit:
    image: Images
    box: Box
    probabilities: Probabilities  # the judge's
    doubt: float  # the judge's chance that this is no digit


class _Group:
    def __init__(self, points: Points) -> None:
        self.points = points
        self.low, self.high = points.min(axis=0), points.max(axis=0)
        self.width, self.height = map(float, self.high - self.low)
        self.size = max(self.width, self.height)
        self.digit: Digit | None = None

    @cached_property
    def outline(self) -> Points:
        return self.points.take(np.linspace(0, len(self.points) - 1, 160).astype(int), axis=0)

    def merit(self, floor: float) -> float:
        assert self.digit
        return log(max(floor, (1 - self.digit.doubt) * float(self.digit.probabilities.max())))


@dataclass(frozen=True)
class _Pair:
    large: _Group
    small: _Group
    gap: float  # as a share of the large one's size

    @cached_property
    def union(self) -> _Group:
        return _Group(np.vstack([self.large.points, self.small.points]))

    def gain(self) -> float:
        """Say, as a log of odds, how much likelier these are one digit than two things."""
        large, small = self.large, self.small
        together = self.union.merit(floor=1e-4) - large.merit(floor=1e-2)
        if small.size < SPECK * large.size:
            return together - 0.3  # a speck joins only where it helps
        is_short = small.height < SHORTEST_DIGIT * large.height
        alone = log(1e-3) if is_short else small.merit(floor=1e-2)
        return together - alone + 2.5 - 12 * self.gap + 3 * _overlap(large, small, axis=0)


def find_lines(pieces: list[Points], judge: Judge) -> list[list[Digit]]:
    """Return the digits in reading order."""
    if not pieces:
        return []
    if len(pieces) > MAX_PIECES:
        raise DigitpadError(
            f"There are more than {MAX_PIECES:,} separate marks, which is the limit."
        )
    groups = [_Group(piece) for piece in pieces]
    while touching := list(_close_pairs(groups, TOUCHING)):
        groups = _joined(groups, touching)
    while True:
        pairs = [pair for pair in _close_pairs(groups, NEARBY) if _could_be_one(pair)]
        _judge_all(groups + [pair.union for pair in pairs], judge)
        better = sorted((pair for pair in pairs if pair.gain() > 0), key=_Pair.gain, reverse=True)
        if not better:
            return _lines(_without_specks(groups))
        groups = _joined(groups, better)


def judged(image: Images, judge: Judge) -> Digit:
    """Describe an image that is in MNIST's form already."""
    rows, columns = np.nonzero(image)
    box = (int(columns.min()), int(rows.min()), int(columns.max()) + 1, int(rows.max()) + 1)
    probabilities, doubts = judge(image[None])
    return Digit(image, box, probabilities[0], float(doubts[0]))


def _close_pairs(groups: list[_Group], within: float) -> Iterator[_Pair]:
    groups = sorted(groups, key=lambda group: -group.size)
    lows, highs = np.array([(group.low, group.high) for group in groups]).transpose(1, 0, 2)
    for place, large in enumerate(groups, 1):
        apart = np.maximum(lows[place:] - large.high, large.low - highs[place:]).max(axis=1)
        for other in np.flatnonzero(apart <= within * large.size):
            small = groups[place + other]
            across, down = (
                np.subtract.outer(large.outline[:, n], small.outline[:, n]) for n in (0, 1)
            )
            gap = np.sqrt((across**2 + down**2).min()) / (large.size or 1)
            if gap <= within:
                yield _Pair(large, small, gap)


def _could_be_one(pair: _Pair) -> bool:
    return pair.union.width <= max(WIDEST_DIGIT * pair.union.height, pair.large.width)


def _joined(groups: list[_Group], pairs: list[_Pair]) -> list[_Group]:
    """Join the pairs in turn, each group at most once."""
    left, unions = dict.fromkeys(groups), []
    for pair in pairs:
        if pair.large in left and pair.small in left:
            del left[pair.large], left[pair.small]
            unions.append(pair.union)
    return [*left, *unions]


def _judge_all(groups: list[_Group], judge: Judge) -> None:
    if new := [group for group in groups if group.digit is None]:
        images = np.concatenate([in_mnist_form(group.points[None]) for group in new])
        for group, image, probabilities, doubt in zip(new, images, *judge(images), strict=True):
            (left, top), (right, bottom) = group.low.tolist(), group.high.tolist()
            group.digit = Digit(image, (left, top, right, bottom), probabilities, float(doubt))


def _without_specks(groups: list[_Group]) -> list[_Group]:
    heights = np.sort([group.height for group in groups])
    # The median is weighted, so that many specks cannot outvote one digit.
    weights = (heights**2).cumsum()
    usual = heights[np.searchsorted(weights, weights[-1] / 2)]
    return [group for group in groups if group.height >= SHORTEST_DIGIT * usual]


def _overlap(first: _Group, second: _Group, axis: int) -> float:
    """Return the share of the shorter group that lies level with the other, along an axis."""
    shared = min(first.high[axis], second.high[axis]) - max(first.low[axis], second.low[axis])
    shorter = min((group.high - group.low)[axis] for group in (first, second))
    return float(max(0, shared) / shorter if shorter else shared >= 0)


def _lines(groups: list[_Group]) -> list[list[Digit]]:
    """Continue each line from its last digit, which lets it slope."""
    lines: list[list[_Group]] = []
    for group in sorted(groups, key=lambda group: group.low[0] + group.high[0]):
        level = [_overlap(line[-1], group, axis=1) for line in lines]
        if max(level, default=0) > 0.25:
            lines[np.argmax(level)].append(group)
        else:
            lines.append([group])
    lines.sort(key=lambda line: float(np.mean([group.low[1] + group.high[1] for group in line])))
    return [[group.digit for group in line if group.digit] for line in lines]
