"""Strokes as geometry: smooth paths, and the ink that they leave."""

import numpy as np
from numpy.typing import NDArray

from engine.arrays import SIDE

Points = NDArray[np.float64]  # (count, 2) as x and y, with y downwards
Coverage = NDArray[np.bool_]  # (FINE_SIDE, FINE_SIDE)

FINE = 6  # samples along each side of a pixel
FINE_SIDE = SIDE * FINE
_CORNER = np.cos(np.radians(75))  # a sharper turn than this is meant, and stays sharp


def smooth_path(points: Points, spacing: float) -> Points:
    """Return closely spaced points on a curve through `points`, which may lie far apart."""
    points = points[np.r_[True, (np.abs(np.diff(points, axis=0)) > spacing * 1e-6).any(axis=1)]]
    if len(points) == 1:
        return points
    chords = np.diff(points, axis=0)
    lengths = np.hypot(*chords.T)
    headings = chords / lengths[:, None]
    gentle = ((headings[:-1] * headings[1:]).sum(axis=1) > _CORNER)[:, None]
    # Weighting by length keeps a long straight line straight beside a short jitter.
    through = chords[:-1] + chords[1:]
    through /= np.maximum(np.hypot(*through.T), spacing * 1e-6)[:, None]
    leaving = np.r_[headings[:1], np.where(gentle, through, headings[1:])]
    arriving = np.r_[np.where(gentle, through, headings[:-1]), headings[-1:]]

    samples = np.ceil(lengths / spacing).astype(np.int64)
    chord = np.repeat(np.arange(len(chords)), samples)
    t = ((np.arange(len(chord)) - (samples.cumsum() - samples)[chord]) / samples[chord])[:, None]
    bend = t * (1 - t) * ((1 - t) * leaving[chord] - t * arriving[chord]) * lengths[chord, None]
    return np.vstack([points[chord] + t * t * (3 - 2 * t) * chords[chord] + bend, points[-1:]])


def fine_cells(path: Points) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Return the row and the column of each point on the fine grid."""
    columns, rows = np.clip(path * FINE, 0, FINE_SIDE - 1).astype(np.int64).T
    return rows, columns


def cover(path: Points, width: float) -> Coverage:
    """Return the fine cells that a round pen covers along a path."""
    radius = width * FINE / 2
    reach = int(radius)
    centres = np.zeros((FINE_SIDE + 2 * reach,) * 2, bool)
    centres[reach:, reach:][fine_cells(path)] = True
    # The pen is a stack of horizontal bars, so the cost does not grow with the path's length.
    bars = [centres[:, reach:-reach]]
    for half in range(1, reach + 1):
        left, right = (centres[:, start:][:, :FINE_SIDE] for start in (reach - half, reach + half))
        bars.append(bars[-1] | left | right)
    covered = np.zeros((FINE_SIDE, FINE_SIDE), bool)
    for rise in range(-reach, reach + 1):
        covered |= bars[int(np.sqrt(radius**2 - rise**2))][reach + rise :][:FINE_SIDE]
    return covered


def shade(covered: Coverage) -> NDArray[np.float32]:
    """Return the covered share of each of the 28×28 pixels."""
    rows = covered.reshape(SIDE, FINE, FINE_SIDE).sum(axis=1, dtype=np.float32)
    return np.asarray(rows.reshape(SIDE, SIDE, FINE).sum(axis=2) / FINE**2, np.float32)
