"""Chooses the rows that the selected run is scored on, and gets their evaluation."""

from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox

from digitpad.state.session import Session
from digitpad.widgets.dialogs import ask_for_table
from digitpad.workers.slot import Errand
from engine.jobs import scoring
from engine.jobs.scoring import Evaluation
from engine.runs.run import Run

VALIDATION, MNIST_TEST, ANOTHER, FILE = range(4)


class ScoredOn(QComboBox):
    waiting = Signal(float)  # with the share done
    evaluated = Signal(object)
    failed = Signal(object)

    _run: Run
    _validation: Evaluation

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._errand = session, Errand(session.workers.files)
        self._shown: Path | None = None
        self._file: Path | None = None
        self._place = VALIDATION
        self.setAccessibleName("Rows to score on")
        self.setProperty("kind", "low")
        self.setFixedWidth(200)
        self.addItems(["On validation rows", "On MNIST's test set", "On another table…"])
        self.activated.connect(self.choose)
        self._errand.progressed.connect(self.waiting)
        self._errand.reported.connect(self.evaluated)
        self._errand.failed.connect(self.failed)

    @property
    def table(self) -> Path | None:
        return self._file if self._place == FILE else None

    @property
    def on_validation(self) -> bool:
        return self._place == VALIDATION

    def show_run(self, run: Run) -> None:
        """Keep the rows chosen for as long as it is the same run, whatever its name."""
        if self._shown == run.folder:
            self._run = run
            return
        self._run, self._validation = run, Evaluation.of(run.validation())
        self.choose(VALIDATION)

    def forget(self) -> None:
        self._shown = None
        self._errand.cancel()

    def choose(self, place: int) -> None:
        if place == ANOTHER:
            self.setCurrentIndex(self._place)
            if not (path := ask_for_table(self, "Score on a labelled table")):
                return
            self._file, place = path, FILE
            self.removeItem(FILE)
            self.addItem(f"On {path.name}")
        self.forget()
        self._place, self._shown = place, self._run.folder
        self.setCurrentIndex(place)
        if self.on_validation:
            self.evaluated.emit(self._validation)
        else:
            self._errand.start(scoring.evaluate, self._run, self.table, self._session.device)
