"""Sketches in the basis where turning an image changes only their phases."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from digitpad_engine.data.sketches import Vectors, slight_changes

ANGLES = np.radians(np.arange(-30, 31, 3, dtype=np.float32))

type Harmonics = NDArray[np.complex64]  # (rows, 36)


def harmonics_of(vectors: Vectors) -> Harmonics:
    axes, _ = _basis()
    return np.asarray(vectors @ axes.view(np.float32)).view(np.complex64)


def best_turns(first: Harmonics, second: Harmonics) -> tuple[Vectors, Vectors]:
    """Return the angle that brings each pair closest, and the distance that is then left."""
    # The real part of a product of complex numbers is a plain product of their two halves.
    likeness = (first * second.conj()).view(np.float32) @ _phases(-ANGLES).view(np.float32).T
    best = likeness.argmax(axis=1)
    distances = np.sqrt((2 - 2 * likeness[np.arange(len(best)), best]).clip(0))
    return ANGLES[best], distances


def turned_vectors(harmonics: Harmonics, angles: Vectors) -> Vectors:
    axes, _ = _basis()
    distinct, places = np.unique(angles, return_inverse=True)
    turned = harmonics * _phases(distinct)[places]
    return np.asarray(turned.view(np.float32) @ axes.view(np.float32).T)


def _phases(angles: Vectors) -> Harmonics:
    _, frequencies = _basis()
    return np.exp(1j * np.outer(angles, frequencies)).astype(np.complex64)


@cache
def _basis() -> tuple[Harmonics, Vectors]:
    """Return the axes along which a turn is a change of phase, and how fast each goes round."""
    frequencies, axes = np.linalg.eigh(1j * slight_changes()[0].astype(float))
    axes = axes * np.where(frequencies > 0.5, 2**0.5, 1)  # each also stands for its conjugate
    kept = frequencies > -0.5
    return np.ascontiguousarray(axes[:, kept], np.complex64), frequencies[kept].astype(np.float32)
