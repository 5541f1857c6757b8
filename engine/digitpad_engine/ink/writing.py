"""What was read: digits, the numbers that they make, and the rows that those stand in."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from itertools import pairwise
from statistics import median

import numpy as np

from digitpad_engine.arrays import Images, Probabilities

# Gaps, in heights of the digits. These were tuned on the even-numbered handwriting samples.
SURE_SPACE = 1.05
LIKELY_SPACE = 0.6  # if the line's other gaps are far narrower
TRUSTED = 0.6  # a pen's number below this confidence is doubtful

type Box = tuple[float, float, float, float]  # left, top, right and bottom
# A judge returns each image's probabilities, and its chance of being no digit.
type Judge = Callable[[Images], tuple[Probabilities, Probabilities]]


@dataclass(frozen=True, eq=False)
class Digit:
    value: int  # as the number has it; its context may overrule the likeliest
    image: Images  # in MNIST's form
    box: Box
    probabilities: Probabilities
    doubtful: bool = False


@dataclass(frozen=True, eq=False)
class Number:
    text: str
    box: Box
    confidence: float
    doubtful: bool
    digits: tuple[Digit, ...]

    def read_as(self, probabilities: Probabilities) -> Number:
        """Return the number with another model's answers for its digits."""
        digits = [
            replace(each, value=int(own.argmax()), probabilities=own)
            for each, own in zip(self.digits, probabilities, strict=True)
        ]
        values = (str(digit.value) for digit in digits)
        text = "".join(next(values) if each.isdigit() else each for each in self.text)
        confidence = min(self.confidence, float(probabilities.max(axis=1).prod()))
        doubtful = self.doubtful or text != self.text or confidence < TRUSTED
        return Number(text, self.box, confidence, doubtful, tuple(digits))


@dataclass(frozen=True, eq=False)
class Writing:
    cells: list[list[Number | None]]

    @property
    def numbers(self) -> list[Number]:
        return [cell for row in self.cells for cell in row if cell]

    @property
    def digits(self) -> list[Digit]:
        return [digit for number in self.numbers for digit in number.digits]

    @property
    def rows(self) -> list[list[str]]:
        return [[cell.text if cell else "" for cell in row] for row in self.cells]

    @property
    def text(self) -> str:
        return "\n".join(" ".join(filter(None, row)) for row in self.rows if any(row))

    @property
    def doubtful(self) -> bool:
        return any(number.doubtful for number in self.numbers)

    def changed(self, change: Callable[[Number], Number]) -> Writing:
        return Writing([[cell and change(cell) for cell in row] for row in self.cells])

    def reboxed(self, move: Callable[[Box], Box]) -> Writing:
        def moved(number: Number) -> Number:
            digits = tuple(replace(digit, box=move(digit.box)) for digit in number.digits)
            return replace(number, box=move(number.box), digits=digits)

        return self.changed(moved)

    def read_as(self, probabilities: Probabilities) -> Writing:
        ends = np.cumsum([len(number.digits) for number in self.numbers])
        parts = iter(np.split(probabilities, ends[:-1]))
        return self.changed(lambda number: number.read_as(next(parts)))


def around(boxes: Iterable[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return min(lefts), min(tops), max(rights), max(bottoms)


def height_of(boxes: Iterable[Box]) -> float:
    """Return the usual height. It is weighted, so that many specks cannot outvote one digit."""
    heights = np.sort([box[3] - box[1] for box in boxes])
    weights = (heights**2).cumsum()
    return float(heights[np.searchsorted(weights, weights[-1] / 2)])


def spaces(text: str, boxes: list[Box]) -> list[int]:
    """Return the places in a line's characters at which another number begins."""
    height = height_of(boxes) or 1
    # A 1 is narrow, but is given as much room as any digit.
    widened = [
        (box[0] - (more := max(0, 0.5 * height - box[2] + box[0]) / 2), box[2] + more)
        for box in boxes
    ]
    gaps = [(after[0] - before[1]) / height for before, after in pairwise(widened)]
    narrow = [gap for gap in gaps if gap < LIKELY_SPACE]
    is_bunched = len(narrow) >= max(2, len(gaps) / 2)
    limit = max(LIKELY_SPACE, 3 * median(narrow)) if is_bunched else SURE_SPACE
    return [
        place
        for place, gap in enumerate(gaps, 1)
        if gap
        > (
            1.5 * SURE_SPACE
            if text[place] in ".,/" or text[place - 1] in "./-"
            else min(limit, SURE_SPACE)
        )
    ]
