"""Passes a checked table between processes through a scratch folder, without parsing it again."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from engine.data.table import DigitTable, TableSummary
from engine.errors import explained
from engine.files import written_whole

_ARRAYS = ("images", "labels", "hashes")


@dataclass(frozen=True)
class StashedTable:
    summary: TableSummary
    scratch: Path

    @classmethod
    def of(cls, table: DigitTable, scratch: Path) -> "StashedTable":
        stashed = cls(table.summary, scratch)
        for name in _ARRAYS:
            with written_whole(stashed._file(name)) as file:
                np.save(file, getattr(table, name), allow_pickle=False)
        return stashed

    def load(self) -> DigitTable:
        with explained(f"read the working copy of {self.summary.name}; open it again"):
            return DigitTable(self.summary, *(np.load(self._file(name)) for name in _ARRAYS))

    def _file(self, name: str) -> Path:
        return self.scratch / f"{self.summary.fingerprint}.{name}.npy"
