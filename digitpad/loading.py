"""Reads one table at a time for a view, with progress and Cancel."""

from pathlib import Path

from PySide6.QtCore import QObject, Signal

from digitpad.workers import Task, Worker
from engine.data.sources import Role
from engine.jobs import tables


class Loader(QObject):
    began = Signal()
    changed = Signal()
    loaded = Signal(object)
    failed = Signal(object)

    def __init__(self, worker: Worker) -> None:
        super().__init__()
        self._worker = worker
        self._task: Task | None = None
        self.name = ""
        self.fraction = 0.0

    @property
    def busy(self) -> bool:
        return self._task is not None

    def load(self, path: Path | None, role: Role) -> None:
        self.cancel()
        self.name, self.fraction = path.name if path else "MNIST", 0.0
        self._task = self._worker.submit(tables.open_table, path, role, controlled=True)
        self._task.reported.connect(self._receive)
        self._task.failed.connect(self.failed)
        self._task.finished.connect(self._finish)
        self.began.emit()
        self.changed.emit()

    def cancel(self) -> None:
        if self._task:
            self._task.abandon()
            self._finish()

    def _receive(self, event: float | tables.OpenedTable) -> None:
        if isinstance(event, tables.OpenedTable):
            self.loaded.emit(event)
        else:
            self.fraction = event
            self.changed.emit()

    def _finish(self) -> None:
        self._task = None
        self.changed.emit()
