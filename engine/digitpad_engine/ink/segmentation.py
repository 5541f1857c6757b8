"""Tries the ways in which a line's strokes could make up digits and signs.

Scores are logarithms of likelihoods. They were tuned on numbers that were composed from the
even-numbered pen samples.
"""

from __future__ import annotations

from collections import OrderedDict
from dataclasses import dataclass
from functools import cached_property
from math import log

import numpy as np
from numpy.typing import NDArray

from digitpad_engine.arrays import Images, Probabilities
from digitpad_engine.ink.layout import overlap
from digitpad_engine.ink.mnist_form import in_mnist_form
from digitpad_engine.ink.strokes import Points
from digitpad_engine.ink.writing import Box, Judge, around

MAX_STROKES = 6  # in one character, unless it is all that there is
WIDEST = 1.7  # heights of the line, for one character
BEAM = 16
SPECK = ""  # the text of a mark that is left out
REMEMBERED = 2_000  # verdicts, so that only the ink near the pen is judged again

_verdicts: OrderedDict[int, Verdict] = OrderedDict()


@dataclass(frozen=True, eq=False)
class Verdict:
    image: Images
    probabilities: Probabilities
    doubt: float


@dataclass(frozen=True, eq=False)
class Piece:
    """Some ink along a pen's centre."""

    points: Points

    @cached_property
    def box(self) -> Box:
        (left, top), (right, bottom) = (
            self.points.min(axis=0).tolist(),
            self.points.max(axis=0).tolist(),
        )
        return left, top, right, bottom

    @property
    def width(self) -> float:
        return self.box[2] - self.box[0]

    @property
    def height(self) -> float:
        return self.box[3] - self.box[1]

    @cached_property
    def outline(self) -> NDArray[np.complex128]:
        return np.asarray(self.points[:: len(self.points) // 60 + 1] @ (1, 1j))

    def gap_to(self, other: Piece) -> float:
        return float(np.abs(np.subtract.outer(self.outline, other.outline)).min())


@dataclass(frozen=True, eq=False)
class Character:
    text: str
    piece: Piece
    verdict: Verdict | None


@dataclass(frozen=True, eq=False)
class Candidate:
    characters: tuple[Character, ...]
    score: float

    @property
    def text(self) -> str:
        return "".join(each.text for each in self.characters)


def candidates(strokes: list[Piece], height: float, judge: Judge) -> list[Candidate]:
    """Return the best readings of strokes that are in order from left to right."""
    count = len(strokes)
    spans = {
        (start, end)
        for start in range(count)
        for end in range(start + 1, min(start + MAX_STROKES, count) + 1)
    }
    groups = {}
    for start, end in sorted(spans | {(0, count)}):
        own = strokes[start:end]
        width = max(each.box[2] for each in own) - min(each.box[0] for each in own)
        if end - start == 1 or (
            width <= WIDEST * height and (gap := _widest_gap(own) / height) < 0.55
        ):
            groups[start, end] = (
                Piece(np.vstack([each.points for each in own])),
                0.0 if end - start == 1 else gap + _stray(own, height),
            )
    tall = [piece for piece, _ in groups.values() if piece.height > 0.35 * height]
    verdicts = dict(zip(tall, verdicts_for(tall, judge), strict=True))
    beams: list[list[Candidate]] = [[Candidate((), 0.0)]] + [[] for _ in strokes]
    for (start, end), (piece, gap) in sorted(groups.items(), key=lambda item: item[0][::-1]):
        beams[start] = sorted(beams[start], key=lambda each: -each.score)[:BEAM]
        neighbours = [
            each
            for each in strokes[max(0, start - 3) : start] + strokes[end : end + 3]
            if each.height > 0.5 * height
        ]
        for text, score in _options(piece, verdicts.get(piece), neighbours, height).items():
            character = Character(text, piece, verdicts.get(piece))
            beams[end] += [
                Candidate(
                    (*each.characters, character),
                    each.score + score - 12 * gap + _fit(each, character, height),
                )
                for each in beams[start]
            ]
    return sorted(beams[-1], key=lambda each: -each.score)[:BEAM]


def verdicts_for(pieces: list[Piece], judge: Judge) -> list[Verdict]:
    keys = [hash(each.points.tobytes()) for each in pieces]
    if new := {key: each for key, each in zip(keys, pieces, strict=True) if key not in _verdicts}:
        images = np.concatenate([in_mnist_form(each.points[None]) for each in new.values()])
        probabilities, doubts = judge(images)
        _verdicts.update(
            zip(new, map(Verdict, images, probabilities, doubts.tolist()), strict=True)
        )
    verdicts = [_verdicts[key] for key in keys]
    while len(_verdicts) > REMEMBERED:
        _verdicts.popitem(last=False)
    return verdicts


def _stray(strokes: list[Piece], height: float) -> float:
    """A dot low beside a digit is a point far sooner than a part of it."""
    large = [each.box for each in strokes if max(each.width, each.height) > 0.15 * height]
    if len(large) in (0, len(strokes)):
        return 0.0
    left, top, right, bottom = around(large)
    dots = (each.box for each in strokes if each.box not in large)
    return 0.4 * any(box[1] > (top + 3 * bottom) / 4 and not left < box[0] < right for box in dots)


def _widest_gap(strokes: list[Piece]) -> float:
    """Return the longest step that it takes to reach every stroke from the first."""
    reach, widest = {each: strokes[0].gap_to(each) for each in strokes[1:]}, 0.0
    while reach:
        nearest = min(reach, key=reach.__getitem__)
        widest = max(widest, reach.pop(nearest))
        reach = {each: min(gap, nearest.gap_to(each)) for each, gap in reach.items()}
    return widest


def _options(
    piece: Piece, verdict: Verdict | None, neighbours: list[Piece], height: float
) -> dict[str, float]:
    tall, wide = piece.height / height, piece.width / height
    options = {SPECK: -4.0 if max(tall, wide) < 0.15 else -14.0}
    if verdict:
        shape = -2.0 - 14 * max(0, 0.65 - tall) - 6 * max(0, wide - 1.15)
        for digit in np.argsort(-verdict.probabilities)[:3].tolist():
            options[str(digit)] = shape + log(
                (1 - verdict.doubt) * verdict.probabilities[digit]
                + 1e-4 * verdict.probabilities[digit]
                + 1e-7
            )
    if not neighbours:
        return options
    middle = (piece.box[0] + piece.box[2]) / 2
    beside = sorted(neighbours, key=lambda each: abs((each.box[0] + each.box[2]) / 2 - middle))[:2]
    top, bottom = np.mean([each.box[1::2] for each in beside], axis=0)
    start, end = ((at - top) / (bottom - top) for at in piece.box[1::2])
    if max(tall, wide) < 0.22 and 0.35 < start < 1.35:
        options["."] = -1.0 - 4 * max(0, 0.65 - end) - 30 * max(0, max(tall, wide) - 0.13)
    if 0.1 < tall < 0.7 and wide < max(1.3 * tall, 0.15) and start > 0.5 and end > 0.9:
        options[","] = -1.0 - 30 * max(0, 0.17 - tall)
    if wide > 0.15 and tall < 0.5 * wide and 0.15 < (start + end) / 2 < 0.85:
        options["-"] = -2.0
    x, y = (piece.points - piece.points.mean(axis=0)).T
    if tall > 0.8 and wide > 0.2 * tall and x @ y < -0.97 * np.sqrt((x @ x) * (y @ y)):
        options["/"] = -5.0 + 14 * min(max(0, (end - start) - 1.05), 0.3)
    return options


def _fit(before: Candidate, character: Character, height: float) -> float:
    """Score how well a character follows on: apart from the one before, and as numbers go."""
    last = next((each for each in before.characters[::-1] if each.text), None)
    if not character.text:
        return 0.0
    if not last:
        return -4.0 * (character.text in ",/") - 2.0 * (character.text == ".")
    if character.text in ".," or last.text in ".,":
        return -4.0 * (not character.text.isdigit() and not last.text.isdigit())
    shared = (last.piece.box[2] - character.piece.box[0]) / height
    is_signed = "-" in (last.text, character.text)
    crowding = 25 * max(0, shared - (0 if is_signed else 0.12)) + 3 * overlap(
        last.piece.box, character.piece.box, 0
    )
    return -min(crowding, 10) - 4.0 * (not character.text.isdigit() and not last.text.isdigit())
