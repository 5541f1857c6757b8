"""What a table holds, before any model sees it."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from digitpad_engine.arrays import DIGITS, PIXELS, Images, Rows
from digitpad_engine.data.table import DigitTable

INK_STEPS = 120


@dataclass(frozen=True, eq=False)
class Group:
    """The rows of one digit, or all the rows of a table with no labels."""

    digit: int | None
    rows: Rows
    average: Images
    median_ink: float  # an image's ink is the mean of its pixels, from 0 to 255
    ink_levels: NDArray[np.float64]
    ink_density: NDArray[np.float64]  # at each level, up to 1


@dataclass(frozen=True, eq=False)
class Survey:
    groups: list[Group]
    blank: Rows
    duplicates: Rows  # every row whose image stands more than once, with the copies together
    conflicts: Rows  # those of them whose copies have different labels
    repeats: int  # rows whose image an earlier row has
    disguised: Rows  # every row that has a copy in disguise, with the copies together
    near_copies: int  # rows that repeat an earlier one in disguise

    def sample(self, random: np.random.Generator) -> Rows:
        """Return ten lines of ten rows: a line for each digit, and -1 where the rows run out."""
        grid = np.full(DIGITS * DIGITS, -1)
        for group in self.groups:
            start, room = (0, len(grid)) if group.digit is None else (group.digit * DIGITS, DIGITS)
            chosen = random.choice(group.rows, min(room, len(group.rows)), replace=False)
            grid[start : start + len(chosen)] = chosen
        return grid


def survey_of(table: DigitTable, families: Rows) -> Survey:
    """`families` gives each row a number that it shares with its copies alone."""
    ink = table.images.reshape(-1, PIXELS).sum(axis=1, dtype=np.uint32) / PIXELS
    _, first, image_of_row, copies = np.unique(table.hashes, True, True, True)
    duplicates = np.flatnonzero(copies[image_of_row] > 1)
    duplicates = duplicates[np.argsort(image_of_row[duplicates], kind="stable")]
    if table.labels is None:
        groups, conflicts = [_group(None, np.arange(len(ink)), table.images, ink)], duplicates[:0]
    else:
        rows = [np.flatnonzero(table.labels == digit) for digit in range(DIGITS)]
        groups = [_group(n, each, table.images, ink) for n, each in enumerate(rows) if len(each)]
        has_label = np.zeros((len(copies), DIGITS), bool)
        has_label[image_of_row, table.labels] = True
        conflicts = duplicates[has_label[image_of_row[duplicates]].sum(axis=1) > 1]
    forms = np.bincount(families[first])
    disguised = np.flatnonzero(forms[families] > 1)
    return Survey(
        groups,
        np.flatnonzero(ink == 0),
        duplicates,
        conflicts,
        repeats=len(ink) - len(copies),
        disguised=disguised[np.argsort(families[disguised], kind="stable")],
        near_copies=len(copies) - int(np.count_nonzero(forms)),
    )


def _group(digit: int | None, rows: Rows, images: Images, ink: NDArray[np.float64]) -> Group:
    average = (images[rows].sum(axis=0, dtype=np.uint32) / len(rows)).round().astype(np.uint8)
    own = ink[rows]
    counts, edges = np.histogram(own, INK_STEPS)
    middles = (edges[:-1] + edges[1:]) / 2
    # A Gaussian kernel of Scott's width, laid over the histogram instead of over every row.
    width = max(own.std() * len(own) ** -0.2, 0.2)
    density = np.exp(-0.5 * (np.subtract.outer(middles, middles) / width) ** 2) @ counts
    return Group(digit, rows, average, float(np.median(own)), middles, density / density.max())
