"""The main window: its tabs, and what passes between them."""

from functools import cached_property
from pathlib import Path
from typing import override

from PySide6.QtCore import QEvent, QSize
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication
from PySide6.QtWidgets import QMainWindow, QMessageBox, QTabWidget

from digitpad.data.page import DataPage
from digitpad.draw.page import DrawPage
from digitpad.export.dialog import ExportDialog
from digitpad.export.log import LogDialog
from digitpad.export.model import ModelDialog
from digitpad.reading.page import ReadPage
from digitpad.shell import looks
from digitpad.shell.menus import Menus
from digitpad.shell.pasting import paths_in, pictures_in
from digitpad.state.runs import LIVE
from digitpad.state.session import Session
from digitpad.train.page import TrainPage
from digitpad.widgets import theme
from digitpad.widgets.dialogs import message_box
from digitpad.widgets.lazy import Lazy
from digitpad_engine.analysis.examples import Example
from digitpad_engine.data.locating import digit_folders
from digitpad_engine.data.source import Source
from digitpad_engine.runs.run import Run

QUIT_QUESTIONS = (
    ("A model is still training.", "Save it so far and quit", "Keep training"),
    ("A trained model has not been saved.", "Quit and lose it", "Go back"),
    ("The submission is not written yet.", "Quit without it", "Wait"),
    ("Corrections on the Read tab have not been saved.", "Quit and lose them", "Go back"),
)


class Window(QMainWindow):
    def __init__(self, session: Session) -> None:
        looks.restore(session.preferences)
        super().__init__()
        self.session = session
        session.setParent(self)
        self._accepted: set[str] = set()  # the losses that the user has agreed to, in order to quit
        self.draw, self.train = DrawPage(session), TrainPage(session)
        self.read = ReadPage(session)
        self.data = Lazy(lambda: DataPage(session))
        self.export = ExportDialog(self, session)
        self.tabs = QTabWidget()
        self.tabs.setObjectName("pages")
        self.tabs.tabBar().setAccessibleName("Pages")
        for title, page in {
            "Draw": self.draw,
            "Read": self.read,
            "Train": self.train,
            "Data": self.data,
        }.items():
            self.tabs.addTab(page, title)
        self.setCentralWidget(self.tabs)
        self.menus = Menus(self, session, self.tabs, self.draw, self.read, self.train, self._paste)
        self.setWindowTitle("Digitpad")
        self.setWindowIcon(theme.icon("digitpad"))
        self.setAcceptDrops(True)
        if not self.restoreGeometry(session.preferences.geometry):
            self.resize(QSize(1280, 760).boundedTo(self.screen().availableSize() - QSize(0, 40)))
        self.draw.canvas.setFocus()

        session.canvas.ready.connect(session.device.find)
        session.pages.opening.connect(self._show_read)
        self.train.run_used.connect(self._draw_with)
        self.train.export_requested.connect(self._export)
        self.train.attention_needed.connect(self._show_train)
        self.train.start.triggered.connect(self._watch_training)
        self.train.refit.triggered.connect(self._watch_training)
        self.session.training.failed.connect(self._stay_open)  # so that the reason is seen
        self.session.training.state_changed.connect(self._quit_if_saved)
        self.train.model_requested.connect(lambda: self.model_export.present())
        self.export.log_wanted.connect(self.menus.submissions.trigger)
        self.menus.submissions.triggered.connect(lambda: self.log.present())
        session.canvas_wanted.connect(self._show_draw)
        session.table_wanted.connect(self._browse)
        self.export.training_wanted.connect(self._train_on)
        session.example_opened.connect(self._open_example)
        session.table.reopen()

    @cached_property
    def model_export(self) -> ModelDialog:
        return ModelDialog(self, self.session)

    @cached_property
    def log(self) -> LogDialog:
        return LogDialog(self, self.session.store.notes)

    @override
    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(bool(paths_in(event.mimeData())) or event.mimeData().hasImage())

    @override
    def dropEvent(self, event: QDropEvent) -> None:
        event.acceptProposedAction()
        paths = paths_in(event.mimeData())
        if not any(map(digit_folders, paths)) and (pictures := pictures_in(event.mimeData())):
            self.session.pages.open(pictures)
        elif paths:
            # Kaggle's files are often dropped together.
            path = min(paths, key=lambda path: "train" not in path.name.lower())
            if self.tabs.currentWidget() is self.data:
                self.data.view.open_file(path)
            else:
                self.train.open(path)

    @override
    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.ActivationChange and self.isActiveWindow():
            self.session.refresh()
        super().changeEvent(event)

    @override
    def closeEvent(self, event: QCloseEvent) -> None:
        # Closing a second time does not wait: the last finished epoch is kept in any case.
        at_stake = (
            self.session.training.active,
            self.train.unsaved.waiting,
            self.export.busy,
            self.session.pages.unsaved,
        )
        for is_at_stake, question in zip(at_stake, QUIT_QUESTIONS, strict=True):
            if is_at_stake and question[0] not in self._accepted:
                event.ignore()
                self._ask(*question)
                return
        self.session.preferences.geometry = self.saveGeometry()

    def _show_draw(self) -> None:
        self.tabs.setCurrentWidget(self.draw)
        self.draw.canvas.setFocus()

    def _show_read(self) -> None:
        self.tabs.setCurrentWidget(self.read)

    def _paste(self) -> None:
        self._show_read()
        if pictures := pictures_in(QGuiApplication.clipboard().mimeData()):
            self.session.pages.open(pictures)
        else:
            self.read.notice.inform("There is no picture on the clipboard.")

    def _show_train(self) -> None:
        self.tabs.setCurrentWidget(self.train)

    def _watch_training(self) -> None:
        if self.tabs.currentWidget() is not self.draw or LIVE not in self.session.canvas.keys:
            self._show_train()

    def _browse(self, source: Source) -> None:
        self.data.view.browse_rows(source)
        self.tabs.setCurrentWidget(self.data)

    def _draw_with(self, run: Run) -> None:
        self.session.canvas.use(run)
        self._show_draw()

    def _open_example(self, example: Example, run: Run | None) -> None:
        self.export.reject()
        if run:
            self.session.canvas.use(run)
        self._show_draw()
        self.session.canvas.open_example(example)

    def _export(self) -> None:
        self.export.present(self.train.run)

    def _train_on(self, table: Path | None) -> None:
        self._show_train()
        if table:
            self.train.open(table)
        else:
            self.train.open_table.trigger()

    def _ask(self, problem: str, leaving: str, staying: str) -> None:
        question = message_box(self, "Quit Digitpad?", problem)
        role = QMessageBox.ButtonRole
        leave = question.addButton(leaving, role.AcceptRole)
        question.setEscapeButton(stay := question.addButton(staying, role.RejectRole))
        question.setDefaultButton(stay)
        leave.clicked.connect(lambda: self._stop_and_quit(problem))
        stay.clicked.connect(self._stay_open)
        question.open()

    def _stop_and_quit(self, problem: str) -> None:
        self._accepted.add(problem)
        self.session.training.clear_queue()
        self.session.training.stop()
        self._quit_if_saved()

    def _quit_if_saved(self) -> None:
        if self._accepted and not self.session.training.active:
            self.close()

    def _stay_open(self) -> None:
        self._accepted.clear()
