"""A grid of captioned digits. It is a table underneath, so its cost does not grow with its size."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from math import ceil
from typing import override

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QTableView

from digitpad.widgets import theme
from digitpad.widgets.digits import paint_digit
from digitpad.widgets.parts import CENTRE, ROOT, Index
from digitpad.widgets.selection import paint_selection
from digitpad_engine.analysis.answers import Answer, percent
from digitpad_engine.analysis.examples import Example
from digitpad_engine.arrays import SIDE
from digitpad_engine.data.edits import DROPPED

PAD = 6
TEXT_ROLES = (Qt.ItemDataRole.DisplayRole.value, Qt.ItemDataRole.AccessibleTextRole.value)

type Fetch = Callable[[int], Example | None]


def caption(example: Example) -> tuple[str, str]:
    label = "" if example.label is None else str(example.label)
    if example.probabilities is None:
        return label, f"#{example.row}"
    answer = Answer.of(example.probabilities)
    return f"{label} → {answer.digit}".strip(), percent(answer.confidence, 1)


class _Examples(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self.count, self.across = 0, 1
        self.fetch: Fetch = lambda _: None

    @override
    def rowCount(self, parent: Index = ROOT) -> int:
        return ceil(self.count / self.across)

    @override
    def columnCount(self, parent: Index = ROOT) -> int:
        return self.across

    def place(self, index: Index) -> int:
        return index.row() * self.across + index.column()

    def example(self, index: Index) -> Example | None:
        return self.fetch(place) if 0 <= (place := self.place(index)) < self.count else None

    @override
    def data(self, index: Index, role: int = TEXT_ROLES[0]) -> str | None:
        example = self.example(index) if role in TEXT_ROLES else None
        return " ".join(caption(example)) if example else None


class Gallery(QTableView):
    selected = Signal(object)  # an example, or None
    opened = Signal(object)
    keyed = Signal(object, int)  # an example, and the label that a key gave it

    def __init__(self, name: str, grid: tuple[int, int] | None = None) -> None:
        """With a `grid` of lines and columns, the digits fill the view and have no captions."""
        super().__init__()
        self._examples, self._grid = _Examples(), grid
        self.empty_text = "There are no such images."
        self.edited: dict[int, int] = {}  # the new labels, by row from 0
        self.setAccessibleName(name)
        self.setProperty("kind", "plain")
        self.setModel(self._examples)
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setVerticalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        for header in (self.horizontalHeader(), self.verticalHeader()):
            header.hide()
            header.setMinimumSectionSize(1)
        self.setMinimumSize(self._tile.width() + 12, self._tile.height() * (not grid))
        self.selectionModel().currentChanged.connect(lambda: self.selected.emit(self.example))
        self.clicked.connect(lambda: self.selected.emit(self.example))
        self.doubleClicked.connect(self._open)

    @property
    def _text_height(self) -> int:
        return self.fontMetrics().height() - 1

    @property
    def _tile(self) -> QSize:
        return QSize(2 * (SIDE + PAD), 2 * (SIDE + PAD + self._text_height))

    @property
    def place(self) -> int:
        return max(0, self._examples.place(self.currentIndex()))

    @property
    def count(self) -> int:
        return self._examples.count

    @property
    def example(self) -> Example | None:
        return self._examples.example(self.currentIndex())

    def at(self, place: int) -> QModelIndex:
        return self._examples.index(*divmod(place, self._examples.across))

    def show_examples(self, count: int, fetch: Fetch) -> None:
        self._examples.beginResetModel()
        self._examples.count, self._examples.fetch = count, lru_cache(maxsize=1_024)(fetch)
        self._examples.endResetModel()
        self.scrollToTop()
        self.select(0)

    def show_list(self, examples: Sequence[Example]) -> None:
        self.show_examples(len(examples), examples.__getitem__)

    def select(self, place: int) -> None:
        self.setCurrentIndex(self.at(place))
        self.selected.emit(self.example)

    @override
    def sizeHint(self) -> QSize:
        return self.minimumSize()

    @override
    def resizeEvent(self, event: QResizeEvent) -> None:
        room = self.width() - 12  # the scroll bar's coming and going must not change the columns
        across = self._grid[1] if self._grid else max(1, room // self._tile.width())
        width, height = room // across, self._tile.height()
        if self._grid:
            width = height = min(width, (self.height() - 2) // self._grid[0])
        if across != self._examples.across:
            place = self.place
            self._examples.beginResetModel()
            self._examples.across = across
            self._examples.endResetModel()
            self.select(place)
        self.horizontalHeader().setDefaultSectionSize(width)
        self.verticalHeader().setDefaultSectionSize(height)
        super().resizeEvent(event)

    @override
    def paintEvent(self, event: QPaintEvent) -> None:
        # With a delegate, each tile would cross between Qt and Python a dozen times.
        colours, across = theme.current(), self._examples.across
        width, top = self.columnWidth(0), self.verticalOffset()
        height = self.verticalHeader().defaultSectionSize()
        first, last = ((top + y) // height for y in (event.rect().top(), event.rect().bottom()))
        current = self._examples.place(self.currentIndex())
        with QPainter(self.viewport()) as painter:
            for place in range(first * across, min((last + 1) * across, self.count)):
                if example := self._examples.fetch(place):
                    line, column = divmod(place, across)
                    area = QRectF(column * width, line * height - top, width, height)
                    if place == current:
                        paint_selection(painter, area, True, self.hasFocus())
                    self._paint_tile(painter, area, example, colours)
            if not self.count:
                painter.setPen(QColor(colours.muted))
                painter.drawText(self.viewport().rect(), CENTRE, self.empty_text)

    def _paint_tile(
        self, painter: QPainter, area: QRectF, example: Example, colours: theme.Theme
    ) -> None:
        if self._grid:
            paint_digit(painter, area.adjusted(2, 2, -2, -2), example.image, crisp=False)
            return
        left, top, width = area.x(), area.y() + PAD, area.width()
        paint_digit(painter, QRectF(left, top, width, 2 * SIDE), example.image)
        line = QRectF(left, top + 2 * SIDE + 2, width, self._text_height)
        lines = list(zip(caption(example), (colours.text, colours.muted), strict=True))
        if (label := self.edited.get((example.row or 0) - 1)) is not None:
            lines[1] = (
                ("dropped", colours.bad) if label == DROPPED else (f"now {label}", colours.good)
            )
        for text, colour in lines:
            if text:
                painter.setPen(QColor(colour))
                painter.drawText(line, CENTRE, text)
                line.translate(0, self._text_height)

    @override
    def keyPressEvent(self, event: QKeyEvent) -> None:
        # `activated` would do, but some desktops send it on a single click.
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._open()
        elif self.example and event.text() in list("0123456789"):
            self.keyed.emit(self.example, int(event.text()))
        elif self.example and event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self.keyed.emit(self.example, DROPPED)
        else:
            super().keyPressEvent(event)

    @override
    def keyboardSearch(self, search: str) -> None:
        """Qt's own would read every caption."""

    def _open(self) -> None:
        if self.example:
            self.opened.emit(self.example)
