"""Rows that the user has relabelled or dropped, in any table. They are saved as they are made."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from digitpad.workers.slot import JobSlot
from digitpad_engine.api.tables import SaveTable
from digitpad_engine.data.edits import Edits
from digitpad_engine.data.source import Source
from digitpad_engine.runs.notes import Notes
from digitpad_engine.runs.run import Run


class RowEdits(QObject):
    changed = Signal()

    def __init__(self, notes: Notes, saving: JobSlot) -> None:
        super().__init__()
        self._notes, self.saving, saving.doing = notes, saving, "Saving"
        self._labels: dict[str, dict[int, int]] = {}  # by fingerprint, and then by row
        self._undoing: dict[str, list[Callable[[], None]]] = {}

    def labels(self, fingerprint: str) -> dict[int, int]:
        if fingerprint not in self._labels:
            self._labels[fingerprint] = dict(self._notes.edits(fingerprint).changes)
        return self._labels[fingerprint]

    def of(self, fingerprint: str) -> Edits:
        return Edits(fingerprint, tuple(sorted(self.labels(fingerprint).items())))

    def can_undo(self, fingerprint: str) -> bool:
        return bool(self._undoing.get(fingerprint))

    def edit(self, fingerprint: str, row: int, label: int | None) -> None:
        """None gives the row its own label back."""
        others = {n: each for n, each in self.labels(fingerprint).items() if n != row}
        self._step(fingerprint, others if label is None else others | {row: label})

    def discard(self, fingerprint: str) -> None:
        self._step(fingerprint, {})

    def undo(self, fingerprint: str) -> None:
        if self.can_undo(fingerprint):
            self._undoing[fingerprint][-1]()
            self._undoing[fingerprint].pop()
            self.changed.emit()

    def save(self, fingerprint: str, source: Source | Run, path: Path) -> None:
        changes = self.of(fingerprint).changes
        self.saving.start(SaveTable(source, path, changes, fingerprint, replace=True))

    def _step(self, fingerprint: str, labels: dict[int, int]) -> None:
        if labels != (before := self.labels(fingerprint)):
            self._keep(fingerprint, labels)
            self._undoing.setdefault(fingerprint, []).append(
                partial(self._keep, fingerprint, before)
            )
            self.changed.emit()

    def _keep(self, fingerprint: str, labels: dict[int, int]) -> None:
        self._notes.keep_edits(Edits(fingerprint, tuple(sorted(labels.items()))))
        self._labels[fingerprint] = labels
