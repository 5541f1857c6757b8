"""Finds the pieces of a picture's ink that are not writing."""

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage


def find_strays(pieces: NDArray[np.int32]) -> list[int]:
    """Return the numbers of rules cut by a crop, underlines, margins, frames and a sheet's rim."""
    height, width = pieces.shape
    if not (areas := ndimage.find_objects(pieces)):
        return []
    starts = np.array([(rows.start, columns.start) for rows, columns in areas])
    stops = np.array([(rows.stop, columns.stop) for rows, columns in areas])
    tall, wide = (stops - starts).T
    side_gap = np.minimum(starts[:, 1], width - stops[:, 1]) / width
    slim, flat = tall > 20 * wide, wide > 6 * tall

    frames = np.zeros(len(areas), bool)
    for place in np.flatnonzero(np.minimum(tall, wide) > 20):
        inside = (starts > starts[place]).all(axis=1) & (stops < stops[place]).all(axis=1)
        if inside.any():
            own = pieces[areas[place]] == place + 1
            is_large = tall[place] > height / 2 and wide[place] > width / 2
            frames[place] = (is_large and _is_rim(own)) or _is_ring(own, int(tall[inside].max()))

    shapes = tall[~(slim | flat | frames)]
    # A slim piece of about the writing's height is a 1, and so is one with no other writing.
    writing = shapes.max() if len(shapes) else tall.max()
    rules = np.where(side_gap == 0, wide > 4 * tall, wide > np.maximum(20 * tall, 0.8 * width))
    underlines = flat & (wide > 1.6 * writing)
    at_the_edge = (tall > max(1.25 * writing, 0.85 * height)) & (side_gap < 0.06)
    # Beside nothing but specks, it is a 1 as well.
    towering = (tall > 2.5 * writing) & (tall < 15 * writing) & ((shapes > writing / 2).sum() > 1)
    strays = rules | underlines | frames | slim & (at_the_edge | towering)
    return [int(place) + 1 for place in np.flatnonzero(strays)]


def _is_rim(piece: NDArray[np.bool_]) -> bool:
    """Whether a piece keeps to the edges of its box, though it may not run all the way round."""
    rim = min(piece.shape) // 25 + 1
    return not piece[rim:-rim, rim:-rim].any()


def _is_ring(piece: NDArray[np.bool_], held: int) -> bool:
    """Whether a piece is a box or a circle around writing of height `held`. A 0 is narrower."""
    tall, wide = piece.shape
    if wide < 0.9 * tall or held < 0.25 * tall:
        return False
    return bool((ndimage.binary_fill_holes(piece) & ~piece).mean() > 0.5)
