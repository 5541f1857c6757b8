"""Cuts lines of writing out of a level page."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from digitpad_engine.arrays import runs_of
from digitpad_engine.ink.writing import Box
from digitpad_engine.reading.crops import Crop
from digitpad_engine.reading.pixels import Marks, dilated
from digitpad_engine.reading.straightening import LevelPage

# These were tuned on the even-numbered pages. Lengths are in heights of the writing.
SPECK = 0.3  # a smaller mark is no character by itself
MARGINS = (0.3, 0.2)  # around a line, across and down, in its own heights
LOWEST_LINE = 0.55

type Places = NDArray[np.intp]


@dataclass(frozen=True, eq=False)
class Ink:
    """Inked pixels, each with the number of its mark."""

    x: Places
    y: Places
    marks: Places

    def __getitem__(self, kept: Places | NDArray[np.bool_]) -> "Ink":
        return Ink(self.x[kept], self.y[kept], self.marks[kept])

    @property
    def box(self) -> Box:
        return int(self.x.min()), int(self.y.min()), int(self.x.max()) + 1, int(self.y.max()) + 1


def groups_of(values: Places) -> list[tuple[int, Places]]:
    """Return each value with its places."""
    order = np.argsort(values, kind="stable")
    kinds, starts = np.unique(values[order], return_index=True)
    return list(zip(kinds.tolist(), np.split(order, starts[1:]), strict=False))


class Cutter:
    """Cuts lines of writing out of a page, without their neighbours' ink."""

    def __init__(self, page: LevelPage, marks: Marks) -> None:
        self._page, self._marks = page, marks
        self._paper = Crop(255 - page.writing, page.to_picture)

    def lines(self, ink: Ink) -> list[Crop]:
        return [self.cut(line, box) for line, box in self.parted(ink)]

    def parted(self, ink: Ink) -> list[tuple[Ink, Box]]:
        """Return each line's ink, and the box around its characters."""
        height, marks = self._page.height, self._marks
        sizes = np.maximum(marks.widths, marks.heights)[ink.marks]
        large = ink[sizes > SPECK * height]
        if len(large.x) < 0.6 * height:
            return []
        filled = np.bincount(large.y) > 0
        runs = runs_of(filled)
        lengths = runs[:, 1] - runs[:, 0]
        tall = runs[lengths > max(0.55 * lengths.max(), 0.4 * height)]
        cuts = (tall[1:, 0] + tall[:-1, 1]) / 2
        lines = []
        for line, own in groups_of(np.searchsorted(cuts, ink.y)):
            characters = large[np.searchsorted(cuts, large.y) == line]
            lines.append((ink[own], characters.box))
        return lines

    def cut(self, ink: Ink, box: Box) -> Crop:
        left, top, right, bottom = box
        height = max(bottom - top, LOWEST_LINE * self._page.height)
        if bottom - top < SPECK * self._page.height:  # a dash is known by its size beside a digit
            height = self._page.height
        across, down = MARGINS[0] * height, (1 + 2 * MARGINS[1]) * height / 2
        middle = (top + bottom) / 2
        left, top = round(left - across), round(middle - down)
        right, bottom = round(right + across), round(middle + down)
        crop = self._paper.part((left, top, right, bottom))
        labels = np.zeros(crop.grey.shape, np.uint8)
        window = self._marks.labels[max(0, top) : bottom, max(0, left) : right] > 0
        labels[max(0, -top) :, max(0, -left) :][: len(window), : window.shape[1]] = window
        near = ink[(ink.x >= left) & (ink.x < right) & (ink.y >= top) & (ink.y < bottom)]
        own = np.zeros_like(labels)
        own[near.y - top, near.x - left] = 1
        is_foreign = (dilated(labels - own, 5, 5) > 0) & (dilated(own, 3, 3) == 0)
        return replace(crop, grey=np.where(is_foreign, np.uint8(255), crop.grey))
