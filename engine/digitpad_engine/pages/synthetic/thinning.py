"""Thins a picture's ink to the lines that the pen's centre followed."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from digitpad_engine.ink.strokes import Points

PEN_TO_DIGIT = 0.28  # anything wider than this is a filled shape, and is not thinned away


def centre_lines(pieces: NDArray[np.int32]) -> Iterator[Points]:
    for number, (rows, columns) in enumerate(ndimage.find_objects(pieces), 1):
        ink = np.pad(pieces[rows, columns] == number, 1)
        if max(ink.shape) < 8:  # too small to read
            continue
        # A small digit's strokes are a few pixels wide, too few to have a ridge until enlarged.
        zoom = max(1, min(3, round(190 / max(ink.shape))))
        if zoom > 1:
            ink = (
                ndimage.uniform_filter(np.kron(ink, np.ones((zoom, zoom), np.float32)), zoom + 1)
                >= 0.5
            )
        down, across = np.nonzero(_pen_centres(ink))
        points = np.c_[across, down]
        # Far more points than the 28×28 image can tell apart would only cost time.
        _, kept = np.unique((points * 100 / max(ink.shape)).astype(int) @ (1, 2**20), True)
        if len(kept):
            yield (points[kept] + 0.5) / zoom + (columns.start - 1, rows.start - 1)


def _pen_centres(ink: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Return the ink's ridges, and wherever the whole pen fits.

    Where strokes meet or run together, a ridge lies between them and follows neither.
    """
    depth = np.asarray(ndimage.distance_transform_edt(ink), np.float64)
    ridges = ink & (depth >= ndimage.maximum_filter(depth, 5) - 0.7)
    if not ridges.any():
        return np.asarray(ridges)
    radius = min(float(np.median(depth[ridges])) - 0.5, PEN_TO_DIGIT / 2 * max(ink.shape))
    return np.asarray(ridges | (depth > radius))
