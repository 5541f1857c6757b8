"""The store's runs, and which of them is selected."""

from pathlib import Path

from PySide6.QtCore import QObject, Signal

from digitpad.workers.slot import JobSlot
from digitpad_engine.api.deriving import Combine
from digitpad_engine.api.tables import EmptyTrash
from digitpad_engine.runs.run import Run
from digitpad_engine.runs.store import Store

LIVE = "live"  # selects the run in training; the others go by their ids


class Runs(QObject):
    changed = Signal()
    selection_changed = Signal()  # also when the selected run itself has changed

    def __init__(self, store: Store, emptying: JobSlot, combining: JobSlot) -> None:
        super().__init__()
        self._store, self.emptying = store, emptying
        self.listing = store.listing()
        self.key = self._newest()
        self.also: list[str] = []  # the other runs that are selected
        self.combining, combining.doing = combining, "Combining"
        combining.reported.connect(lambda run: self.refresh(run.id))

    @property
    def all(self) -> list[Run]:
        return self.listing.runs

    @property
    def selected(self) -> Run | None:
        return self.find(self.key)

    @property
    def all_selected(self) -> list[Run]:
        return [run for key in (self.key, *self.also) if (run := self.find(key))]

    def find(self, key: str | None) -> Run | None:
        return next((run for run in self.all if run.id == key), None)

    def select(self, key: str | None, *also: str) -> None:
        if (key, list(also)) != (self.key, self.also):
            self.key, self.also = key, list(also)
            self.selection_changed.emit()

    def refresh(self, select: str | None = None) -> None:
        before = (self.key, self.selected)
        listing, self.listing = self.listing, self._store.listing()
        if select:
            self.key, self.also = select, []
        if self.key not in (None, LIVE) and not self.selected:
            self.key = self._newest()
        if listing != self.listing:
            self.changed.emit()
        if before != (self.key, self.selected):
            self.selection_changed.emit()

    def select_newest(self) -> None:
        self.select(self._newest())

    def rename(self, run: Run, name: str) -> None:
        run.renamed(name)
        self.refresh()

    def delete(self, run: Run) -> Run:
        deleted = self._store.delete(run)
        self.refresh()
        return deleted

    def restore(self, deleted: Run) -> None:
        self.refresh(self._store.restore(deleted).id)

    def add(self, folder: Path) -> None:
        self.refresh(self._store.add_copy(self._store.open(folder)).id)

    def combine(self) -> None:
        self.combining.start(Combine(tuple(self.all_selected)))

    def deleted(self) -> list[Run]:
        return self._store.deleted()

    def empty_trash(self) -> None:
        self.emptying.start(EmptyTrash())

    def _newest(self) -> str | None:
        return next((run.id for run in self.all), None)
