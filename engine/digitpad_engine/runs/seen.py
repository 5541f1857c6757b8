"""Which images a run or its ancestors trained on, as they are or in disguise."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from digitpad_engine.arrays import Hashes, Images, Rows
from digitpad_engine.data.copies import copies_of
from digitpad_engine.data.sketches import Sketches, sketches_of
from digitpad_engine.data.table import DigitTable, hash_images
from digitpad_engine.errors import DigitpadError
from digitpad_engine.progress import Working
from digitpad_engine.runs.record import SeenTable
from digitpad_engine.runs.run import Run
from digitpad_engine.runs.store import Store


@dataclass(frozen=True, eq=False)
class SeenPart:
    table: SeenTable
    hashes: Hashes
    sketches: Sketches  # all zero where they are left to be made from the table


@dataclass(frozen=True, eq=False)
class SeenRows:
    rows: NDArray[np.bool_]
    disguised: int  # those of them that are altered copies
    holders: list[SeenTable]  # the tables that held them

    @property
    def are_rest_suspect(self) -> bool:
        """Whether most other rows are altered copies, so that the rest may be missed ones."""
        return self.disguised > int(np.count_nonzero(~self.rows)) > 0

    @property
    def unseen(self) -> NDArray[np.bool_]:
        """The rows that can be scored."""
        return np.zeros_like(self.rows) if self.are_rest_suspect else ~self.rows


def seen_rows(store: Store, parts: Sequence[SeenPart], table: DigitTable) -> Working[SeenRows]:
    seen, is_exact = np.zeros((2, table.summary.rows), bool)
    holders = []
    for part in parts:
        known, sketches = stored_images(store, part.table, part.hashes), part.sketches
        is_held = np.isin(table.hashes, part.hashes)
        if known is None:  # then it is also unknown which way round they lay
            is_held |= np.isin(hash_images(table.images.mT), part.hashes)
        elif not sketches.any():
            sketches = sketches_of(known)
        is_exact |= is_held
        rest = np.flatnonzero(~(seen | is_held))
        images = table.images if len(rest) == len(seen) else table.images[rest]
        is_held[rest] = yield from copies_of(known, sketches, images)
        if is_held.any():
            holders.append(part.table)
        seen |= is_held
    return SeenRows(seen, int(np.count_nonzero(seen & ~is_exact)), holders)


def unseen_by(store: Store, runs: Sequence[Run], table: DigitTable) -> Working[Rows]:
    seen = yield from seen_rows(store, parts_of(*runs), table)
    return np.flatnonzero(seen.unseen)


def parts_of(*runs: Run) -> list[SeenPart]:
    """Return what any of the runs has seen, with one part for each table."""
    parts = []
    for run in runs:
        hashes, sketches, start = run.training_hashes(), run.training_sketches(), 0
        for table in run.record.seen:
            rows = slice(start, start + table.rows)
            parts.append(SeenPart(table, hashes[rows], sketches[rows]))
            start = rows.stop
    return merged(parts)


def merged(parts: Iterable[SeenPart]) -> list[SeenPart]:
    """Join the parts that came from one table, so that a lineage lists each image once."""
    of_table: dict[str, list[SeenPart]] = {}
    for part in parts:
        of_table.setdefault(part.table.fingerprint, []).append(part)
    return [_joined(own) for own in of_table.values()]


def _joined(parts: list[SeenPart]) -> SeenPart:
    if len(parts) == 1:
        return parts[0]
    hashes, first = np.unique(np.concatenate([part.hashes for part in parts]), return_index=True)
    sketches = np.concatenate([part.sketches for part in parts])[first]
    if not all(part.sketches.any() for part in parts):
        sketches[:] = 0
    return SeenPart(replace(parts[0].table, rows=len(hashes)), hashes, sketches)


def part_from(table: DigitTable, rows: Rows, sketches: Sketches) -> SeenPart:
    """`sketches` has one for each row of the table."""
    seen = SeenTable(table.summary.name, table.summary.fingerprint, len(rows))
    return SeenPart(seen, table.hashes[rows], sketches[rows])


def stored_images(store: Store, seen: SeenTable, hashes: Hashes) -> Images | None:
    """Return the image for each hash, unless the store no longer has the table."""
    try:
        table = store.kept_table(seen.name, seen.fingerprint)
    except DigitpadError:
        return None
    return table.images_with(hashes)
