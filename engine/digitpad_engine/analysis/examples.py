"""One image from a table, with all that is known about it."""

from __future__ import annotations

from dataclasses import dataclass

from digitpad_engine.arrays import Images, Probabilities
from digitpad_engine.data.table import DigitTable


@dataclass(frozen=True, eq=False)
class Example:
    source: str  # the table's name
    row: int | None  # from 1, not counting any header; None for an image that is no row
    image: Images
    label: int | None
    probabilities: Probabilities | None = None

    @classmethod
    def of(
        cls, table: DigitTable, place: int, probabilities: Probabilities | None = None
    ) -> Example:
        label = None if table.labels is None else int(table.labels[place])
        return cls(table.summary.name, int(place) + 1, table.images[place], label, probabilities)

    @property
    def origin(self) -> str:
        if self.row is None:
            return self.source
        return f"Row {self.row:,} of {self.source}"
