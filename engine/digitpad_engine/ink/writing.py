"""What was read: digits, the numbers that they make, and the rows that those stand in."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from digitpad_engine.arrays import Images, Probabilities

EVEN_ODDS = 0.5  # another model's answer with less confidence is doubtful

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
        doubtful = self.doubtful or text != self.text or confidence < EVEN_ODDS
        return Number(text, self.box, confidence, doubtful, tuple(digits))


@dataclass(frozen=True, eq=False)
class Cell:
    """Numbers, words, or nothing. Ink that could not be read is doubtful, and has no text."""

    text: str
    box: Box  # around its ink, or of the empty cell itself
    doubtful: bool = False
    numbers: tuple[Number, ...] = ()

    @classmethod
    def of(cls, *numbers: Number) -> Cell:
        text = " ".join(number.text for number in numbers)
        box = around(number.box for number in numbers)
        return cls(text, box, any(number.doubtful for number in numbers), numbers)

    @property
    def is_empty(self) -> bool:
        return not self.text and not self.doubtful

    @property
    def digits(self) -> list[Digit]:
        return [digit for number in self.numbers for digit in number.digits]

    def changed(self, change: Callable[[Number], Number]) -> Cell:
        numbers = tuple(map(change, self.numbers))
        texts = []
        rest = self.text
        for old, new in zip(self.numbers, numbers, strict=True):
            words, _, rest = rest.partition(old.text)
            texts += [words, new.text]
        doubtful = self.doubtful or any(number.doubtful for number in numbers)
        return Cell("".join(texts) + rest, self.box, doubtful, numbers)


@dataclass(frozen=True, eq=False)
class Table:
    box: Box
    cells: list[list[Cell]]


@dataclass(frozen=True, eq=False)
class Writing:
    """A page's tables. Whatever stands outside them is one more, the last."""

    tables: list[Table]

    @cached_property
    def cells(self) -> list[list[Cell]]:
        """The rows of all the tables, with an empty row between two tables."""
        return [row for table in self.tables for row in ([], *table.cells)][1:]

    @property
    def numbers(self) -> list[Number]:
        return [number for row in self.cells for cell in row for number in cell.numbers]

    @property
    def digits(self) -> list[Digit]:
        return [digit for number in self.numbers for digit in number.digits]

    @property
    def rows(self) -> list[list[str]]:
        return [[cell.text for cell in row] for row in self.cells]

    @property
    def text(self) -> str:
        lines = (" ".join(n.text for cell in row for n in cell.numbers) for row in self.cells)
        return "\n".join(filter(None, lines))

    @property
    def doubtful(self) -> bool:
        return any(cell.doubtful for row in self.cells for cell in row)

    def changed(self, change: Callable[[Number], Number]) -> Writing:
        tables = [
            Table(table.box, [[cell.changed(change) for cell in row] for row in table.cells])
            for table in self.tables
        ]
        return Writing(tables)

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
