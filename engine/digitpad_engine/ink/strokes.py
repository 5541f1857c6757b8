"""Strokes as geometry: smooth paths, and the ink that they leave."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from digitpad_engine.arrays import SIDE

type Points = NDArray[np.float64]  # (count, 2) as x and y, with y downwards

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


def render(paths: NDArray[np.float64], pens: ArrayLike) -> NDArray[np.float32]:
    """Return the ink, from 0 to 1, that round pens leave along (count, points, 2) paths."""
    radii = (np.reshape(pens, (-1, 1, 1)) / 2 + 0.5).astype(np.float32)  # where the ink runs out
    reach = int(np.ceil(radii.max()))
    side, near = SIDE + 4 * reach, np.arange(2 * reach)
    # Each point offers its distance to the pixels around it, and a pixel keeps the least.
    x, y = (np.clip(paths, -reach, SIDE + reach).reshape(-1, 2).T + reach + 0.5).astype(np.float32)
    left, top = x.astype(np.intp), y.astype(np.intp)
    across, down = (((near + 1 - reach)[:, None] - at % 1).astype(np.float32) ** 2 for at in (x, y))
    corner = np.arange(len(paths)).repeat(paths.shape[1]) * side**2 + top * side + left
    pixels = (near[:, None] * side + near).reshape(-1, 1) + corner
    squares = np.full(len(paths) * side**2, np.inf, np.float32)
    np.minimum.at(squares, pixels.ravel(), (down[:, None] + across).ravel())
    page = squares.reshape(-1, side, side)[:, 2 * reach : -2 * reach, 2 * reach : -2 * reach]
    return np.asarray(np.clip(radii - np.sqrt(page), 0, 1))
