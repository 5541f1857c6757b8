"""Rows that a user has relabelled or dropped. The table's own file is never changed."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from msgspec import Meta
from numpy.typing import NDArray

from digitpad_engine.arrays import DIGITS, Count, Labels
from digitpad_engine.data.table import Fingerprint
from digitpad_engine.errors import DigitpadError

DROPPED = -1

type Change = tuple[
    Count, Annotated[int, Meta(ge=DROPPED, lt=DIGITS)]
]  # a row from 0, and its label


@dataclass(frozen=True)
class Edits:
    fingerprint: Fingerprint  # of the table that they belong to
    changes: tuple[Change, ...]

    @property
    def dropped(self) -> int:
        return sum(label == DROPPED for _, label in self.changes)

    @property
    def relabelled(self) -> int:
        return len(self.changes) - self.dropped

    def applied(self, labels: Labels) -> NDArray[np.int8]:
        edited = labels.astype(np.int8)
        for row, label in self.changes:
            if not 0 <= row < len(labels):
                raise DigitpadError(f"There is no row {row + 1:,}: the table has {len(labels):,}.")
            edited[row] = label
        return edited


@dataclass(frozen=True)
class Originals:
    """What a table that was saved with edits held before them. It only serves to say so."""

    labels: Edits
    dropped: Count
