"""The Train tab: its commands, and how its cards follow the training and the selection."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QFileDialog, QInputDialog, QWidget

from digitpad.results.card import ResultsCard
from digitpad.state.session import Session
from digitpad.state.table import load
from digitpad.text.wording import counted
from digitpad.train.choices import ChoicesForm
from digitpad.train.run_list import RunList
from digitpad.train.setup import SetupCard
from digitpad.train.unsaved import UnsavedRuns
from digitpad.widgets.dialogs import ask_for_table, confirm
from digitpad.widgets.job_bar import JobBar
from digitpad.widgets.notice import Notice
from digitpad.widgets.parts import (
    MARGIN,
    STRETCH,
    Card,
    Label,
    column,
    command,
    row,
    scrolling,
    tool_button,
)
from digitpad.widgets.theme import fix_width
from digitpad_engine.api.training import Refit
from digitpad_engine.data.source import Mnist, Source
from digitpad_engine.errors import DigitpadError
from digitpad_engine.runs.drafts import UnsavedRunError
from digitpad_engine.runs.run import Run

SIDE_WIDTH = 310


class TrainPage(QWidget):
    run_used = Signal(object)
    export_requested = Signal()
    model_requested = Signal()
    attention_needed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._named: set[str] = set()  # the problems with runs that the user has been told of
        self._wanted: Source | None = None  # the table to train on once it has loaded
        self.notice, self.choices, self.runs = Notice(), ChoicesForm(session), RunList(session)
        self.unsaved = UnsavedRuns(self.notice)
        self._make_commands()
        controls = (self.start, self.pause, self.stop)
        self.setup = SetupCard(session, self.choices, self.open_table, controls)
        self.results = ResultsCard(session, self.use, self.refit, self.combine, self.export)
        self._lay_out()

        self.runs.addActions([self.use, self.refit, self.combine, self.export, self.export_model])
        self.runs.addActions([self.rename, self.delete])
        self.runs.delete_pressed.connect(self.delete.trigger)
        for failed in (session.training.failed, session.table.failed, session.runs.emptying.failed):
            failed.connect(self._warn)
        session.runs.combining.failed.connect(self._warn)
        session.samples.unsaved.connect(self._warn)
        session.device.failed.connect(self._offer_to_find_devices)
        session.training_wanted.connect(self._train_on)
        session.table.loading.finished.connect(self._start_if_wanted)
        for changed in (
            session.training.state_changed,
            session.table.loading.busy_changed,
            session.runs.selection_changed,
            session.runs.combining.busy_changed,
        ):
            changed.connect(self._enable_commands)
        session.table.changed.connect(self.notice.hide)
        session.runs.changed.connect(self._name_damaged_runs)
        session.runs.emptying.reported.connect(lambda: self.notice.inform("The trash is empty."))
        self._enable_commands()
        self._name_damaged_runs()

    @property
    def run(self) -> Run | None:
        return self._session.runs.selected

    def open(self, path: Path) -> None:
        self._session.table.open(path)
        self.attention_needed.emit()

    def restore(self, deleted: Run) -> None:
        with self._reporting():
            self._session.runs.restore(deleted)
            self.attention_needed.emit()

    def _make_commands(self) -> None:
        self.open_table = command(
            self, "&Open Training Data…", self._browse, QKeySequence.StandardKey.Open
        )
        self.open_folder = command(self, "Open Training &Folder…", self._browse_folders)
        self.use_mnist = command(self, "Use the Built-in &MNIST", self._session.table.use_mnist)
        self.export = command(
            self, "&Export Kaggle Submission…", self.export_requested.emit, "Ctrl+E"
        )
        self.start = command(self, "&Start Training", self._start, "Ctrl+T")
        self.pause = command(
            self, "&Pause or Resume", self._session.training.toggle_pause, "Ctrl+P"
        )
        self.stop = command(self, "S&top and Keep the Model", self._session.training.stop, "Ctrl+.")
        self.use = command(
            self, "&Use on the Draw Tab", lambda: self.run_used.emit(self.run), "Ctrl+U"
        )
        self.refit = command(self, "Re&fit on All Rows", self._refit)
        self.combine = command(self, "&Combine the Selected Runs", self._session.runs.combine)
        self.export_model = command(self, "Export &Model…", self.model_requested.emit)
        self.add = command(self, "&Add from a Folder…", self._add)
        self.rename = command(self, "&Rename…", self._rename, "F2", "pen")
        self.delete = command(self, "&Delete", self._delete, icon="bin")
        self.empty_trash = command(self, "&Empty Trash…", self._empty_trash)

    def _lay_out(self) -> None:
        tools = (tool_button(action, False, "flat") for action in (self.rename, self.delete))
        heading = row(Label("Runs", "heading"), STRETCH, *tools, gap=2)
        listed = Card(column(heading, (self.runs, 1), JobBar(self._session.runs.combining), gap=4))
        side = scrolling(column(self.setup, (listed, 1), gap=MARGIN))
        fix_width(side, SIDE_WIDTH)
        main = column(self.unsaved, self.notice, (self.results, 1), gap=MARGIN)
        self.setLayout(row(side, (main, 1), gap=MARGIN, margin=MARGIN))

    def _browse(self) -> None:
        folder = next((str(path.parent) for path in self._session.preferences.recent), "")
        if path := ask_for_table(self, "Open training data", folder):
            self.open(path)

    def _browse_folders(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, "Open the folder with train.csv"):
            self.open(Path(folder))

    def _add(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, "Choose a run's folder"):
            with self._reporting():
                self._session.runs.add(Path(folder))
                self.attention_needed.emit()

    def _start(self) -> None:
        self.notice.hide()
        with self._reporting():
            self._session.training.start(self._session.choices.request())

    def _train_on(self, source: Source) -> None:
        table, self._wanted = self._session.table, source
        if isinstance(source, Mnist) and source.role == "train":
            table.use_mnist()
        elif source != table.source:
            load(table.loading, source)
        self.attention_needed.emit()
        if not table.loading.busy:
            self._start_if_wanted()

    def _start_if_wanted(self) -> None:
        wanted, self._wanted = self._wanted, None
        if wanted == self._session.table.source:
            self._start()

    def _refit(self) -> None:
        if self.run:
            self.notice.hide()
            self._session.training.start(Refit(self.run, self._session.device.choice))

    def _rename(self) -> None:
        if run := self.run:
            name, accepted = QInputDialog.getText(
                self, "Rename the run", "Name", text=run.record.name
            )
            if accepted:
                with self._reporting():
                    self._session.runs.rename(run, name)

    def _delete(self) -> None:
        if run := self.run:
            with self._reporting():
                deleted = self._session.runs.delete(run)
                undo = ("Undo", lambda: self.restore(deleted))
                self.notice.inform(f"Deleted {run.record.name}.", undo)

    def _empty_trash(self) -> None:
        runs = counted(len(self._session.runs.deleted()), "deleted run")
        question = (
            f"Remove {runs} for good, with Digitpad's copies of the tables that no run needs? "
            "Your own files are not touched."
        )
        confirm(self, "Empty Trash", question, self._session.runs.empty_trash)

    def _name_damaged_runs(self) -> None:
        problems = self._session.runs.listing.problems
        if new := [each for each in problems if each not in self._named]:
            more = ["`digitpad runs` names the others."] * (len(new) > 3)
            self.notice.warn("\n".join(new[:3] + more))
        self._named = set(problems)

    def _enable_commands(self) -> None:
        run, runs = self.run, self._session.runs
        self.start.setEnabled(not self._session.table.loading.busy)
        self.combine.setEnabled(len(runs.all_selected) > 1 and not runs.combining.busy)
        for action in (self.pause, self.stop):
            action.setEnabled(self._session.training.state in ("running", "paused"))
        self.use.setEnabled(run is not None)
        self.refit.setEnabled(bool(run and run.record.plan and run.record.plan.settings.validation))
        for action in (self.rename, self.delete):
            action.setEnabled(run is not None and not run.builtin)

    def _offer_to_find_devices(self, error: DigitpadError) -> None:
        again = ("Try again", self._session.device.find)
        self.notice.warn(f"The search for a GPU failed. {error}", again)

    def _warn(self, error: DigitpadError) -> None:
        if isinstance(error, UnsavedRunError):
            self.unsaved.add(error)
        else:
            self.notice.warn(error)
        self.attention_needed.emit()

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except DigitpadError as error:
            self._warn(error)
