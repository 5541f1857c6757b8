"""Proposes the known images that an image might copy. It proves nothing."""

from concurrent.futures import Executor
from math import ceil

import numpy as np
from numpy.typing import NDArray

from digitpad_engine.arrays import PIXELS, Images, Rows
from digitpad_engine.data.harmonics import Harmonics, harmonics_of
from digitpad_engine.data.sketches import Vectors, slight_changes, unit_vectors

# These were tuned on copies of MNIST's training rows.
DIMENSIONS = 31
CLUSTER = 400  # rows, on average
PROBES = 4  # clusters that are searched for each image
CHANGES = (0, 0.05, 0.05, 0.03, 0.01, 0.01, 0.03)  # how much copies show each of `slight_changes`
NOISE = 0.008  # and how much else
SOLID = 250  # greys from here on are plain ink, which every image has
SAMPLE = 2_000
CHUNK = 1_024
SEARCHED = 256  # points at a time, so that their distances fit the cache

type GreySets = NDArray[np.uint64]  # (rows, 4): a bit for each grey that an image has


class ShapeIndex:
    """Searches exactly, but only the few clusters of known shapes that are nearest.

    A search of all takes seconds for Kaggle's tables, and a k-d tree's time grows as their product.
    """

    def __init__(self, vectors: Vectors, harmonics: Harmonics) -> None:
        self._axes = _steady_axes(vectors[:: len(vectors) // SAMPLE + 1])
        self._points: Vectors = np.abs(harmonics) @ self._axes
        count = ceil(len(vectors) / CLUSTER)
        sample = self._points[np.random.default_rng(0).permutation(len(vectors))[: 40 * count]]
        self._centres = sample[:count].copy()
        for _ in range(3):  # rounds of k-means, which even the clusters out
            clusters = _nearest(sample, self._centres, 1)[0][:, 0]
            for centre, members in zip(self._centres, _by_value(clusters, count), strict=True):
                centre[:] = (sample[members].sum(axis=0) + centre) / (len(members) + 1)
        self._members = _by_value(_nearest(self._points, self._centres, 1)[0][:, 0], count)

    def nearest(self, harmonics: Harmonics, count: int, pool: Executor) -> Rows:
        """Return `count` known rows for each image. In a tiny table, some are repeats."""
        points = np.abs(harmonics) @ self._axes
        probed, _ = _nearest(points, self._centres, PROBES)
        rows = np.zeros((probed.size, count), np.int64)
        distances = np.full(rows.shape, np.inf, np.float32)

        def search(members: Rows, probes: Rows) -> None:
            if len(members) and len(probes):
                found, distances[probes] = _nearest(
                    points[probes // PROBES], self._points[members], count
                )
                rows[probes] = members[found]

        list(pool.map(search, self._members, _by_value(probed.ravel(), len(self._members))))
        best = np.argsort(distances.reshape(len(points), -1), axis=1)[:, :count]
        return np.take_along_axis(rows.reshape(len(points), -1), best, axis=1)


class GreyIndex:
    """Resampling by the nearest pixel roughens a shape, but keeps nearly all of its greys."""

    def __init__(self, sets: GreySets) -> None:
        self._orders = np.argsort(sets.T, axis=1)
        self._sorted = np.take_along_axis(sets.T, self._orders, axis=1)

    def nearest(self, sets: GreySets) -> Rows:
        """Return, for each quarter of the greys, a row that has the same there if any does."""
        quarters = zip(self._orders, self._sorted, sets.T, strict=True)
        rows = [order.take(known.searchsorted(own), mode="clip") for order, known, own in quarters]
        return np.stack(rows, axis=1)


def is_grey(images: Images) -> NDArray[np.bool_]:
    return images - np.uint8(1) < SOLID - 1  # paper wraps round to 255


def grey_sets(images: Images) -> GreySets:
    sets = np.empty((len(images), 4), np.uint64)
    for start in range(0, len(images), CHUNK):
        pixels = images[start : start + CHUNK].ravel()
        places = np.flatnonzero(is_grey(pixels))
        present = np.zeros(len(pixels) // PIXELS * 256, bool)
        present[places // PIXELS * 256 + pixels[places]] = True
        sets[start : start + CHUNK] = np.packbits(present).view(np.uint64).reshape(-1, 4)
    return sets


def _steady_axes(vectors: Vectors) -> Vectors:
    """Return the axes along which images differ most, for how much a slight change moves them."""
    sizes = np.abs(harmonics_of(vectors))  # which a turn leaves alone
    noise = NOISE**2 * np.eye(sizes.shape[1])
    for change, amount in zip(slight_changes(), CHANGES, strict=True):
        moves = np.abs(harmonics_of(unit_vectors(vectors + amount * vectors @ change.T))) - sizes
        noise += moves.T @ moves / len(moves)
    whitening = np.linalg.inv(np.linalg.cholesky(noise)).T
    centred = (sizes - sizes.mean(axis=0)) @ whitening
    _, axes = np.linalg.eigh(centred.T @ centred)
    return np.asarray(whitening @ axes[:, -DIMENSIONS:], np.float32)


def _nearest(points: Vectors, known: Vectors, count: int) -> tuple[Rows, Vectors]:
    """Return each point's nearest known ones, and figures that rank as their distances do."""
    rows = np.empty((len(points), count), np.int64)
    distances = np.empty(rows.shape, np.float32)
    factors = np.vstack([-2 * known.T, (known**2).sum(axis=1)])
    for start in range(0, len(points), SEARCHED):
        chunk = slice(start, start + SEARCHED)
        products = np.c_[points[chunk], np.ones(len(rows[chunk]), np.float32)] @ factors
        every = np.arange(len(products))
        for rank in range(count):
            rows[chunk, rank] = best = products.argmin(axis=1)
            distances[chunk, rank] = products[every, best]
            products[every, best] = np.inf
    return rows, distances


def _by_value(values: Rows, count: int) -> list[Rows]:
    """Return the places of each value below `count`."""
    ends = np.bincount(values, minlength=count).cumsum()
    return np.split(np.argsort(values, kind="stable"), ends[:-1])
