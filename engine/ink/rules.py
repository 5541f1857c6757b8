"""Removes the printed lines of ruled and squared paper."""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

Shades = NDArray[np.float32]

RUN = 4  # a rule may rise or fall by one pixel in this many, which is 14°


def without_rules(darkness: Shades) -> Shades:
    across, down = _rules(darkness), _rules(darkness.T).T
    rules = np.maximum(across, down)
    if not rules.any() or (not across.any() and _are_ones(darkness, down)):
        return darkness
    ink = np.maximum(darkness - 1.15 * rules, 0)
    if ink.max() < 0.2 * darkness.max() and min(_count(across), 3) + min(_count(down.T), 3) < 3:
        return darkness  # the line is all there is: a 1 that fills its picture
    # A stroke that crosses a rule has ink on both sides of it, and is made whole again.
    reach = 2 * round(_thickness(rules)) + 3
    bridged = np.where(
        across > down, ndimage.grey_closing(ink, (reach, 1)), ndimage.grey_closing(ink, (1, reach))
    )
    # So is a stroke that is plainly thicker than the rules.
    kept = np.maximum(
        np.minimum(bridged, darkness), ndimage.grey_opening(darkness, (reach // 2 + 1,) * 2)
    )
    return np.asarray(np.where(rules > 0, kept, darkness))


def _are_ones(darkness: Shades, uprights: Shades) -> bool:
    """Whether upright lines belong to a number that fills its picture from top to bottom."""
    rest, ink = darkness - 1.15 * uprights, darkness.max()
    written = (rest.max(axis=1) > 0.3 * ink).mean()  # the share of the height with other ink
    return bool(uprights.max() > 0.75 * ink and (written > 0.85 or (written < 0.1 and ink > 0.6)))


def _rules(darkness: Shades) -> Shades:
    """Return the darkness of the nearly level lines that are too long to be handwriting."""
    height, width = darkness.shape
    if width < 8 * RUN:
        return np.zeros_like(darkness)
    thick = ndimage.maximum_filter1d(darkness, 3, axis=0)
    columns = thick[:, : width // RUN * RUN].reshape(height, -1, RUN).mean(axis=2).T.copy()
    floor, count = 0.08 * darkness.max(), len(columns)

    margin = count // 40
    lines = np.pad(_unbroken(columns[margin : count - margin]), ((margin, margin), (0, 0)), "edge")
    # A lone line as dark as the ink may be the bar of a 7 in a tight crop.
    is_tight = (darkness.max(axis=1) > 0.3 * darkness.max()).mean() > 0.9
    if is_tight and _count(lines.T) < 3 and lines.max() > 0.75 * columns.max():
        lines[:] = 0
    # Where the sheet does not fill the picture, rules are shorter, but they come in numbers.
    # Across a narrow strip, such as a cropped number, the digits' own strokes would pass for them.
    starts = range(0, 2 * count // 3 + 1, max(1, count // 12)) if 2 * width > height else ()
    for start in starts:
        window = slice(start, start + count // 3)
        part = _unbroken(columns[window])
        rows = np.flatnonzero(part[0] > max(2 * floor, 0.4 * part.max()))
        enough = 4 if part.max() < 0.6 * darkness.max() else 8
        if len(rows) and _count(part.T) >= enough and np.ptp(rows) > max(height / 3, 4 * len(rows)):
            lines[window] = np.maximum(lines[window], part)
    lines[lines < floor] = 0
    return np.pad(lines.T.repeat(RUN, axis=1), ((0, 0), (0, width % RUN)), "edge")


def _unbroken(columns: Shades) -> Shades:
    """For each place, the darkness that some gentle path through it keeps from end to end."""
    sweeps = np.pad(np.stack([columns, columns[::-1]], axis=1), ((0, 0), (0, 0), (1, 1)))
    for before, here in pairwise(sweeps):
        reachable = np.maximum(np.maximum(before[:, :-2], before[:, 2:]), before[:, 1:-1])
        np.minimum(here[:, 1:-1], reachable, out=here[:, 1:-1])
    return np.asarray(np.minimum(sweeps[:, 0], sweeps[::-1, 1])[:, 1:-1])


def _count(lines: Shades) -> int:
    """Count the level lines that cross the middle."""
    middle = lines[:, lines.shape[1] // 2]
    return int(ndimage.label(middle > 0.4 * middle.max())[1])


def _thickness(rules: Shades) -> float:
    covered = rules > 0
    edges = np.diff(covered, axis=0).sum() + np.diff(covered, axis=1).sum()
    return float(min(2 * covered.sum() / max(edges, 1), 12))
