"""Joins rules into the grids of tables. A line may curve, and be broken or cut short."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from digitpad_engine.reading.pixels import Marks, Pixels, dilated
from digitpad_engine.reading.rules import Rules

# These were tuned on the even-numbered pages. Lengths are in heights of the writing.
GAP = 0.5  # across which rules belong to one table
SAME_LINE = 0.55  # rules that lie closer are one, drawn double or in parts
OPEN_SIDE = 1.0  # by which rules must run on past the last line to make another cell
LEAST_SHARE = 0.12  # of the table, which a line must cross

type Curves = NDArray[np.float64]  # (lines, length): each line's offset at each pixel along it


@dataclass(frozen=True, eq=False)
class Grid:
    """Its lines are in order, and in pixels from its own corner."""

    left: int
    top: int
    across: Curves  # y for each x
    down: Curves  # x for each y

    @property
    def window(self) -> tuple[slice, slice]:
        width, height = self.across.shape[1], self.down.shape[1]
        return np.s_[self.top : self.top + height, self.left : self.left + width]

    def corner(self, row: int, column: int) -> tuple[float, float]:
        """Return where two lines cross, in the grid's own pixels."""
        x = float(self.down[column].mean())
        for _ in range(2):
            y = float(self.across[row].take(round(x), mode="clip"))
            x = float(self.down[column].take(round(y), mode="clip"))
        return x, y


def find_grids(rules: Rules, height: float) -> list[Grid]:
    """Return the grids of two columns or more, the smallest first, as one may lie in another."""
    frames = Marks.of(dilated(rules.across | rules.down, GAP * height, GAP * height))
    grids = []
    for frame in np.flatnonzero(frames.touching(rules.down) & frames.touching(rules.across)):
        left, top, right, bottom = frames.boxes[frame].tolist()
        window = np.s_[top:bottom, left:right]
        own = frames.labels[window] == frame + 1
        across = _curves(rules.across[window] * own, height)
        down = _curves(np.ascontiguousarray((rules.down[window] * own).T), height)
        if len(across) + len(down) < 4 or not len(across) or not len(down):
            continue
        across, down = _closed(across, bottom - top, height), _closed(down, right - left, height)
        if len(down) > 2 and len(across) > 1:
            grids.append(Grid(left, top, across, down))
    return sorted(grids, key=lambda grid: grid.across.shape[1] * grid.down.shape[1])


def _curves(mask: Pixels, height: float) -> Curves:
    """Where a line has no rule, it runs beside the nearest longer one."""
    marks, along = Marks.of(mask), np.arange(mask.shape[1])
    curves: list[NDArray[np.float64]] = []
    lengths: list[int] = []
    for mark in np.argsort(-marks.widths):
        x, y = marks.pixels(mark)
        steps = (x - x.min()) // int(height)
        counts = np.bincount(steps)
        knots, levels = (np.bincount(steps, side) / counts for side in (x, y))
        offsets = [levels - np.interp(knots, along, curve) for curve in curves]
        distances = [abs(np.median(offset)) for offset in offsets]
        if not curves:
            curves.append(np.interp(along, knots, levels))
            lengths.append(int(marks.widths[mark]))
            continue
        nearest = int(np.argmin(distances))
        if distances[nearest] < SAME_LINE * height:
            lengths[nearest] += int(marks.widths[mark])
        else:
            curves.append(curves[nearest] + np.interp(along, knots, offsets[nearest]))
            lengths.append(int(marks.widths[mark]))
    kept = np.array(curves)[np.array(lengths) > LEAST_SHARE * len(along)]
    return np.sort(kept, axis=0)


def _closed(curves: Curves, extent: int, height: float) -> Curves:
    """Give an open side the line that it lacks."""
    least = (OPEN_SIDE + GAP / 2) * height
    if curves[0].min() > least:
        curves = np.vstack([np.zeros_like(curves[0]), curves])
    if curves[-1].max() < extent - least:
        curves = np.vstack([curves, np.full_like(curves[0], extent)])
    return curves
