"""Sets things that lie about a level page into its rows and columns."""

import numpy as np

from digitpad_engine.ink.writing import Box, Cell, Table, around, height_of

LEVEL = 0.3  # the share of their height that two things in a row have in common
IN_LINE = 0.8  # heights: the most that a number lies beside the one above it in its column


def lines_of(boxes: list[Box]) -> list[list[int]]:
    """Continue each line from its last two boxes, which lets it slope."""
    lines: list[list[int]] = []
    for place in sorted(range(len(boxes)), key=lambda n: boxes[n][0] + boxes[n][2]):
        level = [np.mean([overlap(boxes[n], boxes[place], 1) for n in line[-2:]]) for line in lines]
        if max(level, default=0) > LEVEL:
            lines[np.argmax(level)].append(place)
        else:
            lines.append([place])
    return sorted(lines, key=lambda line: float(np.mean([boxes[n][1] + boxes[n][3] for n in line])))


def overlap(first: Box, second: Box, axis: int) -> float:
    """Return the share of the shorter box that lies level with the other, along an axis."""
    shared = min(first[axis + 2], second[axis + 2]) - max(first[axis], second[axis])
    shorter = min(box[axis + 2] - box[axis] for box in (first, second))
    return float(max(0, shared) / shorter if shorter else shared >= 0)


def grid_of(boxes: list[Box], lines: list[list[int]]) -> list[list[int | None]]:
    """Give each box a column. Lines that make no table stay as they are."""
    if len(lines) < 2:
        return [list(line) for line in lines]
    reach = IN_LINE * height_of(boxes)
    fullest = max(range(len(lines)), key=lambda row: len(lines[row]))
    columns = [{fullest: place} for place in lines[fullest]]
    for row in sorted(range(len(lines)), key=lambda row: abs(row - fullest))[1:]:
        # A column is where it was last seen, which follows a drift or a page's perspective.
        nearest = [boxes[each[min(each, key=lambda other: abs(other - row))]] for each in columns]
        own = [boxes[place] for place in lines[row]]
        matches = _matched(own, nearest, reach)
        for place, column in zip(lines[row], matches, strict=True):
            if column is None:
                columns.append({row: place})
            else:
                columns[column][row] = place
        columns.sort(
            key=lambda each: float(np.mean([boxes[n][0] + boxes[n][2] for n in each.values()]))
        )
    grid = [[column.get(row) for column in columns] for row in range(len(lines))]
    in_order = all(
        [n for n in row if n is not None] == line for row, line in zip(grid, lines, strict=True)
    )
    is_table = (
        in_order
        and len(columns) > 1
        and len(columns) <= 2 * len(lines[fullest])
        and len(lines[fullest]) > 1
    )
    return grid if is_table else [list(line) for line in lines]


def table_of(cells: list[Cell], boxes: list[Box], lines: list[list[int]]) -> Table:
    """Lay cells out by their boxes on the level page."""
    grid = grid_of(boxes, lines)

    def cell_at(row: int, column: int) -> Cell:
        place = grid[row][column]
        if place is not None:
            return cells[place]
        beside = around(cells[place].box for place in grid[row] if place is not None)
        in_line = (line[column] for line in grid)
        above = around(cells[place].box for place in in_line if place is not None)
        return Cell("", (above[0], beside[1], above[2], beside[3]))

    rows = [[cell_at(row, column) for column in range(len(line))] for row, line in enumerate(grid)]
    return Table(around(cell.box for cell in cells), rows)


def _matched(boxes: list[Box], columns: list[Box], reach: float) -> list[int | None]:
    """Pair boxes with columns, the closest first."""
    own, others = np.array(boxes)[:, None], np.array(columns)[None]
    gaps = np.maximum(own[..., 0] - others[..., 2], others[..., 0] - own[..., 2])
    matches: list[int | None] = [None] * len(boxes)
    for place in np.argsort(gaps, axis=None).tolist():
        box, column = divmod(place, len(columns))
        if gaps[box, column] > reach:
            break
        if matches[box] is None and column not in matches:
            matches[box] = column
    return matches
