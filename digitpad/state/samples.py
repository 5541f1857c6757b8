"""The collection that samples go into, and teaching a run with it."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from PySide6.QtCore import QObject, Signal

from digitpad.state.canvas import CanvasState
from digitpad.state.preferences import Preferences
from digitpad.state.runs import Runs
from digitpad.workers.slot import JobSlot
from digitpad_engine.api.deriving import Teach
from digitpad_engine.data.edits import DROPPED
from digitpad_engine.data.source import Source
from digitpad_engine.errors import DigitpadError
from digitpad_engine.ink.samples import Sample
from digitpad_engine.runs.collections import Collection
from digitpad_engine.runs.drafts import UnsavedRunError
from digitpad_engine.runs.run import Run
from digitpad_engine.runs.store import Store

USUAL = "My handwriting"


class Samples(QObject):
    changed = Signal(object)  # with the collection
    taught = Signal(object)
    failed = Signal(object)
    unsaved = Signal(object)  # with the error that holds the taught run

    def __init__(
        self,
        store: Store,
        teaching: JobSlot,
        runs: Runs,
        canvas: CanvasState,
        preferences: Preferences,
    ) -> None:
        super().__init__()
        self._store, self._runs, self._canvas, self._preferences = store, runs, canvas, preferences
        self.teaching, teaching.doing, self._side = teaching, "Teaching", 0
        self._undoing: dict[Collection, list[Callable[[], object]]] = {}
        self.collection = Collection.named(store.home, USUAL)
        with suppress(DigitpadError):
            self.collection = Collection.named(store.home, preferences.get("draw/collection"))
        self._versions = {collection: collection.version() for collection in self.collections()}
        self.changed.connect(self._note_version)
        teaching.reported.connect(self._accept)
        teaching.failed.connect(self._fail)

    def collections(self) -> list[Collection]:
        return list(dict.fromkeys([*self._store.collections(), self.collection]))

    def collection_of(self, source: Source | None) -> Collection | None:
        return next((each for each in self.collections() if each.source == source), None)

    def choose(self, name: str) -> None:
        self.collection = Collection.named(self._store.home, name)
        self._preferences.set("draw/collection", self.collection.name)
        self.changed.emit(self.collection)

    def keep(self, samples: list[Sample]) -> int:
        """Return how many were new."""
        lines = self.collection.add(samples)
        self._note(self.collection, partial(self.collection.remove, lines))
        return len(lines)

    def edit(self, collection: Collection, row: int, label: int) -> None:
        if collection in self.refresh():  # the row that was in view may have moved
            raise DigitpadError(f"{collection.name} was changed elsewhere. Choose the row again.")
        before, after = collection.relabel(row, None if label == DROPPED else label)
        self._note(collection, partial(collection.restore, row, before, after))

    def refresh(self) -> list[Collection]:
        """Announce the collections that were changed elsewhere, and return them."""
        versions = {collection: collection.version() for collection in self.collections()}
        stale = [key for key, version in versions.items() if self._versions.get(key) != version]
        for collection in stale:
            self.changed.emit(collection)
        return stale

    def can_undo(self, collection: Collection) -> bool:
        return bool(self._undoing.get(collection))

    def undo(self, collection: Collection) -> None:
        if self.can_undo(collection):
            self._undoing[collection][-1]()
            self._undoing[collection].pop()
            self.changed.emit(collection)

    def teach(self, side: int, source: Source | None) -> None:
        """Teach the run on one side of the canvas some samples or, with None, the styles."""
        self._side = side
        self.teaching.start(Teach(self._canvas.chosen[side], source, styles=source is None))

    def _note(self, collection: Collection, undo: Callable[[], object]) -> None:
        self._undoing.setdefault(collection, []).append(undo)
        self.changed.emit(collection)

    def _note_version(self, collection: Collection) -> None:
        self._versions[collection] = collection.version()

    def _accept(self, run: Run) -> None:
        self._runs.refresh()
        self._canvas.choose(self._side, run.id)
        self.taught.emit(run)

    def _fail(self, error: DigitpadError) -> None:
        (self.unsaved if isinstance(error, UnsavedRunError) else self.failed).emit(error)
