"""The main window: tabs and menus, and what passes between the tabs."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import Literal

from PySide6.QtCore import QEvent, QMimeData, QSize, Qt
from PySide6.QtGui import QAction, QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow, QMenu, QMessageBox, QTabWidget

from digitpad.draw.page import DrawPage
from digitpad.export import ExportDialog
from digitpad.session import Session
from digitpad.train.page import TrainPage
from digitpad.widgets import theme
from digitpad.widgets.parts import command
from engine.arrays import Images
from engine.runs.run import Run


class Window(QMainWindow):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self._closing: Literal["no", "when saved", "now"] = "no"
        self.draw, self.train = DrawPage(session), TrainPage(session)
        self.export = ExportDialog(self, session)
        self.tabs = QTabWidget()
        self.tabs.setObjectName("pages")
        self.tabs.addTab(self.draw, "Draw")
        self.tabs.addTab(self.train, "Train")
        self.setCentralWidget(self.tabs)
        self._make_menus()
        self.setWindowTitle("Digitpad")
        self.setWindowIcon(theme.icon("digitpad"))
        self.setAcceptDrops(True)
        self.resize(QSize(1280, 760).boundedTo(self.screen().availableSize() - QSize(0, 40)))
        self.draw.canvas.setFocus()

        self.draw.ready.connect(self.train.choices.find_devices)
        self.train.run_used.connect(self._draw_with)
        self.train.results.mistakes.opened.connect(self._open_mistake)
        self.train.export_requested.connect(self._export)
        self.train.attention_needed.connect(self._show_train)
        self.train.training.began.connect(self._show_train)
        self.train.training.failed.connect(self._stay_open)
        self.train.training.state_changed.connect(self._close_if_saved)
        self.export.training_wanted.connect(self._train_on)
        self.tabs.currentChanged.connect(self._limit_shortcuts)
        session.loading_changed.connect(self._follow_loading)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(bool(_dropped(event.mimeData())))

    def dropEvent(self, event: QDropEvent) -> None:
        if paths := _dropped(event.mimeData()):
            # Kaggle's files are often dropped together.
            self.session.open_table(min(paths, key=lambda path: "train" not in path.name.lower()))
            event.acceptProposedAction()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.ActivationChange and self.isActiveWindow():
            self.session.refresh_runs()  # the command line may have added some
        super().changeEvent(event)

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.train.training.active and self._closing != "now":
            event.ignore()
            self._ask_about_training()
        else:
            self.session.workers.close()

    def _make_menus(self) -> None:
        draw, train = self.draw, self.train
        leave = command(self, "&Quit", self.close, "Ctrl+Q")
        self._menu("&File", [train.open_table, train.use_mnist], [train.export], [leave])
        self._draw_menu = self._menu(
            "&Edit",
            [draw.undo, draw.redo],
            [draw.pen, draw.eraser],
            [draw.clear, draw.random_digit],
        )
        self._menu("&Training", [train.start, train.pause, train.stop])
        runs = self._menu("&Run", [train.use, train.refit], [train.rename, train.delete])
        self.deleted = runs.addMenu("Re&store a Deleted Run")
        runs.aboutToShow.connect(self._list_deleted)
        pages = [
            command(
                self, f"&{name}", partial(self.tabs.setCurrentIndex, place), f"Ctrl+{place + 1}"
            )
            for place, name in enumerate(map(self.tabs.tabText, range(self.tabs.count())))
        ]
        self._menu("&View", pages)

    def _menu(self, title: str, *groups: Iterable[QAction]) -> QMenu:
        menu = self.menuBar().addMenu(title)
        for group in groups:
            if menu.actions():
                menu.addSeparator()
            menu.addActions(list(group))
        return menu

    def _list_deleted(self) -> None:
        self.deleted.clear()
        for run in self.session.store.deleted():
            title = f"{run.record.name} ({run.record.score})".replace("&", "&&")
            self.deleted.addAction(title, partial(self.train.restore, run))
        self.deleted.setEnabled(not self.deleted.isEmpty())

    def _limit_shortcuts(self) -> None:
        # A disabled menu's shortcuts rest, so keys on another tab cannot change the drawing.
        self._draw_menu.setEnabled(self.tabs.currentWidget() is self.draw)

    def _show_train(self) -> None:
        self.tabs.setCurrentWidget(self.train)

    def _follow_loading(self) -> None:
        if self.session.loading:
            self._show_train()

    def _draw_with(self, run: Run) -> None:
        self.draw.use_run(run)
        self.tabs.setCurrentWidget(self.draw)
        self.draw.canvas.setFocus()

    def _open_mistake(self, run: Run, image: Images, origin: str) -> None:
        self._draw_with(run)
        self.draw.open_image(image, origin)

    def _export(self) -> None:
        self.export.present(self.train.run, self.train.choices.device)

    def _train_on(self, table: Path | None) -> None:
        self._show_train()
        if table:
            self.session.open_table(table)
        else:
            self.train.open_table.trigger()

    def _ask_about_training(self) -> None:
        question = QMessageBox(self)
        question.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        question.setWindowTitle("Quit Digitpad?")
        question.setText("A model is still training.")
        role = QMessageBox.ButtonRole
        keep = question.addButton("Save it so far and quit", role.AcceptRole)
        discard = question.addButton("Discard it and quit", role.DestructiveRole)
        question.setEscapeButton(question.addButton("Keep training", role.RejectRole))
        question.setDefaultButton(keep)
        keep.clicked.connect(lambda: self._close("when saved"))
        discard.clicked.connect(lambda: self._close("now"))
        question.open()

    def _close(self, when: Literal["when saved", "now"]) -> None:
        self._closing = when
        if when == "when saved" and self.train.training.active:
            self.train.training.stop()
        else:
            self.close()

    def _close_if_saved(self) -> None:
        if self._closing == "when saved" and not self.train.training.active:
            self.close()

    def _stay_open(self) -> None:
        self._closing = "no"  # or the reason why nothing was saved would go unseen


def _dropped(data: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]
