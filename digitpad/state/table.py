"""The table that training uses, and the test table that goes with it."""

from pathlib import Path

from PySide6.QtCore import QObject, Signal

from digitpad.state.preferences import Preferences
from digitpad.workers.slot import JobSlot
from digitpad_engine.api.tables import OpenedTable, OpenTable
from digitpad_engine.data.reading import MNIST
from digitpad_engine.data.source import Mnist, Source, TableFile
from digitpad_engine.data.table import DigitTable, TableSummary
from digitpad_engine.errors import DigitpadError

BUILT_IN = "built-in"


def load(slot: JobSlot, source: Source) -> None:
    slot.doing = f"Reading {source.name}"
    slot.start(OpenTable(source))


class TrainingTable(QObject):
    """Until a file has loaded, the table before it stays open."""

    changed = Signal()
    failed = Signal(object)

    def __init__(self, loading: JobSlot, preferences: Preferences) -> None:
        super().__init__()
        self.loading, self._preferences = loading, preferences
        self.opened: OpenedTable | None = None  # the built-in MNIST is read only when it is needed
        self.test: TableFile | None = None
        loading.reported.connect(self._accept)
        loading.failed.connect(self.failed)

    @property
    def source(self) -> Source:
        return self.opened.source if self.opened else Mnist()

    @property
    def data(self) -> Source | DigitTable:
        return self.opened.table if self.opened else Mnist()

    @property
    def summary(self) -> TableSummary:
        return self.opened.table.summary if self.opened else MNIST

    def reopen(self) -> None:
        """Go on with the tables of the last time."""
        recent = self._preferences.recent
        if self._preferences.get("table/training") == BUILT_IN or not recent:
            self._settle(None)
        else:
            load(self.loading, TableFile(recent[0]))

    def open(self, path: Path) -> None:
        load(self.loading, TableFile(path.absolute()))

    def adopt(self, opened: OpenedTable) -> None:
        """Train on a labelled table that was read elsewhere."""
        self.loading.cancel()
        self._accept(opened)

    def reload(self, source: Source) -> None:
        if source == self.source:
            load(self.loading, source)

    def use_mnist(self) -> None:
        self.loading.cancel()
        self._settle(None)

    def choose_test(self, path: Path) -> None:
        self.test = TableFile(path, "test")
        self._preferences.set("table/test", str(path))
        self.changed.emit()

    def _accept(self, opened: OpenedTable) -> None:
        try:
            opened.table.summary.require_labels("training")
        except DigitpadError as error:
            self.failed.emit(error)
        else:
            self._preferences.remember(opened.source.path)
            self._settle(opened)

    def _settle(self, opened: OpenedTable | None) -> None:
        preferences, name = self._preferences, str(opened.source.path) if opened else BUILT_IN
        if preferences.get("table/training") != name:
            preferences.set("table/training", name)
            preferences.set("table/test", "")
        self.opened, self.test = opened, opened.test if opened else None
        if chosen := preferences.get("table/test"):
            self.test = TableFile(Path(chosen), "test")
        self.changed.emit()
