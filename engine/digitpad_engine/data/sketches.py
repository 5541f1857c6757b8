"""A sketch is 66 numbers for an image's shape, whatever its place, size and brightness.

They are its coefficients in Gauss-Hermite functions that are centred on its mass and scaled to its
spread. In that basis, turning or stretching the image is a product with a fixed matrix. Runs store
sketches, so their definition can never change.
"""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from digitpad_engine.arrays import SIDE, Images

ORDER = 10
WINDOW = 0.45  # the functions' width, in spreads
CHUNK = 512  # images at a time, so that the work fits the cache

_DOWN, _ACROSS = np.array(
    [(n, total - n) for total in range(ORDER + 1) for n in range(total + 1)]
).T
LENGTH = len(_DOWN)

type Sketches = NDArray[np.int8]  # (rows, LENGTH), and all zero for a blank image
type Vectors = NDArray[np.float32]


def sketches_of(images: Images) -> Sketches:
    sketches = np.empty((len(images), LENGTH), np.int8)
    for start in range(0, len(images), CHUNK):
        exact = _coefficients(images[start : start + CHUNK].astype(np.float32))
        largest = np.abs(exact).max(axis=1, keepdims=True) + np.float32(1e-9)
        sketches[start : start + CHUNK] = np.rint(exact * (127 / largest))
    return sketches


def unit_vectors(sketches: Sketches | Vectors) -> Vectors:
    vectors = sketches.astype(np.float32)
    vectors /= np.sqrt(np.einsum("ij,ij->i", vectors, vectors))[:, None] + np.float32(1e-9)
    return vectors


def transposed(vectors: Vectors) -> Vectors:
    """Return the vectors of the same images with their rows and columns swapped."""
    return vectors[:, np.lexsort((_ACROSS, _DOWN + _ACROSS))]


@cache
def slight_changes() -> Vectors:
    """Return the derivatives for a turn, two stretches, a shear, two shifts and a blur."""
    size = ORDER + 3
    lowering = np.diag(np.sqrt(np.arange(1, size) / 2), 1)
    place, slope, same = lowering + lowering.T, lowering - lowering.T, np.eye(size)
    changes = [
        np.kron(place, slope) - np.kron(slope, place),
        np.kron(place @ slope, same),
        np.kron(same, place @ slope),
        np.kron(place, slope) + np.kron(slope, place),
        np.kron(slope, same),
        np.kron(same, slope),
        np.kron(slope @ slope, same) + np.kron(same, slope @ slope),
    ]
    kept = _DOWN * size + _ACROSS
    return np.array([change[np.ix_(kept, kept)] for change in changes], np.float32)


def _coefficients(ink: Vectors) -> Vectors:
    axis, ones = np.arange(SIDE, dtype=np.float32), np.ones(SIDE, np.float32)
    profiles = np.stack([ink @ ones, ones @ ink], axis=1)  # (images, 2, 28)
    mass = (profiles[:, :1] @ ones)[..., None] + np.float32(1e-6)
    away = axis - (profiles @ axis)[..., None] / mass
    spread = np.sqrt(np.einsum("nij,nij,nij->n", profiles, away, away)[:, None, None] / mass + 0.5)
    away /= spread * WINDOW
    waves = np.empty((ORDER + 1, *away.shape), np.float32)
    waves[0] = np.exp(np.maximum(-away * away / 2, -40))  # smaller numbers are slow to work with
    waves[1] = 2**0.5 * away * waves[0]
    for n in range(2, ORDER + 1):
        waves[n] = (2 / n) ** 0.5 * away * waves[n - 1] - ((n - 1) / n) ** 0.5 * waves[n - 2]
    down, across = waves.transpose(2, 1, 0, 3)
    return np.asarray((down @ ink @ across.mT)[:, _DOWN, _ACROSS])
