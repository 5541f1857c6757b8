"""The pad and the pictures on the Read tab, with what was read in each and the corrections."""

import string
from dataclasses import dataclass, field, replace
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from digitpad.state.history import History
from digitpad.workers.slot import JobSlot
from digitpad_engine.api.pages import (
    ListPages,
    Page,
    PageReading,
    Preview,
    ReadPage,
    ShowPage,
    Unreadable,
)
from digitpad_engine.api.reading import ReadDrawing, Reading
from digitpad_engine.errors import DigitpadError
from digitpad_engine.ink.drawing import Drawing
from digitpad_engine.ink.samples import Sample, drawing_within
from digitpad_engine.ink.writing import Cell as Content
from digitpad_engine.ink.writing import Writing

PAD_ERASER = 2.5  # in the pad's units, as is the next
PAD_TAP = 1.5
DETAILED = 20  # pages that keep their digits' images; the others are read again when shown

type Cell = tuple[int, int]


@dataclass(eq=False)
class Sheet:
    page: Page | None  # None for the pad
    writing: Writing | None = None  # once it has been read
    turns: int | None = None
    error: str = ""
    detailed: bool = False
    # By each number's place in the picture, so that they outlast new ink around them.
    corrections: dict[tuple[int, ...], str] = field(default_factory=dict)

    @property
    def name(self) -> str:
        return self.page.name if self.page else "The pad"

    @property
    def shape(self) -> Cell:
        cells = self.writing.cells if self.writing else []
        return len(cells), max(map(len, cells), default=0)

    def content(self, cell: Cell) -> Content | None:
        """Return what was read in a cell, unless it is empty."""
        rows = self.writing.cells if self.writing else []
        row = rows[cell[0]] if cell[0] < len(rows) else []
        return row[cell[1]] if cell[1] < len(row) and not row[cell[1]].is_empty else None

    def key(self, cell: Cell) -> tuple[int, ...]:
        return tuple(map(round, content.box)) if (content := self.content(cell)) else cell

    def text(self, cell: Cell) -> str:
        return self.corrections.get(
            self.key(cell), content.text if (content := self.content(cell)) else ""
        )

    def is_corrected(self, cell: Cell) -> bool:
        return self.key(cell) in self.corrections

    def is_doubtful(self, cell: Cell) -> bool:
        return bool(
            (content := self.content(cell)) and content.doubtful and not self.is_corrected(cell)
        )

    def cells(self) -> list[Cell]:
        rows, columns = self.shape
        return [(row, column) for row in range(rows) for column in range(columns)]

    def rows(self) -> list[list[str]]:
        rows, columns = self.shape
        return [[self.text((row, column)) for column in range(columns)] for row in range(rows)]


