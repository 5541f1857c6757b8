"""Gathers a ruled table's ink into cells, some of which span several columns."""

from dataclasses import dataclass
from itertools import compress, pairwise

import numpy as np

from digitpad_engine.ink.writing import Box, around
from digitpad_engine.reading.crops import Crop
from digitpad_engine.reading.cutting import Cutter, Ink, Places, groups_of
from digitpad_engine.reading.grids import Grid
from digitpad_engine.reading.pixels import Pixels, box_in, dilated, scaling
from digitpad_engine.reading.placing import MOSTLY
from digitpad_engine.reading.straightening import LevelPage

# These were tuned on the even-numbered pages. Lengths are in heights of the writing.
WORD_GAP = 0.4  # across which the writing of a merged cell goes on
ONE_DIGIT = 1.25  # width over height, with its margins; a wider crop holds several


@dataclass(frozen=True, eq=False)
class CellInk:
    box: Box  # of the cell, in the picture
    lines: list[Crop]
    is_comb: bool = False  # a box for each digit of one number


def cells_of(
    grid: Grid, ink: Ink, rows: Places, columns: Places, page: LevelPage, cutter: Cutter
) -> list[list[CellInk]]:
    count = len(grid.down) - 1
    places = dict(groups_of(rows * count + columns))
    ruled = dilated(page.rules.down[grid.window], 0.5 * page.height, 1)
    to_picture = page.to_picture @ scaling(1, grid.left, grid.top)
    table = []
    for row in range(len(grid.across) - 1):
        own: list[Places | None] = [places.get(row * count + column) for column in range(count)]
        for column in range(count - 1, 0, -1):  # a merged cell's writing goes to its first column
            before, after = own[column - 1], own[column]
            if before is None or after is None or _is_ruled(grid, ruled, row, column):
                continue
            gap = ink.x[after].min() - ink.x[before].max()
            is_short = ink.x[after].max() - ink.x[before].min() < 2.5 * page.height
            if is_short and _ruled_share(grid, ruled, column) > MOSTLY:
                continue  # two digits have only hidden the rule between them
            if gap < WORD_GAP * page.height:
                own[column - 1], own[column] = np.r_[before, after], None
        for first, last in _split_cells(grid, ruled, row):
            filled = [pixels for pixels in own[first:last] if pixels is not None]
            if len(filled) == 1:
                own[first:last] = [filled[0]] + [None] * (last - first - 1)
        table.append(
            [
                CellInk(
                    box_in(
                        (*grid.corner(row, column), *grid.corner(row + 1, column + 1)), to_picture
                    ),
                    [] if pixels is None else cutter.lines(ink[pixels]),
                )
                for column, pixels in enumerate(own)
            ]
        )
    if len(table) == 1 and _is_comb(grid, table[0]):
        box = around(cell.box for cell in table[0])
        return [[CellInk(box, cutter.lines(ink), is_comb=True)]]
    return _without_slivers(table, grid, ruled, page.height)


def _split_cells(grid: Grid, ruled: Pixels, row: int) -> list[tuple[int, int]]:
    """Return the lines around each ordinary cell that the lines of other rows run through."""
    lines = [line for line in range(len(grid.down)) if _is_ruled(grid, ruled, row, line)]
    if len(lines) < 5:
        return []
    widths = np.diff(grid.down[lines].mean(axis=1))
    is_split = (np.diff(lines) > 1) & (widths < 1.4 * np.median(widths))
    return list(compress(pairwise(lines), is_split))


def _is_comb(grid: Grid, cells: list[CellInk]) -> bool:
    """Whether a single row is boxes for one digit each."""
    height = np.ptp(grid.across.mean(axis=1))
    shapes = [line.grey.shape[1] / len(line.grey) for cell in cells for line in cell.lines]
    if shapes and np.median(shapes) > ONE_DIGIT:
        return False
    return bool((np.diff(grid.down.mean(axis=1)) < 1.15 * height).all())


def _without_slivers(
    table: list[list[CellInk]], grid: Grid, ruled: Pixels, height: float
) -> list[list[CellInk]]:
    """Leave out the empty rows and columns that only a stray or a double rule has made."""
    shares = [_ruled_share(grid, ruled, line) for line in range(len(grid.down))]
    widths, heights = (np.diff(lines.mean(axis=1)) for lines in (grid.down, grid.across))
    kept = [
        column
        for column, cells in enumerate(zip(*table, strict=True))
        if any(cell.lines for cell in cells)
        or (widths[column] > height and min(shares[column : column + 2]) > 0.5)
    ]
    return [
        [cells[column] for column in kept]
        for row, cells in enumerate(table)
        if any(cell.lines for cell in cells) or heights[row] > max(height, np.median(heights) / 2)
    ]


def _ruled_share(grid: Grid, ruled: Pixels, line: int) -> float:
    rows = range(len(grid.across) - 1)
    return float(np.mean([_is_ruled(grid, ruled, row, line) for row in rows]))


def _is_ruled(grid: Grid, ruled: Pixels, row: int, column: int) -> bool:
    (_, top), (_, bottom) = grid.corner(row, column), grid.corner(row + 1, column)
    y = np.linspace(top, bottom, 12)[2:-2].astype(int).clip(0, len(ruled) - 1)
    x = grid.down[column][y].astype(int).clip(0, ruled.shape[1] - 1)
    return bool(ruled[y, x].mean() > 0.25)
