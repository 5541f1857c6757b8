"""Everything that the views share."""

from pathlib import Path

from PySide6.QtCore import QObject, Signal

from digitpad.state.canvas import CanvasState
from digitpad.state.choices import TrainingChoices
from digitpad.state.device import Device
from digitpad.state.edits import RowEdits
from digitpad.state.estimates import Estimates
from digitpad.state.evaluation import Scoring
from digitpad.state.pages import Pages
from digitpad.state.preferences import Preferences
from digitpad.state.runs import Runs
from digitpad.state.samples import Samples
from digitpad.state.table import TrainingTable
from digitpad.state.training import Training
from digitpad.workers.processes import Worker, Workers
from digitpad.workers.slot import JobSlot
from digitpad_engine.api.request import Prepare
from digitpad_engine.api.scoring import Submit
from digitpad_engine.api.tables import OpenTable
from digitpad_engine.data.locating import files_behind
from digitpad_engine.runs.store import Store


class Session(QObject):
    example_opened = Signal(object, object)  # an example for the canvas, and its run or None
    canvas_wanted = Signal()
    table_wanted = Signal(object)  # a source, for the Data tab
    training_wanted = Signal(object)  # a source, to train on as soon as it is open

    def __init__(self, store: Store, workers: Workers) -> None:
        super().__init__()
        self.store, self.workers = store, workers
        files, trainer = workers.files, workers.trainer
        self.preferences = Preferences(store.home)
        self.runs = Runs(store, self.slot(files), self.slot(files))
        self.edits = RowEdits(store.notes, self.slot(files))
        self.table = TrainingTable(self.slot(files), self.preferences)
        self.device = Device(self.slot(trainer), self.preferences)
        self.choices = TrainingChoices(self.table, self.device, self.edits, self.preferences)
        self.estimates = Estimates(self.slot(trainer))
        self.training = Training(self.slot(trainer), self.runs)
        self.scoring = Scoring(self.slot(files), self.runs, self.device)
        predictor = workers.predictor
        self.canvas = CanvasState(
            self.slot(predictor), self.slot(predictor), self.runs, self.training, self.preferences
        )
        self.samples = Samples(store, self.slot(files), self.runs, self.canvas, self.preferences)
        self.samples.changed.connect(lambda changed: self.table.reload(changed.source))
        self.pages = Pages(*map(self.slot, (files, files, files, predictor)))
        for part in vars(self).values():
            if isinstance(part, QObject):  # so that their timers and connections end with this
                part.setParent(self)

    def slot(self, worker: Worker, doing: str = "") -> JobSlot:
        (slot := JobSlot(worker, self.store, doing)).setParent(self)
        return slot

    def inputs(self) -> list[Path]:
        """Return the user's files that the window is working from, which no output may replace."""
        sources = (self.table.source, self.table.test, self.scoring.source)
        found = [path for source in sources if source for path in files_behind(source.path)]
        found += [path for run in self.runs.all_selected for path in run.inputs()]
        pictures = (sheet.page.source for sheet in self.pages.sheets if sheet.page)
        return found + [source for source in pictures if isinstance(source, Path)]

    def refresh(self) -> None:
        """Catch up with what another window, or a command, has done in the store."""
        self.runs.refresh()
        self.samples.refresh()
        self.edits.changed.emit()

    def warm_up(self) -> None:
        self.slot(self.workers.files).start(Prepare((OpenTable, Submit)))
