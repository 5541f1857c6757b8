"""Finds images that repeat others in disguise: shifted, turned, zoomed, rounded or binarised."""

from collections.abc import Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager

import numpy as np
from threadpoolctl import threadpool_limits

from digitpad_engine.arrays import Images, Pairs, Rows
from digitpad_engine.cores import thread_count
from digitpad_engine.data.binarised import binarised_pairs
from digitpad_engine.data.candidates import GreyIndex, ShapeIndex
from digitpad_engine.data.proofs import Flags, Shapes, jagged_copies, rough_copies, smooth_copies
from digitpad_engine.data.sketches import Sketches, sketches_of
from digitpad_engine.data.table import Copies, DigitTable
from digitpad_engine.progress import Progress, Working

CANDIDATES = 4
CHUNK = 2_048  # rows


def copies_within(table: DigitTable) -> Working[Copies]:
    _, distinct, image_of_row = np.unique(table.hashes, return_index=True, return_inverse=True)
    images = table.images[distinct]
    with _threads() as pool:
        binarised = pool.submit(binarised_pairs, images, images)
        sketches = sketches_of(images)
        shapes = Shapes.of(images, sketches)
        pairs = yield from _pairs(shapes, shapes, pool)
        pairs = np.hstack([pairs, binarised.result()])
    if table.labels is not None:
        pairs = pairs[:, np.equal(*table.labels[distinct[pairs]])]
    return Copies(sketches[image_of_row], _components(len(images), pairs)[image_of_row])


def copies_of(known: Images | None, sketches: Sketches, images: Images) -> Working[Flags]:
    """Say which images repeat a known one. With its sketch alone, only a close copy is found."""
    is_copy = np.zeros(len(images), bool)
    if not len(images) or not sketches.any():
        return is_copy
    with _threads() as pool:
        prepared = pool.submit(Shapes.of, known, sketches)
        binarised = pool.submit(_binarised_rows, known, images)
        asked = Shapes.of(images)
        pairs = yield from _pairs(asked, prepared.result(), pool)
        is_copy[pairs[0]] = True
        is_copy[binarised.result()] = True
    return is_copy


def _binarised_rows(known: Images | None, images: Images) -> Rows:
    if known is None:
        return np.empty(0, np.int64)
    return np.concatenate([binarised_pairs(images, known)[0], binarised_pairs(known, images)[1]])


def _pairs(asked: Shapes, known: Shapes, pool: Executor) -> Working[Pairs]:
    count = CANDIDATES + 1 if asked is known else CANDIDATES
    by_greys = pool.submit(lambda: GreyIndex(known.greys).nearest(asked.greys))
    by_shape = ShapeIndex(known.vectors, known.harmonics).nearest(asked.harmonics, count, pool)
    candidates = np.hstack([by_shape, by_greys.result()])

    def paired(rows: Rows, columns: slice) -> Pairs:
        proposed = candidates[rows, columns]
        pairs = np.stack([rows.repeat(proposed.shape[1]), proposed.ravel()])
        return pairs[:, pairs[0] != pairs[1]] if asked is known else pairs

    def proved(rows: Rows) -> Pairs:
        alike = paired(rows, slice(count))
        smooth, jagged = smooth_copies(asked, known, alike), jagged_copies(asked, known, alike)
        rough = rough_copies(asked, known, paired(rows, slice(None)))
        return np.hstack([smooth, jagged, rough])

    inked = np.flatnonzero(asked.vectors.any(axis=1))
    chunks = np.array_split(inked, len(inked) // CHUNK + 1)
    found = []
    for pairs in pool.map(proved, chunks):
        found.append(pairs)
        yield Progress(len(found) / len(chunks))
    return np.hstack(found)


@contextmanager
def _threads() -> Iterator[Executor]:
    pool = ThreadPoolExecutor(thread_count())
    with threadpool_limits(1, "blas"):  # its own threads would spin in the way of ours
        try:
            yield pool
        finally:
            pool.shutdown(cancel_futures=True)


def _components(count: int, pairs: Pairs) -> Rows:
    """Give each row the lowest number among all those that a chain of pairs joins it to."""
    groups = np.arange(count)
    ends = groups[pairs]
    while (ends[0] != ends[1]).any():
        np.minimum.at(groups, ends.max(axis=0), ends.min(axis=0))
        while (groups != groups[groups]).any():
            groups = groups[groups]
        ends = groups[pairs]
    return groups
