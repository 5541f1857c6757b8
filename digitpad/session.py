"""What the views share: the runs, the open table and the workers."""

from pathlib import Path

from PySide6.QtCore import QObject, Signal

from digitpad.workers import Task, Workers
from engine.jobs import tables
from engine.jobs.tables import OpenedTable
from engine.runs.run import Run
from engine.runs.store import Store

MNIST_ROWS = 60_000


class Session(QObject):
    runs_changed = Signal()
    table_changed = Signal()
    loading_changed = Signal()
    loading_failed = Signal(object)

    def __init__(self, store: Store, workers: Workers) -> None:
        super().__init__()
        self.store, self.workers = store, workers
        self.listing = store.listing()
        self.table: OpenedTable | None = None  # None for the built-in MNIST
        self.loading: Path | None = None
        self._load: Task | None = None

    @property
    def runs(self) -> list[Run]:
        return self.listing.runs

    @property
    def rows(self) -> int:
        return self.table.stash.summary.rows if self.table else MNIST_ROWS

    def refresh_runs(self) -> None:
        if (listing := self.store.listing()) != self.listing:
            self.listing = listing
            self.runs_changed.emit()

    def open_table(self, path: Path | None) -> None:
        """Open a file, or MNIST for None. Until a file has loaded, the old table stays open."""
        if self._load:
            self._load.blockSignals(True)  # only the latest choice counts
        if path is None:
            self._set_loading(None, None)
            self._set_table(None)
            return
        path = path.absolute()
        task = self.workers.files.submit(tables.open_for_training, path, self.workers.scratch)
        task.reported.connect(self._set_table)
        task.failed.connect(self.loading_failed)
        task.finished.connect(lambda: self._set_loading(None, None))
        self._set_loading(path, task)

    def _set_loading(self, path: Path | None, task: Task | None) -> None:
        self.loading, self._load = path, task
        self.loading_changed.emit()

    def _set_table(self, table: OpenedTable | None) -> None:
        self.table = table
        self.table_changed.emit()
