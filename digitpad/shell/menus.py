"""The menu bar. The commands themselves belong to the pages."""

from collections.abc import Callable, Iterable
from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu, QTabWidget

from digitpad.draw.page import DrawPage
from digitpad.reading.page import ReadPage
from digitpad.shell import help as boxes
from digitpad.shell.looks import Looks
from digitpad.state.session import Session
from digitpad.train.page import TrainPage
from digitpad.widgets.notice import Remedy
from digitpad.widgets.parts import command, menu_text


class Menus(QObject):
    def __init__(
        self,
        window: QMainWindow,
        session: Session,
        tabs: QTabWidget,
        draw: DrawPage,
        read: ReadPage,
        train: TrainPage,
        paste: Callable[[], None],
    ) -> None:
        super().__init__(window)
        self._window, self._session, self._train = window, session, train
        self._all: list[QMenu] = []
        self.recent, self.deleted = (
            QMenu("Open &Recent", window),
            QMenu("Re&store a Deleted Run", window),
        )
        leave = command(self, "&Quit", window.close, "Ctrl+Q")
        self.submissions = command(self, "Su&bmissions…", lambda: None)
        opening = [train.open_table, train.open_folder, self.recent.menuAction(), train.use_mnist]
        self._add(
            "&File",
            opening,
            [read.browse, read.browse_folder, read.results.save],
            [train.export, self.submissions, train.export_model],
            [leave],
        ).aboutToShow.connect(self._list_recent)
        self._tabs = tabs
        self.copy = command(self, "&Copy the Numbers", self._copy, QKeySequence.StandardKey.Copy)
        self.paste = command(self, "P&aste a Picture", paste, QKeySequence.StandardKey.Paste)
        self._edit = self._add("&Edit")
        for signal in (tabs.currentChanged, read.commands_changed):
            signal.connect(self._fill_edit)
        self._fill_edit()
        self._add("&Training", [train.start, train.pause, train.stop])
        keeping = [train.rename, train.delete, self.deleted.menuAction(), train.empty_trash]
        self._add(
            "&Run", [train.use, train.refit, train.combine], keeping, [train.add]
        ).aboutToShow.connect(self._list_deleted)
        pages = [
            command(self, f"&{name}", partial(tabs.setCurrentIndex, place), f"Ctrl+{place + 1}")
            for place, name in enumerate(map(tabs.tabText, range(tabs.count())))
        ]
        pages[-1].setText("D&ata")
        self.looks = Looks(window, session.preferences)
        self._add("&View", pages, *self.looks.groups)
        guide = command(self, "User &Guide", lambda: boxes.show_guide(window), "F1")
        shortcuts = command(
            self, "&Keyboard Shortcuts", lambda: boxes.show_shortcuts(window, self._all), "Ctrl+/"
        )
        about = command(
            self,
            "&About Digitpad",
            lambda: boxes.show_about(window, session.store, session.device.found),
        )
        self._add("&Help", [guide, shortcuts, about])

    def _add(self, title: str, *groups: Iterable[QAction]) -> QMenu:
        self._all.append(menu := self._window.menuBar().addMenu(title))
        _set_groups(menu, groups)
        return menu

    def _fill_edit(self) -> None:
        page = self._tabs.currentWidget()
        groups = page.edit_groups if isinstance(page, DrawPage | ReadPage) else []
        self.copy.setEnabled(bool(groups))
        _set_groups(self._edit, [*groups, [self.copy, self.paste]])

    def _copy(self) -> None:
        if isinstance(page := self._tabs.currentWidget(), DrawPage | ReadPage):
            page.copy()

    def _list_recent(self) -> None:
        recent = self._session.preferences.recent
        _fill(self.recent, [(str(path), partial(self._train.open, path)) for path in recent])

    def _list_deleted(self) -> None:
        runs = self._session.runs.deleted()
        _fill(
            self.deleted,
            [
                (f"{run.record.name} ({run.record.score})", partial(self._train.restore, run))
                for run in runs
            ],
        )


def _set_groups(menu: QMenu, groups: Iterable[Iterable[QAction]]) -> None:
    menu.clear()
    for group in groups:
        if menu.actions():
            menu.addSeparator()
        menu.addActions(list(group))


def _fill(menu: QMenu, entries: list[Remedy]) -> None:
    menu.clear()
    for title, respond in entries:
        menu.addAction(command(menu, menu_text(title), respond))
    menu.setEnabled(bool(entries))
