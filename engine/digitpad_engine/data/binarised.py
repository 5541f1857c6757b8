"""Finds the grey images that give a black-and-white one exactly, at some threshold."""

import numpy as np
from numpy.typing import NDArray

from digitpad_engine.arrays import PIXELS, Images, Pairs, Rows

FEWEST_CORNERS = 18  # in an outline; among MNIST's training rows, plainer 1s match by chance
FEW = 30
CHUNK = 512

# Ink is known by the sum of its pixels' random weights. In 43 bits, the sums of floats are exact.
_WEIGHTS = np.random.default_rng(0).integers(2**43, size=PIXELS).astype(np.float64)


def binarised_pairs(binary: Images, grey: Images) -> Pairs:
    """Pair those of the first images that are black and white with the second's rows."""
    rows = np.flatnonzero(is_binary(binary))
    rows = rows[corners_of(binary[rows]) >= FEWEST_CORNERS]
    found = [np.empty((2, 0), np.int64)]
    if not len(rows):
        return found[0]
    sums = np.array([_WEIGHTS[image.ravel() > 0].sum() for image in binary[rows]])
    sums, sum_of_row = np.unique(sums, return_inverse=True)
    candidates = np.arange(len(grey))
    if len(rows) <= FEW:  # as in most grey tables; their originals have ink wherever they do
        candidates = np.unique(np.concatenate([_covering(image, grey) for image in binary[rows]]))
    for start in range(0, len(candidates), CHUNK):
        chunk = candidates[start : start + CHUNK]
        pixels = grey[chunk].ravel()
        inked = np.flatnonzero(pixels > 0)
        images, places = np.divmod(inked, PIXELS)
        # Each image's greys are laid out from the darkest ink down, so a running sum thresholds it.
        levels = images * 256 + (255 - pixels[inked])
        by_level = np.bincount(levels, _WEIGHTS[places], len(pixels) // PIXELS * 256)
        thresholds = np.flatnonzero(by_level > 0)
        wanted = by_level.reshape(-1, 256).cumsum(axis=1).ravel()[thresholds]
        matches = sums.searchsorted(wanted).clip(max=len(sums) - 1)
        is_equal = sums[matches] == wanted
        found.append(np.stack([matches[is_equal], chunk[thresholds[is_equal] // 256]]))
    matches, originals = np.hstack(found)
    # Several rows may have the same ink, and several grey images may give it.
    row_of_sum, original_of_sum = np.full((2, len(sums)), -1)
    row_of_sum[sum_of_row] = rows
    original_of_sum[matches] = originals
    pairs = np.hstack([[row_of_sum[matches], originals], [rows, original_of_sum[sum_of_row]]])
    return pairs[:, pairs[1] >= 0]


def _covering(image: Images, others: Images) -> Rows:
    """Return the rows that have ink at a dozen of an image's inked pixels."""
    places = np.flatnonzero(image)
    rows, pixels = np.arange(len(others)), others.reshape(-1, PIXELS)
    for place in places[:: len(places) // 12 + 1]:
        rows = rows[pixels[rows, place] > 0]
    return rows


def is_binary(images: Images) -> NDArray[np.bool_]:
    """Say which images have ink, and all of it of one grey."""
    parts = np.array_split(images.reshape(-1, PIXELS), len(images) // CHUNK + 1)
    # Less 1, paper wraps round to 255, and the faintest ink is the least.
    faintest = np.concatenate([(part - np.uint8(1)).min(axis=1) for part in parts]) + np.int16(1)
    return np.asarray(faintest == images.max(axis=(1, 2)))


def corners_of(images: Images) -> NDArray[np.intp]:
    """Count the corners in each image's outline, which say how much it can prove."""
    ink = (images > 0).view(np.int8)
    return np.asarray(np.count_nonzero(np.diff(np.diff(ink, axis=1), axis=2), axis=(1, 2)))
