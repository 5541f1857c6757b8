"""Lays one image over another, and measures what then differs."""

from itertools import product

import numpy as np
from numpy.typing import NDArray

from digitpad_engine.arrays import PIXELS, SIDE, Images
from digitpad_engine.data.sketches import Vectors

BLUR = 0.9  # pixels: enough to hide how a copy was resampled
ROUNDS = 2  # of fitting; the first starts from the images' centres and sizes
BORDER = 2  # pixels of paper around an image, so that no look-up falls outside

_AXIS = np.arange(SIDE, dtype=np.float32) - (SIDE - 1) / 2
_Y, _X = (grid.ravel() for grid in np.meshgrid(_AXIS, _AXIS, indexing="ij"))
_GRID = np.stack([_X, _Y, np.ones_like(_X)])  # (3, 784)
_APART = np.subtract.outer(_AXIS, _AXIS) / np.float32(BLUR)
_SMOOTH = np.exp(-(_APART**2) / 2) * (np.abs(_APART) < 5)
_SLOPE = -_APART / np.float32(BLUR) * _SMOOTH
_CURVE = (_APART**2 - 1) * _SMOOTH


def moments(images: Images) -> tuple[Vectors, Vectors]:
    """Return the ink's centre (n, 2), and its deviations (n, 2) across and along its length."""
    ink = images.reshape(-1, PIXELS).astype(np.float32)
    sums = ink @ (_GRID[:, None] * _GRID).reshape(9, PIXELS).T
    means = sums.reshape(-1, 3, 3) / (sums[:, -1, None, None] + np.float32(1e-6))
    centres = means[:, 2, :2]
    variances = np.linalg.eigvalsh(means[:, :2, :2] - centres[:, None] * centres[..., None])
    return centres, np.sqrt(variances.clip(0.01))


def aligned(first: Images, second: Images, angles: Vectors) -> tuple[Vectors, Vectors]:
    """Return the share of each second image that the first does not explain.

    With it come the places, (n, 2, 784), from which its pixels would have been taken.
    """
    maps = _first_maps(first, second, angles)
    wanted = (_SMOOTH @ (second / np.float32(255)) @ _SMOOTH).reshape(-1, PIXELS)
    for _ in range(ROUNDS):
        warped = _sampled(first, maps @ _GRID).reshape(-1, SIDE, SIDE) / np.float32(255)
        weights, errors = fitted(_slight_changes(warped), wanted)
        steps = weights[:, 2:].reshape(-1, 2, 3) / weights[:, :1, None].clip(0.1)
        maps = maps + maps[..., :2] @ steps
    return errors, maps @ _GRID


def nearest_greys(images: Images, places: Vectors, tolerance: float) -> Images:
    """Return (4, n, 784): the pixels that are nearest to each place, if it is a little off."""
    found = []
    for nudge in product((0.5 - tolerance, 0.5 + tolerance), repeat=2):
        pixels, corners, _ = _corners(images, places + np.array(nudge, np.float32)[:, None])
        found.append(pixels.take(corners))
    return np.array(found)


def fitted(parts: Vectors, wholes: Vectors) -> tuple[Vectors, Vectors]:
    """Fit (n, length) by sums of (n, parts, length). Return the weights and relative errors."""
    products = parts @ parts.mT + 1e-4 * np.eye(parts.shape[1])
    weights = np.linalg.solve(products, parts @ wholes[..., None]).astype(np.float32)
    errors = wholes - (weights.mT @ parts)[:, 0]
    sizes = np.linalg.norm(wholes, axis=1) + np.float32(1e-9)
    return weights[..., 0], np.linalg.norm(errors, axis=1) / sizes


def _first_maps(first: Images, second: Images, angles: Vectors) -> Vectors:
    """Return (n, 2, 3) affine maps from the second image's pixels to the first's."""
    (origins, spreads), (centres, own_spreads) = moments(first), moments(second)
    zooms = np.linalg.norm(spreads, axis=1) / np.linalg.norm(own_spreads, axis=1)
    cosines, sines = zooms * np.cos(angles), zooms * np.sin(angles)
    turns = np.stack([cosines, sines, -sines, cosines], axis=1).reshape(-1, 2, 2)
    return np.concatenate([turns, origins[..., None] - turns @ centres[..., None]], axis=2)


def _slight_changes(ink: Vectors) -> Vectors:
    """Return (n, 8, 784): the blurred ink, and its derivatives by blur and by an affine map."""
    rows = _SMOOTH @ ink
    changes = np.empty((len(ink), 8, PIXELS), np.float32)
    changes[:, 0] = (rows @ _SMOOTH).reshape(-1, PIXELS)
    changes[:, 1] = (rows @ _CURVE + _CURVE @ ink @ _SMOOTH).reshape(-1, PIXELS)
    changes[:, 2:5] = (rows @ _SLOPE.T).reshape(-1, 1, PIXELS) * _GRID
    changes[:, 5:8] = (_SLOPE @ ink @ _SMOOTH).reshape(-1, 1, PIXELS) * _GRID
    return changes


def _sampled(images: Images, places: Vectors) -> Vectors:
    pixels, corners, fractions = _corners(images, places)
    across, down = fractions.swapaxes(0, 1)
    upper, lower = (
        pixels.take(left) * (1 - across) + pixels.take(left + 1) * across
        for left in (corners, corners + SIDE + 2 * BORDER)
    )
    return np.asarray(upper + (lower - upper) * down)


def _corners(images: Images, places: Vectors) -> tuple[Images, NDArray[np.int32], Vectors]:
    """Return the padded pixels in one row, the one up and left of each place, and how far off."""
    width = SIDE + 2 * BORDER
    pixels = np.pad(images, ((0, 0), (BORDER, BORDER), (BORDER, BORDER))).ravel()
    inside = (places + np.float32((width - 1) / 2)).clip(0, width - 2)
    whole = inside.astype(np.int32)
    starts = np.arange(len(images), dtype=np.int32)[:, None] * width**2
    return pixels, starts + whole[:, 1] * width + whole[:, 0], inside - np.floor(inside)
