"""Rows that the user has relabelled or dropped, in any table. They are saved as they are made."""

from pathlib import Path

from PySide6.QtCore import QObject, Signal

from digitpad.workers.slot import JobSlot
from digitpad_engine.api.tables import SaveTable
from digitpad_engine.data.edits import Edits
from digitpad_engine.data.source import Source
from digitpad_engine.runs.notes import Notes
from digitpad_engine.runs.run import Run

type Labels = dict[int, int | None]  # by row; None stands for the row's own label


class RowEdits(QObject):
    """The store holds the only copy, as another window may be editing the same table."""

    changed = Signal()

    def __init__(self, notes: Notes, saving: JobSlot) -> None:
        super().__init__()
        self._notes, self.saving, saving.doing = notes, saving, "Saving"
        self._steps: dict[str, list[tuple[Labels, Labels]]] = {}  # before and after, by fingerprint

    def labels(self, fingerprint: str) -> dict[int, int]:
        return dict(self.of(fingerprint).changes)

    def of(self, fingerprint: str) -> Edits:
        return self._notes.edits(fingerprint)

    def can_undo(self, fingerprint: str) -> bool:
        return bool(self._steps.get(fingerprint))

    def edit(self, fingerprint: str, row: int, label: int | None) -> None:
        """None gives the row its own label back."""
        self._step(fingerprint, {row: label})

    def discard(self, fingerprint: str) -> None:
        self._step(fingerprint, dict.fromkeys(self.labels(fingerprint)))

    def undo(self, fingerprint: str) -> None:
        """Take the last step back, except in rows that another window has edited since."""
        if not self.can_undo(fingerprint):
            return
        before, after = self._steps[fingerprint][-1]
        with self._notes.editing(fingerprint) as labels:
            _apply(labels, {row: before[row] for row in after if labels.get(row) == after[row]})
        self._steps[fingerprint].pop()
        self.changed.emit()

    def save(self, fingerprint: str, source: Source | Run, path: Path) -> None:
        changes = self.of(fingerprint).changes
        self.saving.start(SaveTable(source, path, changes, fingerprint, overwrite=True))

    def _step(self, fingerprint: str, after: Labels) -> None:
        with self._notes.editing(fingerprint) as labels:
            before = {row: labels.get(row) for row in after}
            _apply(labels, after)
        if before != after:
            self._steps.setdefault(fingerprint, []).append((before, after))
        self.changed.emit()


def _apply(labels: dict[int, int], changes: Labels) -> None:
    for row, label in changes.items():
        if label is None:
            labels.pop(row, None)
        else:
            labels[row] = label
