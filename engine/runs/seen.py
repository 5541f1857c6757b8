"""Which images a run or its ancestors trained on, as they are or in disguise."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from engine.arrays import SIDE, Hashes, Images
from engine.data.copies import binarised_copies_of, copies_of
from engine.data.sketches import LENGTH, Sketches, sketches_of
from engine.data.table import DigitTable
from engine.errors import DigitpadError
from engine.progress import Working
from engine.runs.record import SeenTable
from engine.runs.run import Run
from engine.runs.store import Store


@dataclass(frozen=True, eq=False)
class SeenPart:
    table: SeenTable
    hashes: Hashes
    sketches: Sketches  # all zero where the images are no longer known


@dataclass(frozen=True, eq=False)
class SeenRows:
    rows: NDArray[np.bool_]
    disguised: int
    holders: list[SeenTable]  # the tables that held them


def seen_rows(store: Store, run: Run, table: DigitTable) -> Working[SeenRows]:
    seen, holders = run.has_seen(table.hashes), []
    exact = int(seen.sum())
    for part in parts_of(store, run):
        before, rest = seen.sum(), np.flatnonzero(~seen)
        images = table.images[rest] if before else table.images
        seen[rest] = yield from copies_of(part.sketches, images)
        if table.summary.binary or part.table.binary:
            known = _images(store, part.table, part.hashes)
            seen[rest] |= yield from binarised_copies_of(known, images)
        if seen.sum() > before or np.isin(table.hashes, part.hashes).any():
            holders.append(part.table)
    return SeenRows(seen, int(seen.sum()) - exact, holders)


def parts_of(store: Store, run: Run) -> Iterator[SeenPart]:
    hashes, sketches = run.training_hashes(), run.training_sketches()
    if sketches is None:
        sketches = _sketches_from_table(store, run)
    start = 0
    for table in run.record.seen:
        rows = slice(start, start := start + table.rows)
        yield SeenPart(table, hashes[rows], sketches[rows])


@lru_cache(maxsize=3)
def _sketches_from_table(store: Store, run: Run) -> Sketches:
    """Format 1 has no sketches, and nor do the built-in runs, which would be twice the size."""
    hashes = run.training_hashes()
    images = _images(store, run.record.seen[0], hashes)
    return (
        sketches_of(images)
        if len(images) == len(hashes)
        else np.zeros((len(hashes), LENGTH), np.int8)
    )


def _images(store: Store, seen: SeenTable, hashes: Hashes) -> Images:
    """Return the image for each hash, or none at all if the store no longer has the table."""
    try:
        table = store.kept_table(seen.name, seen.fingerprint)
    except DigitpadError:
        return np.empty((0, SIDE, SIDE), np.uint8)
    order = np.argsort(table.hashes)
    places = np.searchsorted(table.hashes, hashes, sorter=order).clip(max=len(order) - 1)
    return np.asarray(table.images[order[places]])
