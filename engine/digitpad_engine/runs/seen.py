"""Which images a run or its ancestors trained on, as they are or in disguise."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from digitpad_engine.arrays import SIDE, Hashes, Images, Rows
from digitpad_engine.data.copies import binarised_copies_of, copies_of
from digitpad_engine.data.sketches import LENGTH, Sketches, sketches_of
from digitpad_engine.data.table import DigitTable, hash_images
from digitpad_engine.data.upright import is_transposed
from digitpad_engine.errors import DigitpadError
from digitpad_engine.progress import Working
from digitpad_engine.runs.record import SeenTable
from digitpad_engine.runs.run import Run
from digitpad_engine.runs.store import Store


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
        before = seen.sum()
        seen = yield from with_copies(store, part, table, seen)
        if seen.sum() > before or np.isin(table.hashes, part.hashes).any():
            holders.append(part.table)
    return SeenRows(seen, int(seen.sum()) - exact, holders)


def with_copies(
    store: Store, part: SeenPart, table: DigitTable, seen: NDArray[np.bool_]
) -> Working[NDArray[np.bool_]]:
    """Return the seen rows, joined by those of the others that copy a part's images."""
    seen, rest = seen.copy(), np.flatnonzero(~seen)
    images = table.images[rest] if seen.any() else table.images
    seen[rest] = yield from copies_of(part.sketches, images)
    if table.summary.binary or part.table.binary:
        known = stored_images(store, part.table, part.hashes)
        seen[rest] |= yield from binarised_copies_of(known, images)
    return seen


def unseen_by(store: Store, runs: Sequence[Run], table: DigitTable) -> Working[Rows]:
    unseen = np.ones(table.summary.rows, bool)
    for run in runs:
        unseen &= ~(yield from seen_rows(store, run, as_trained(store, run, table))).rows
    return np.flatnonzero(unseen)


def parts_of(store: Store, run: Run) -> Iterator[SeenPart]:
    hashes, sketches = run.training_hashes(), run.training_sketches()
    if sketches is None:
        sketches = _sketches_from_table(store, run)
    start = 0
    for table in run.record.seen:
        rows = slice(start, start := start + table.rows)
        yield SeenPart(table, hashes[rows], sketches[rows])


def learnt_sideways(store: Store, run: Run) -> bool:
    """Whether a run of format 1 trained on a table that would be turned upright today."""
    if run.builtin or run.training_sketches() is not None:
        return False
    images = run.validation().images
    with suppress(DigitpadError):
        images = images if len(images) else store.table_of(run).images
    return bool(len(images)) and is_transposed(images)


def as_trained(store: Store, run: Run, table: DigitTable) -> DigitTable:
    if not (table.summary.turned and learnt_sideways(store, run)):
        return table
    images = np.ascontiguousarray(table.images.mT)
    return replace(table, images=images, hashes=hash_images(images))


def merged(parts: Iterable[SeenPart]) -> list[SeenPart]:
    """Join the parts that came from one table, so that a lineage lists each image once."""
    of_table: dict[str, list[SeenPart]] = {}
    for part in parts:
        of_table.setdefault(part.table.fingerprint, []).append(part)
    joined = []
    for own in of_table.values():
        hashes, first = np.unique(np.concatenate([each.hashes for each in own]), return_index=True)
        sketches = np.concatenate([each.sketches for each in own])[first]
        joined.append(SeenPart(replace(own[0].table, rows=len(hashes)), hashes, sketches))
    return joined


def part_from(table: DigitTable, rows: Rows, sketches: Sketches) -> SeenPart:
    """`sketches` has one for each row of the table."""
    summary = table.summary
    seen = SeenTable(summary.name, summary.fingerprint, len(rows), summary.binary)
    return SeenPart(seen, table.hashes[rows], sketches[rows])


@lru_cache(maxsize=3)
def _sketches_from_table(store: Store, run: Run) -> Sketches:
    """Format 1 has no sketches, and nor do the built-in runs, which would be twice the size."""
    hashes = run.training_hashes()
    images = stored_images(store, run.record.seen[0], hashes)
    return (
        sketches_of(images)
        if len(images) == len(hashes)
        else np.zeros((len(hashes), LENGTH), np.int8)
    )


def stored_images(store: Store, seen: SeenTable, hashes: Hashes) -> Images:
    """Return the image for each hash, or none at all if the store no longer has the table."""
    try:
        table = store.kept_table(seen.name, seen.fingerprint)
    except DigitpadError:
        return np.empty((0, SIDE, SIDE), np.uint8)
    order = np.argsort(table.hashes)
    places = np.searchsorted(table.hashes, hashes, sorter=order).clip(max=len(order) - 1)
    return np.asarray(table.images[order[places]])
