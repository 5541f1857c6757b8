"""The Train tab: its commands, and how its cards follow the training and the selection."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QFileDialog, QInputDialog, QWidget

from digitpad.results.card import ResultsCard
from digitpad.state.session import Session
from digitpad.state.training import Training
from digitpad.train.choices import Choices
from digitpad.train.run_list import LIVE, RunList
from digitpad.train.setup import SetupCard
from digitpad.train.unsaved import UnsavedRuns
from digitpad.widgets.dialogs import ask_for_table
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
from engine.errors import DigitpadError
from engine.runs.drafts import UnsavedRunError
from engine.runs.run import Run

SIDE_WIDTH = 340


class TrainPage(QWidget):
    run_used = Signal(object)
    export_requested = Signal()
    attention_needed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._named: set[str] = set()  # the problems with runs that the user has been told of
        self.training = Training(session)
        self.notice, self.choices, self.runs = Notice(), Choices(session), RunList()
        self.unsaved = UnsavedRuns(self.notice)
        self._make_commands()
        controls = (self.start, self.pause, self.stop)
        self.setup = SetupCard(session, self.training, self.choices, self.open_table, controls)
        self.results = ResultsCard(session, self.start, self.use, self.refit, self.export)
        self._lay_out()

        self.runs.addActions([self.use, self.refit, self.export, self.rename, self.delete])
        self.runs.itemSelectionChanged.connect(self._show_selected)
        self.training.state_changed.connect(self._follow_training)
        self.training.began.connect(lambda: self._list_runs(select=LIVE))
        self.training.began.connect(self.runs.setFocus)  # a text field would swallow Ctrl+E
        self.training.curve_grew.connect(self._show_live)
        # The selection then passes from the live entry to the newest run.
        self.training.saved.connect(session.refresh_runs)
        self.training.failed.connect(self._warn)
        session.loader.failed.connect(self._warn)
        session.loader.busy_changed.connect(self._enable_commands)
        session.table_changed.connect(self.notice.hide)
        session.runs_changed.connect(self._list_runs)
        session.runs_changed.connect(self._name_damaged_runs)
        self._list_runs(select=next((run.id for run in session.runs if not run.builtin), None))
        self._name_damaged_runs()

    @property
    def run(self) -> Run | None:
        """The selected run, if it has been saved."""
        key = self.runs.key
        return next((run for run in self._session.runs if run.id == key), None)

    def restore(self, deleted: Run) -> None:
        with self._reporting():
            self._select(self._session.store.restore(deleted))

    def _make_commands(self) -> None:
        self.open_table = command(
            self, "&Open Training Data…", self._browse, QKeySequence.StandardKey.Open
        )
        self.open_folder = command(self, "Open Training &Folder…", self._browse_folders)
        self.use_mnist = command(
            self, "Use the Built-in &MNIST", lambda: self._session.open_table(None)
        )
        self.export = command(
            self, "&Export Kaggle Submission…", self.export_requested.emit, "Ctrl+E"
        )
        self.start = command(self, "&Start Training", self._start, "Ctrl+T")
        self.pause = command(self, "&Pause or Resume", self.training.toggle_pause, "Ctrl+P")
        self.stop = command(self, "S&top and Keep the Model", self.training.stop, "Ctrl+.")
        self.use = command(
            self, "&Use on the Draw Tab", lambda: self.run_used.emit(self.run), "Ctrl+U"
        )
        self.refit = command(self, "Re&fit on All Rows", self._refit)
        self.add = command(self, "&Add from a Folder…", self._add)
        self.rename = command(self, "&Rename…", self._rename, "F2", "pen")
        self.delete = command(self, "&Delete", self._delete, "Del", "bin")
        self.delete.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)

    def _lay_out(self) -> None:
        tools = (tool_button(action, False, "flat") for action in (self.rename, self.delete))
        heading = row(Label("Runs", "heading"), STRETCH, *tools, gap=2)
        listed = Card(column(heading, (self.runs, 1), gap=4))
        side = scrolling(column(self.setup, (listed, 1), gap=MARGIN))
        side.setFixedWidth(SIDE_WIDTH)
        main = column(self.unsaved, self.notice, (self.results, 1), gap=MARGIN)
        self.setLayout(row(side, (main, 1), gap=MARGIN, margin=MARGIN))

    def _browse(self) -> None:
        folder = next((str(path.parent) for path in self._session.preferences.recent), "")
        if path := ask_for_table(self, "Open training data", folder):
            self._session.open_table(path)

    def _browse_folders(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, "Open the folder with train.csv"):
            self._session.open_table(Path(folder))

    def _add(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, "Choose a run's folder"):
            with self._reporting():
                self._select(self._session.store.add_copy(Run.open(Path(folder))))

    def _select(self, run: Run) -> None:
        self._session.refresh_runs()
        self._list_runs(select=run.id)
        self.attention_needed.emit()

    def _start(self) -> None:
        self.notice.hide()
        with self._reporting():
            self.training.start(self.choices.request())

    def _refit(self) -> None:
        if self.run:
            self.notice.hide()
            self.training.refit(self.run, self.choices.device)

    def _rename(self) -> None:
        if run := self.run:
            name, accepted = QInputDialog.getText(
                self, "Rename the run", "Name", text=run.record.name
            )
            if accepted:
                with self._reporting():
                    run.renamed(name)
                    self._session.refresh_runs()

    def _delete(self) -> None:
        if run := self.run:
            with self._reporting():
                deleted = self._session.store.delete(run)
                self._session.refresh_runs()
                undo = ("Undo", lambda: self.restore(deleted))
                self.notice.inform(f"Deleted {run.record.name}.", undo)

    def _list_runs(self, select: str | None = None) -> None:
        runs, live = self._session.runs, self.training.live
        keys = [LIVE] * bool(live) + [run.id for run in runs if not run.builtin]
        wanted = select or self.runs.key
        if wanted and wanted not in keys + [run.id for run in runs]:
            wanted = next(iter(keys), None)
        self.runs.show_runs(runs, live, wanted)
        self._show_selected()

    def _name_damaged_runs(self) -> None:
        problems = self._session.listing.problems
        if new := [each for each in problems if each not in self._named]:
            more = ["`digitpad runs` names the others."] * (len(new) > 3)
            self.notice.warn("\n".join(new[:3] + more))
        self._named = set(problems)

    def _show_selected(self) -> None:
        self._enable_commands()
        if self.runs.key == LIVE:
            self._show_live()
            return
        try:
            self.results.show_run(self.run) if self.run else self.results.show_nothing()
        except DigitpadError as error:
            self.results.show_nothing()
            self.notice.warn(error)

    def _show_live(self) -> None:
        if self.runs.key == LIVE and self.training.live:
            self.results.show_live(self.training.live, self.training.history)

    def _follow_training(self) -> None:
        if not self.training.active and any(entry.key == LIVE for entry in self.runs.entries):
            self._session.refresh_runs()  # it failed, and may have left its last epoch
            self._list_runs()
        self._enable_commands()

    def _enable_commands(self) -> None:
        run, idle = self.run, not self.training.active
        self.start.setEnabled(idle and not self._session.loader.busy)
        for action in (self.pause, self.stop):
            action.setEnabled(self.training.state in ("running", "paused"))
        self.use.setEnabled(run is not None)
        self.refit.setEnabled(idle and run is not None and run.record.settings.validation > 0)
        for action in (self.rename, self.delete):
            action.setEnabled(run is not None and not run.builtin)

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