class Pages(QObject):
    opening = Signal()
    page_changed = Signal()
    listed = Signal()  # the sheets, or how far they have been read
    shown = Signal()  # the current sheet, its picture or its writing
    corrected = Signal(object)  # with the cell
    selected = Signal()
    failed = Signal(object)

    def __init__(self, listing: JobSlot, reading: JobSlot, showing: JobSlot, pen: JobSlot) -> None:
        super().__init__()
        self._listing, self._reading, self._showing, self._pen = listing, reading, showing, pen
        self.pad = self.current = Sheet(None, Writing([]), detailed=True)
        self.sheets = [self.pad]
        self.history = History(self, Drawing(eraser=PAD_ERASER))
        self.preview: Preview | None = None
        self.cell: Cell | None = None
        self.unsaved = False  # whether there are corrections that have not left the app
        self._sources: list[Path | bytes] = []
        self._waiting: list[Sheet] = []  # the first is being read
        self._first = False
        self.history.changed.connect(
            lambda: pen.follow(ReadDrawing(self.history.drawing, tap=PAD_TAP))
        )
        pen.reported.connect(self._accept_pad)
        listing.reported.connect(self._add)
        listing.finished.connect(self._list_next)
        reading.reported.connect(self._accept)
        reading.failed.connect(self._refuse)
        showing.reported.connect(self._accept_preview)
        for slot in (listing, showing, pen):
            slot.failed.connect(self.failed)

    @property
    def busy(self) -> bool:
        return bool(self._waiting) or self._listing.busy or self._pen.busy

    @property
    def left_to_read(self) -> int:
        return sum(sheet.writing is None for sheet in self._waiting) or self._listing.busy

    def open(self, sources: list[Path | bytes]) -> None:
        self._sources, self._first = self._sources + sources, True
        self.opening.emit()
        self._list_next()

    def cancel(self) -> None:
        """Stop reading. The pages that are left are read when they are shown."""
        self._sources, self._waiting = [], []
        self._listing.cancel()
        self._reading.cancel()
        self.listed.emit()
        self.shown.emit()

    def show(self, sheet: Sheet) -> None:
        self.current, self.preview, self.cell = sheet, None, None
        self._showing.cancel()
        self.page_changed.emit()
        if sheet.page and not sheet.error:
            self._showing.start(ShowPage(sheet.page))
            if not sheet.detailed:
                self._read_first(sheet)
        self.listed.emit()
        self.shown.emit()

    def rotate(self) -> None:
        sheet = self.current
        sheet.turns, sheet.writing, sheet.corrections = ((sheet.turns or 0) + 1) % 4, None, {}
        self.cell = None
        self._reading.cancel()
        self._read_first(sheet)
        self.shown.emit()

    def close(self, sheets: list[Sheet]) -> None:
        place = self.sheets.index(self.current)
        if self._waiting and self._waiting[0] in sheets:
            self._reading.cancel()
        self.sheets, self._waiting = (
            [each for each in own if each not in sheets] for own in (self.sheets, self._waiting)
        )
        self.unsaved = self.unsaved and any(sheet.corrections for sheet in self.sheets)
        self.show(self.sheets[min(place, len(self.sheets) - 1)])
        self._read_next()

    def select(self, cell: Cell | None) -> None:
        if cell != self.cell:
            self.cell = cell
            self.selected.emit()

    def correct(self, cell: Cell, text: str) -> None:
        sheet = self.current
        if text != sheet.text(cell) or sheet.is_doubtful(cell):
            sheet.corrections[sheet.key(cell)], self.unsaved = text, True
            self.corrected.emit(cell)

    def select_doubtful(self, step: int = 1) -> bool:
        """Go to the next doubtful cell, here or on a later page, and say whether there is one."""
        start = self.sheets.index(self.current)
        for sheet in self.sheets[start::step]:
            cells = sheet.cells()[::step]
            if sheet is self.current and self.cell in cells:
                cells = cells[cells.index(self.cell) + 1 :]
            if cell := next(filter(sheet.is_doubtful, cells), None):
                if sheet is not self.current:
                    self.show(sheet)
                self.select(cell)
                return True
        return False

    def samples(self, cells: list[Cell]) -> list[Sample]:
        """Return the digits of the cells that are settled, where each has ink of its own."""
        sheet, samples = self.current, []
        strokes = [] if sheet.page else self.history.drawing.pieces()
        for cell in cells:
            labels = [int(each) for each in sheet.text(cell) if each in string.digits]
            content = sheet.content(cell)
            if content and len(labels) == len(content.digits) and not sheet.is_doubtful(cell):
                samples += [
                    Sample(drawing_within(strokes, digit.box) or digit.image, label)
                    for digit, label in zip(content.digits, labels, strict=True)
                ]
        return samples

    def results(self) -> list[tuple[str, list[list[str]]]]:
        """Return the name and rows of each sheet that has any."""
        return [(sheet.name, rows) for sheet in self.sheets if (rows := sheet.rows())]

    def _list_next(self) -> None:
        if self._sources and not self._listing.busy:
            sources, self._sources = self._sources, []
            self._listing.start(ListPages(tuple(sources)))
        self.listed.emit()

    def _add(self, found: Page | Unreadable) -> None:
        sheet = Sheet(found) if isinstance(found, Page) else Sheet(found.page, error=found.error)
        self.sheets.append(sheet)
        if not sheet.error:
            self._waiting.append(sheet)
        if self._first:
            self._first = False
            self.show(sheet)
        self._read_next()

    def _read_first(self, sheet: Sheet) -> None:
        under_way = self._waiting[: self._reading.busy]
        others = [each for each in self._waiting[len(under_way) :] if each is not sheet]
        self._waiting = under_way + [sheet] * (sheet not in under_way) + others
        self._read_next()

    def _read_next(self) -> None:
        if self._waiting and not self._reading.busy and (page := self._waiting[0].page):
            self._reading.start(ReadPage(page, self._waiting[0].turns))

    def _accept(self, reading: PageReading) -> None:
        sheet = self._waiting[0]
        sheet.writing, sheet.turns, sheet.detailed = reading.writing, reading.turns, True
        for old in [each for each in self.sheets[1:] if each.detailed and each is not self.current][
            DETAILED:
        ]:
            assert old.writing
            old.writing, old.detailed = (
                old.writing.changed(lambda each: replace(each, digits=())),
                False,
            )
        self._go_on()

    def _refuse(self, error: DigitpadError) -> None:
        self._waiting[0].error = str(error)
        self._go_on()

    def _go_on(self) -> None:
        sheet = self._waiting.pop(0)
        self._reading.cancel()  # only its end is still to come
        self._read_next()
        self.listed.emit()
        if sheet is self.current:
            self.shown.emit()

    def _accept_preview(self, preview: Preview) -> None:
        self.preview = preview
        self.shown.emit()

    def _accept_pad(self, reading: Reading) -> None:
        self.pad.writing = reading.writing
        if self.current is self.pad:
            self.shown.emit()
