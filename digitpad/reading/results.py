"""The right side of the Read tab: the table, the selected number's digits, Copy and Save."""

from pathlib import Path

from PySide6.QtCore import QMimeData
from PySide6.QtGui import QGuiApplication

from digitpad.reading.cells import CellsView
from digitpad.state.pages import Cell
from digitpad.state.session import Session
from digitpad.text import spreadsheet
from digitpad.text.wording import counted
from digitpad.widgets.gallery import Gallery
from digitpad.widgets.notice import Notice
from digitpad.widgets.parts import (
    STRETCH,
    Card,
    ElidedLabel,
    Label,
    button,
    column,
    command,
    holder,
    row,
)
from digitpad.widgets.saving import save_as
from digitpad.widgets.views import Placeholder
from digitpad_engine.analysis.examples import Example

KEYS = "Tab goes to the next doubtful number. Type to correct it, or press Enter if it is right."


class ResultsPanel(Card):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._pages = session, session.pages
        self.summary, self.hint = ElidedLabel(kind="title"), Label(kind="muted", wrap=True)
        self.table, self.digits = (
            CellsView(self._pages),
            Gallery("The selected number's digits", grid=(1, 10)),
        )
        self.digits.setFixedHeight(44)
        self.digits.empty_text = ""
        self.digits.setToolTip("Double-click a digit to see why it was read so.")
        self.copy = command(self, "&Copy", self._copy)
        self.save = command(self, "&Save the Numbers…", self._save, "Ctrl+S")
        self.notice = Notice()
        self.keep = button("Keep as samples", lambda: self._keep(self._pages.current.cells()))
        self.keep.setToolTip("Keep every digit that is not doubtful, to teach a model with.")
        self.buttons = row(
            button("Copy", self._copy),
            self.keep,
            STRETCH,
            button("Save as CSV…", self._save, "primary"),
        )
        self.whole = Placeholder(
            holder(
                column(
                    self.summary, self.hint, (self.table, 1), self.notice, self.digits, self.buttons
                )
            )
        )
        self.fill(column(self.whole))
        self.digits.opened.connect(lambda example: session.example_opened.emit(example, None))
        for signal in (self._pages.shown, self._pages.corrected):
            signal.connect(self._show)
        self._pages.shown.connect(self.notice.hide)
        self._pages.corrected.connect(self._offer)
        self._pages.selected.connect(self._show_digits)
        self._show()

    def _show(self) -> None:
        pages, sheet = self._pages, self._pages.current
        count = sum(any(map(str.isdecimal, sheet.text(cell))) for cell in sheet.cells())
        doubtful = sum(map(sheet.is_doubtful, sheet.cells()))
        self.save.setEnabled(any(each.shape[0] for each in pages.sheets))
        if sheet.error:
            self.whole.say(sheet.error, ("Close it", lambda: pages.close([sheet])))
        elif sheet.writing is None and pages.busy:
            self.whole.say("Reading…")
        elif sheet.writing is None:
            self.whole.say("This page has not been read.", ("Read it", lambda: pages.show(sheet)))
        elif not sheet.shape[0] and sheet.page:
            self.whole.say("No numbers were found on this page.", ("Turn it", pages.rotate))
        elif not sheet.shape[0]:
            self.whole.say("The numbers appear here, in their rows and columns.")
        else:
            self.summary.setText(
                counted(count, "number") + f", {doubtful:,} doubtful" * bool(doubtful)
            )
            self.hint.setText(
                KEYS if doubtful else "Select a number to see its ink, and type to correct it."
            )
            self.whole.reveal()
        self._show_digits()

    def _show_digits(self) -> None:
        sheet, cell = self._pages.current, self._pages.cell
        content = sheet.content(cell) if cell else None
        digits = content.digits if content else []
        self.digits.show_list(
            [Example(sheet.name, None, each.image, None, each.probabilities) for each in digits]
        )

    def _offer(self, cell: Cell) -> None:
        self.notice.hide()
        content, text = self._pages.current.content(cell), self._pages.current.text(cell)
        if content and content.text != text and self._pages.samples([cell]):
            keep = ("Keep", lambda: self._keep([cell]))
            self.notice.inform(f"Keep the digits of {text}, to teach a model?", keep)

    def _keep(self, cells: list[Cell]) -> None:
        samples = self._session.samples
        with self.notice.reporting():
            kept, collection = samples.keep(self._pages.samples(cells)), samples.collection
            undo = ("Undo", lambda: samples.undo(collection))
            self.notice.inform(f"Kept {counted(kept, 'new digit')} in {collection.name}.", undo)

    def _copy(self) -> None:
        if rows := self.table.selected_rows():
            (data := QMimeData()).setText(spreadsheet.as_tabs(rows))
            data.setHtml(spreadsheet.as_html(rows))
            QGuiApplication.clipboard().setMimeData(data)
            self.hint.setText(
                f"Copied {counted(len(rows), 'row')}, ready to paste into a spreadsheet."
            )

    def _save(self) -> None:
        pages, page = self._pages, self._pages.current.page
        beside = (
            page.source.with_suffix(".csv")
            if page and isinstance(page.source, Path)
            else "numbers.csv"
        )
        results = pages.results()
        if path := save_as(
            self, str(beside), "CSV", lambda: spreadsheet.as_csv(spreadsheet.of_pages(results))
        ):
            pages.unsaved = False
            unread = sum(each.writing is None for each in pages.sheets)
            left_out = f" Left out: {counted(unread, 'page')} not read." * bool(unread)
            self.hint.setText(f"Saved {counted(len(results), 'page')} in {path.name}.{left_out}")
