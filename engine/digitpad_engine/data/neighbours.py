"""Finds the known sketches that are most like a given one, in any slight turn or stretch."""

from dataclasses import dataclass

import numpy as np

from digitpad_engine.arrays import Rows
from digitpad_engine.data.sketches import (
    LENGTH,
    Sketches,
    Vectors,
    slight_changes,
    turns,
    unit_vectors,
)

# These were tuned on copies of MNIST's training rows.
ANGLES = (-20, -15, -10, -5, 0, 5, 10, 15, 20)
CELL = 500  # rows that are searched together
PROBES = 6  # cells searched for each sketch
SHORTLIST = 24
CROWD = 55  # the neighbours from this rank on say how close strangers come
STRANGERS = 5
# Bounds on that distance: one image may have very many copies, and a tiny table no near stranger.
CROWD_RANGE = (0.006, 0.1)
STIFFNESS = np.diag([0.05, 0.5, 0.5, 0.5, 0.1, 0.1, 0.5, 1e-6]).astype(np.float32)


@dataclass(frozen=True)
class Neighbours:
    rows: Rows  # (sketches, SHORTLIST)
    remoteness: Vectors  # the distance of each, as a share of that of strangers


class Index:
    def __init__(self, sketches: Sketches) -> None:
        self._known = known = unit_vectors(sketches)
        self._blank = np.asarray(~sketches.any(axis=1))
        random, count = np.random.default_rng(0), -(-len(known) // CELL)
        sample = known[random.permutation(len(known))[: 30 * count]]
        self._centres = sample[:count]
        for _ in range(2):  # rounds of k-means, which even the cells out
            sums = np.zeros_like(self._centres)
            np.add.at(sums, self._cells_of(sample), sample)
            self._centres = sums / (np.linalg.norm(sums, axis=1, keepdims=True) + 1e-9)
        self._members = _by_value(self._cells_of(known), count)

    def search(self, sketches: Sketches) -> Neighbours:
        wanted = unit_vectors(sketches)
        turned = wanted @ turns(ANGLES)  # (angles, sketches, LENGTH)
        probed = np.argsort(-(turned @ self._centres.T).max(axis=0), axis=1)[:, :PROBES]
        likeness = np.full((probed.size, CROWD), -1, np.float32)
        rows = np.zeros(likeness.shape, np.int64)
        for members, probes in zip(
            self._members, _by_value(probed.ravel(), len(self._members)), strict=True
        ):
            if len(members) and len(probes):
                asking = turned[:, probes // probed.shape[1]].reshape(-1, LENGTH)
                scores = (
                    (asking @ self._known[members].T)
                    .reshape(len(ANGLES), len(probes), -1)
                    .max(axis=0)
                )
                kept = min(CROWD, len(members))
                best = np.argpartition(scores, -kept, axis=1)[:, -kept:]
                likeness[probes, :kept] = np.take_along_axis(scores, best, axis=1)
                rows[probes, :kept] = members[best]
        likeness, rows = likeness.reshape(len(wanted), -1), rows.reshape(len(wanted), -1)
        order = np.argsort(-likeness, axis=1)
        rank = min(CROWD, len(self._known) // 50)  # in a small table, strangers come sooner
        ranks = np.r_[:SHORTLIST, max(rank, 1) + np.arange(STRANGERS)]
        rows = np.take_along_axis(rows, order[:, ranks], axis=1)
        distances = _distances(wanted, turned, self._known[rows])
        crowd = distances[:, SHORTLIST:].mean(axis=1, keepdims=True).clip(*CROWD_RANGE)
        distances[self._blank[rows]] = np.inf
        return Neighbours(rows[:, :SHORTLIST], distances[:, :SHORTLIST] / crowd)

    def _cells_of(self, vectors: Vectors) -> Rows:
        parts = np.array_split(vectors, len(vectors) // 4_096 + 1)
        return np.concatenate([(part @ self._centres.T).argmax(axis=1) for part in parts])


def _by_value(values: Rows, count: int) -> list[Rows]:
    """Return the places of each value below `count`."""
    return np.split(
        np.argsort(values, kind="stable"), np.bincount(values, minlength=count).cumsum()[:-1]
    )


def _distances(wanted: Vectors, turned: Vectors, found: Vectors) -> Vectors:
    """Return what is left between sketches once slight changes have explained all that they can."""
    angles = (found @ turned.transpose(1, 2, 0)).argmax(axis=2)
    gaps = np.empty_like(found)
    for angle, turn in enumerate(turns(ANGLES)):
        gaps[angles == angle] = found[angles == angle] @ turn.T
    gaps -= wanted[:, None]
    ways = np.concatenate([wanted @ slight_changes().mT, wanted[None]]).swapaxes(0, 1)
    along = ways @ gaps.mT
    explained = (along * (np.linalg.inv(ways @ ways.mT + STIFFNESS) @ along)).sum(axis=1)
    return np.asarray(((gaps * gaps).sum(axis=2) - explained) / 2)
