"""The second stage: from a level page to the ink of each cell, by the rules or by the writing."""

from dataclasses import dataclass

import cv2
import numpy as np

from digitpad_engine.ink.writing import Box
from digitpad_engine.reading.crops import Crop
from digitpad_engine.reading.cutting import Cutter, Ink, groups_of
from digitpad_engine.reading.grids import Grid, find_grids
from digitpad_engine.reading.ink import inked
from digitpad_engine.reading.pixels import Marks
from digitpad_engine.reading.placing import (
    crossed_cells,
    is_residue,
    is_squared_paper,
    places_of,
    with_unruled_rows,
)
from digitpad_engine.reading.ruled import CellInk, cells_of
from digitpad_engine.reading.straightening import LevelPage

# These were tuned on the even-numbered pages. Lengths are in heights of the writing.
SPACE = 0.55  # a mark reaches this share of its own height to either side for its neighbours
LOOSE_INK = 38  # darkness; outside a table, a fainter mark may be a crease or show through


@dataclass(frozen=True, eq=False)
class Piece:
    """Writing that stands outside any table."""

    box: Box  # on the level page
    line: Crop
    is_faint: bool = False


@dataclass(frozen=True, eq=False)
class Layout:
    tables: list[list[list[CellInk]]]
    pieces: list[Piece]


def find_cells(page: LevelPage) -> Layout:
    mask = inked(page.writing, 0.3 * page.height)
    marks = Marks.of(mask)
    y, x = np.nonzero(mask)
    ink = Ink(x, y, marks.labels[y, x].astype(np.intp) - 1)
    cutter, tables = Cutter(page, marks), []
    for grid in find_grids(page.rules, page.height):
        inside = crossed_cells(grid, ink)[0] >= 0
        if is_squared_paper(grid, ink[inside], marks, page.height):
            continue
        ink = ink[~(inside & is_residue(ink, page))]
        grid = with_unruled_rows(grid, ink, marks, page.height)
        rows, columns = places_of(grid, ink, marks, page.height)
        inside = rows >= 0
        cells = cells_of(grid, ink[inside], rows[inside], columns[inside], page, cutter)
        if _is_lined_paper(grid, cells):
            continue
        if any(cell.lines for row in cells for cell in row):
            tables.append((grid.top, cells))
        ink = ink[~inside]
    tables.sort(key=lambda table: table[0])
    return Layout([cells for _, cells in tables], _pieces(ink, marks, page, cutter))


def _is_lined_paper(grid: Grid, cells: list[list[CellInk]]) -> bool:
    """Whether the only upright rule is a margin, with nothing written beside it."""
    return len(grid.down) == 3 and len(cells) > 1 and len(cells[0]) == 1


def _pieces(ink: Ink, marks: Marks, page: LevelPage, cutter: Cutter) -> list[Piece]:
    """Gather marks that stand side by side, each reaching further the taller it is."""
    reaches = np.zeros(page.writing.shape, np.uint8)
    for mark in np.unique(ink.marks).tolist():
        left, top, right, bottom = marks.boxes[mark].tolist()
        height = bottom - top
        if height > 0.5 * page.height:
            reach = SPACE * min(height, 2.5 * page.height) + max(0, 0.5 * height - right + left) / 2
            inset = 0.2 * height
        else:  # a point, a dash or a loose bar joins whatever is just above, below or beside it
            reach, inset = 0.3 * page.height, -0.2 * page.height
        corners = np.array([left - reach, top + inset, right + reach, bottom - inset]).astype(int)
        cv2.rectangle(reaches, corners[:2].tolist(), corners[2:].tolist(), (1,), cv2.FILLED)
    groups = Marks.of(reaches).labels
    middles = (marks.boxes[:, :2] + marks.boxes[:, 2:]) // 2
    group_of_mark = groups[middles[:, 1], middles[:, 0]].astype(np.intp)
    lines = [
        line for _, own in groups_of(group_of_mark[ink.marks]) for line in cutter.parted(ink[own])
    ]
    pieces = []
    for line, box in lines:
        shade = np.percentile(page.writing[line.y, line.x], 75)
        left, top, right, bottom = box
        # The edge of a shadow leaves faint marks too, but none as large and wide as a number.
        may_be_pencil = shade > LOOSE_INK / 2 and right - left > bottom - top > page.height / 2
        if shade > LOOSE_INK or may_be_pencil:
            pieces.append(Piece(box, cutter.cut(line, box), is_faint=bool(shade <= LOOSE_INK)))
    return pieces
