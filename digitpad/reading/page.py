"""The Read tab: the pad or a picture, beside the numbers in it."""

from collections.abc import Callable
from pathlib import Path
from typing import override

from PySide6.QtCore import QSignalBlocker, QTimer, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFileDialog, QListWidget, QProgressBar, QStackedWidget, QWidget

from digitpad.reading.pad import Pad
from digitpad.reading.picture_view import PictureView
from digitpad.reading.results import ResultsPanel
from digitpad.state.pages import Sheet
from digitpad.state.session import Session
from digitpad.text.wording import counted
from digitpad.widgets.dialogs import confirm
from digitpad.widgets.notice import Notice
from digitpad.widgets.parts import (
    MARGIN,
    STRETCH,
    Card,
    ElidedLabel,
    button,
    column,
    command,
    holder,
    row,
    tool_button,
)
from digitpad.widgets.pen_tools import PenTools
from digitpad.widgets.theme import fix_width
from digitpad_engine.api.pages import SUFFIXES

LISTING_MS = 100  # the list follows many pages no more often than this


class ReadPage(QWidget):
    commands_changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        pages = self._pages = session.pages
        self.notice, self.pad, self.picture = Notice(), Pad(pages), PictureView(pages)
        self.tools, self.results = PenTools(self.pad, pages.history), ResultsPanel(session)
        self.browse = command(
            self, "Open &Pictures or PDFs…", self._browse, "Ctrl+Shift+O", "picture"
        )
        self.browse.setIconText("Open")
        self.browse_folder = command(self, "Open a Folder of Pi&ctures…", self._browse_folder)
        self.rotate = command(self, "&Turn the Picture", self._rotate, "Ctrl+R", "rotate")
        self.zoom_in = command(
            self, "Zoom &In", lambda: self.picture.zoom_by(1.5), "Ctrl+]", "zoom-in"
        )
        self.zoom_out = command(
            self, "Zoom &Out", lambda: self.picture.zoom_by(1 / 1.5), "Ctrl+[", "zoom-out"
        )
        self.close_page = command(
            self, "C&lose the Page", lambda: self._close([pages.current]), "Ctrl+W", "close"
        )
        self.close_all = command(self, "Close &All Pages", lambda: self._close(pages.sheets[1:]))
        self.sheets, self.bar, self.progress = (
            QListWidget(),
            QProgressBar(textVisible=False),
            ElidedLabel(kind="muted"),
        )
        self.sheets.setAccessibleName("Pages")
        self.sheets.setProperty("kind", "list")
        self.sheets.setUniformItemSizes(True)
        self.bar.setAccessibleName("Pages read")
        self._listing = QTimer(self, singleShot=True, interval=LISTING_MS)
        self._lay_out()

        self.sheets.currentRowChanged.connect(lambda place: pages.show(pages.sheets[place]))
        self._listing.timeout.connect(self._list)
        pages.listed.connect(lambda: self._listing.isActive() or self._listing.start())
        pages.shown.connect(self._show)
        pages.failed.connect(self.notice.warn)
        pages.history.changed.connect(self.notice.hide)
        pages.page_changed.connect(self.notice.hide)
        self._list()
        self._show()

    @property
    def edit_groups(self) -> list[list[QAction]]:
        if self._pages.current.page:
            return [[self.rotate, self.zoom_in, self.zoom_out], [self.close_page, self.close_all]]
        return self.tools.groups

    def copy(self) -> None:
        self.results.copy.trigger()

    @override
    def setVisible(self, visible: bool) -> None:
        super().setVisible(visible)
        self._enable()

    @override
    def focusNextPrevChild(self, forwards: bool) -> bool:
        is_first = forwards and self._pages.cell is None  # so the table need not be found first
        return (is_first and self._pages.select_doubtful()) or super().focusNextPrevChild(forwards)

    def _lay_out(self) -> None:
        picture_tools = (
            tool_button(each, False)
            for each in (self.zoom_out, self.zoom_in, self.rotate, self.close_page)
        )
        self._toolbars = (holder(self.tools.buttons()), holder(row(*picture_tools, gap=6)))
        self._surface = QStackedWidget()
        for view in (self.pad, self.picture):
            self._surface.addWidget(view)
        self._progress = holder(
            column(self.progress, self.bar, button("Cancel", self._pages.cancel), gap=6)
        )
        self._list_card = Card(column((self.sheets, 1), self._progress))
        fix_width(self._list_card, 190)
        paper = Card(
            column(
                row(*self._toolbars, STRETCH, tool_button(self.browse), gap=0),
                (self._surface, 1),
                gap=10,
            )
        )
        body = row(self._list_card, (paper, 5), (self.results, 4), gap=MARGIN)
        self.setLayout(column(self.notice, (body, 1), gap=MARGIN, margin=MARGIN))

    def _browse(self) -> None:
        kinds = (
            f"Pictures and PDFs ({' '.join(f'*{suffix}' for suffix in SUFFIXES)});;All files (*)"
        )
        if names := QFileDialog.getOpenFileNames(self, "Open pictures", "", kinds)[0]:
            self._pages.open([Path(name) for name in names])

    def _browse_folder(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, "Open a folder of pictures"):
            self._pages.open([Path(folder)])

    def _rotate(self) -> None:
        self._guarded("Turn", bool(self._pages.current.corrections), self._pages.rotate)

    def _close(self, sheets: list[Sheet]) -> None:
        at_stake = self._pages.unsaved and any(sheet.corrections for sheet in sheets)
        self._guarded("Close", at_stake, lambda: self._pages.close(sheets))

    def _guarded(self, action: str, at_stake: bool, respond: Callable[[], None]) -> None:
        confirm(self, action, "Your corrections will be lost.", respond) if at_stake else respond()

    def _list(self) -> None:
        pages = self._pages
        texts = [
            ("⚠ " if each.error else "… " if each.writing is None else "") + each.name
            for each in pages.sheets
        ]
        with QSignalBlocker(self.sheets):
            while self.sheets.count() > len(texts):
                self.sheets.takeItem(0)
            self.sheets.addItems(texts[self.sheets.count() :])
            for place, text in enumerate(texts):
                if (item := self.sheets.item(place)).text() != text:
                    item.setText(text)
            self.sheets.setCurrentRow(pages.sheets.index(pages.current))
        self.bar.setMaximum(len(texts) - 1)
        self.bar.setValue(max(0, len(texts) - 1 - pages.left_to_read))
        self.progress.setText(f"{counted(int(pages.left_to_read), 'page')} to read")
        self._progress.setVisible(bool(pages.left_to_read))
        self._list_card.setVisible(len(texts) > 1 or bool(pages.left_to_read))

    def _show(self) -> None:
        on_picture = self._pages.current.page is not None
        changed = self._surface.currentIndex() != on_picture
        self._surface.setCurrentIndex(on_picture)
        for toolbar, shown in zip(self._toolbars, (not on_picture, on_picture), strict=True):
            toolbar.setVisible(shown)
        self._enable()
        if changed:
            self.commands_changed.emit()

    def _enable(self) -> None:
        sheet, active = self._pages.current, not self.isHidden()
        self.tools.set_active(active and not sheet.page)
        for action in (self.rotate, self.zoom_in, self.zoom_out):
            action.setEnabled(active and bool(self._pages.preview))
        for action in (self.close_page, self.close_all):
            action.setEnabled(active and bool(sheet.page))
