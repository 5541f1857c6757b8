"""Says which cell of a ruled table each pixel of ink belongs to."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from digitpad_engine.reading.cutting import SPECK, Ink, Places, groups_of
from digitpad_engine.reading.grids import Grid
from digitpad_engine.reading.pixels import Marks, closed, dilated
from digitpad_engine.reading.straightening import LevelPage

# These were tuned on the even-numbered pages. Lengths are in heights of the writing.
HANGING = 0.3  # a comma lies this near to its number, though it may be below the rule
RULE_GAP = 5
MOSTLY = 0.72  # a mark with this share in one cell is wholly that cell's
CROSSED = 0.55  # the share of characters that cross rules, on squared paper
FILLED = 0.55  # of the columns that a band's fullest line fills, which makes another line a row


def crossed_cells(grid: Grid, ink: Ink) -> tuple[Places, Places]:
    """Return the row and column that each pixel lies in, or -1 for both."""
    width, height = grid.across.shape[1], grid.down.shape[1]
    x, y = ink.x - grid.left, ink.y - grid.top
    near = np.flatnonzero((x >= 0) & (x < width) & (y >= 0) & (y < height))
    x, y = x[near], y[near]
    rows, columns = np.full((2, len(ink.x)), -1)
    rows[near] = sum(y > line[x] for line in grid.across) - 1
    columns[near] = sum(x > line[y] for line in grid.down) - 1
    outside = (rows < 0) | (rows >= len(grid.across) - 1) | (columns < 0)
    outside |= columns >= len(grid.down) - 1
    rows[outside] = columns[outside] = -1
    return rows, columns


def places_of(grid: Grid, ink: Ink, marks: Marks, height: float) -> tuple[Places, Places]:
    """A mark that only strays over a line stays whole. One that joins two cells is cut there."""
    rows, columns = crossed_cells(grid, ink)
    usual_rows, row_shares = _usual(rows, ink.marks)
    usual_columns, column_shares = _usual(columns, ink.marks)
    rows = np.where(
        (row_shares > MOSTLY) | (marks.heights[ink.marks] < 1.5 * height), usual_rows, rows
    )
    is_whole = (column_shares > MOSTLY) | (marks.widths[ink.marks] < height)
    columns = np.where(is_whole, usual_columns, columns)
    rows = _with_commas(rows, ink, marks, height)
    outside = (rows < 0) | (columns < 0)
    return np.where(outside, -1, rows), np.where(outside, -1, columns)


def is_residue(ink: Ink, page: LevelPage) -> NDArray[np.bool_]:
    """Say which pixels are of marks that lie wholly in a rule's gap, as its remains do."""
    gap, width = RULE_GAP * page.height, 0.25 * page.height
    across = closed(dilated(page.rules.across, 1, width), gap, 1)
    down = closed(dilated(page.rules.down, width, 1), 1, gap)
    shares = np.bincount(ink.marks, (across | down)[ink.y, ink.x]) / np.bincount(ink.marks).clip(1)
    return np.asarray(shares[ink.marks] > 0.9)


def is_squared_paper(grid: Grid, ink: Ink, marks: Marks, height: float) -> bool:
    pitches = [np.median(np.diff(lines.mean(axis=1))) for lines in (grid.across, grid.down)]
    if not 0.8 < pitches[0] / pitches[1] < 1.25:
        return bool(min(pitches) < 0.6 * height)
    ink = ink[marks.heights[ink.marks] > 0.6 * height]
    rows, columns = crossed_cells(grid, ink)
    _, shares = _usual(rows * len(grid.down) + columns + len(grid.down), ink.marks)
    return bool(max(pitches) < 1.15 * height or (shares < 0.9).sum() > CROSSED * len(shares))


def with_unruled_rows(grid: Grid, ink: Ink, marks: Marks, height: float) -> Grid:
    """Draw a line wherever most columns have characters both above it and below it."""
    own = np.unique(ink.marks)
    own = own[(marks.heights[own] > 0.4 * height) & (marks.heights[own] < 1.8 * height)]
    x, y = (marks.boxes[own, :2] + marks.boxes[own, 2:]).T.astype(np.intp) // 2
    rows, columns = crossed_cells(grid, Ink(x, y, own))
    added = []
    for row, places in groups_of(rows):
        if row < 0:
            continue
        depths = (y[places] - grid.top - grid.across[row][x[places] - grid.left]).astype(np.intp)
        counts = np.bincount(depths, marks.areas[own[places]], depths.max() + int(height))
        profile = ndimage.gaussian_filter1d(counts, 0.2 * height, mode="constant")
        is_peak = (profile == ndimage.maximum_filter1d(profile, int(1.4 * height))) & (profile > 0)
        lines = [
            (peak, set(columns[places][np.abs(depths - peak) < 0.45 * height].tolist()))
            for peak in np.flatnonzero(is_peak)
        ]
        fullest = max(len(filled) for _, filled in lines)
        peaks = [peak for peak, filled in lines if len(filled) >= max(2, FILLED * fullest)]
        added += [grid.across[row] + (upper + lower) / 2 for upper, lower in pairwise(peaks)]
    return replace(grid, across=np.sort(np.vstack([grid.across, *added]), axis=0))


def _with_commas(rows: Places, ink: Ink, marks: Marks, height: float) -> Places:
    """Give each small mark the row of the character that it hangs from, if only one is near."""
    row_of_mark = np.full(len(marks.areas), -1)
    row_of_mark[ink.marks] = rows
    is_small = np.maximum(marks.widths, marks.heights) < 0.7 * height
    moved, reach = row_of_mark.copy(), int(HANGING * height)
    for mark in np.flatnonzero(is_small & (row_of_mark > 0)):
        left, top, right, bottom = marks.boxes[mark]
        window = np.s_[max(0, top - reach) : bottom, max(0, left - 2 * reach) : right + 2 * reach]
        near = np.unique(marks.labels[window])[1:] - 1
        near = near[(near != mark) & (marks.heights[near] > SPECK * height)]
        if len(near) and (row_of_mark[near] == row_of_mark[mark] - 1).all():
            moved[mark] -= 1
    return np.where(is_small[ink.marks], moved[ink.marks], rows)


def _usual(values: Places, marks: Places) -> tuple[Places, NDArray[np.float64]]:
    """Return, for each pixel, the commonest value in its mark and that value's share."""
    kinds = int(values.max(initial=0)) + 2
    counts = np.bincount(marks * kinds + values + 1, minlength=(marks.max(initial=0) + 1) * kinds)
    table = counts.reshape(-1, kinds)
    shares = table.max(axis=1) / table.sum(axis=1).clip(1)
    return table.argmax(axis=1)[marks] - 1, shares[marks]
