"""What the views share: the runs, the open table, the workers and the preferences."""

from pathlib import Path

from PySide6.QtCore import QObject, Signal

from digitpad.state.loading import Loader
from digitpad.state.preferences import Preferences
from digitpad.workers.processes import Workers
from engine.data.reading import MNIST
from engine.errors import DigitpadError
from engine.jobs.tables import OpenedTable
from engine.plans.settings import DeviceChoice
from engine.runs.run import Run
from engine.runs.store import Store


class Session(QObject):
    runs_changed = Signal()
    table_changed = Signal()
    example_opened = Signal(object, object)  # an example for the canvas, and its run or None

    def __init__(self, store: Store, workers: Workers) -> None:
        super().__init__()
        self.store, self.workers = store, workers
        self.preferences = Preferences(store.home)
        self.listing = store.listing()
        self.opened: OpenedTable | None = None  # the training table; None for the built-in MNIST
        self.device: DeviceChoice = "auto"  # as chosen on the Train tab
        self.loader = Loader(workers.files)
        self.loader.reported.connect(self._accept)

    @property
    def runs(self) -> list[Run]:
        return self.listing.runs

    @property
    def rows(self) -> int:
        return (self.opened.table.summary if self.opened else MNIST).rows

    def refresh_runs(self) -> None:
        if (listing := self.store.listing()) != self.listing:
            self.listing = listing
            self.runs_changed.emit()

    def open_table(self, path: Path | None) -> None:
        """Open a file, or MNIST for None. Until a file has loaded, the old table stays open."""
        if path:
            self.loader.load(path.absolute(), "train")
        else:
            self.loader.cancel()
            self.opened = None
            self.table_changed.emit()

    def _accept(self, opened: OpenedTable) -> None:
        try:
            opened.table.summary.require_labels("training")
        except DigitpadError as error:
            self.loader.failed.emit(error)
            return
        self.opened = opened
        if opened.table.path:
            self.preferences.remember(opened.table.path)
        self.table_changed.emit()
