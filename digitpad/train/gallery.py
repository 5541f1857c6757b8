"""A grid of captioned digits that paints only what is in view."""

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRectF, QSize, QStringListModel, Qt
from PySide6.QtGui import QColor, QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QListView, QStyledItemDelegate, QStyleOptionViewItem

from digitpad.train.selection import paint_selection
from digitpad.widgets import theme
from digitpad.widgets.digits import paint_digit
from digitpad.widgets.parts import CENTRE
from engine.analysis.answers import Answer, percent
from engine.analysis.predictions import Example, Predictions
from engine.arrays import SIDE, Rows

Index = QModelIndex | QPersistentModelIndex
PICTURE = 2 * SIDE
PAD = 6


class _Examples(QStringListModel):
    """Qt's own list does the counting, which it asks for once an item when it lays them out."""

    predictions: Predictions
    places: Rows

    def example(self, index: Index) -> Example:
        return self.predictions.example(int(self.places[index.row()]))

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        if role not in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.AccessibleTextRole):
            return None
        example = self.example(index)
        answer = Answer.of(example.probabilities)
        return f"{example.label} → {answer.digit}\n{percent(answer.confidence, 1)}"


class Gallery(QListView):
    def __init__(self) -> None:
        super().__init__()
        self.examples = _Examples(self)
        self.setAccessibleName("Gallery of validation images")
        self.setProperty("kind", "plain")
        self.setModel(self.examples)
        self.setItemDelegate(_Tile(self.examples))
        self.setFlow(QListView.Flow.LeftToRight)
        self.setWrapping(True)
        self.setUniformItemSizes(True)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)

    @property
    def example(self) -> Example | None:
        index = self.currentIndex()
        return self.examples.example(index) if index.isValid() else None

    def show_places(self, predictions: Predictions, places: Rows) -> None:
        self.examples.setStringList([])
        self.examples.predictions, self.examples.places = predictions, places
        self.examples.setStringList([""] * len(places))
        self.setCurrentIndex(self.examples.index(0))

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.examples.rowCount():
            with QPainter(self.viewport()) as painter:
                painter.setPen(QColor(theme.current().muted))
                painter.drawText(self.viewport().rect(), CENTRE, "There are no such images.")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        # `activated` would do, but some desktops send it on a single click.
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.doubleClicked.emit(self.currentIndex())
        else:
            super().keyPressEvent(event)


class _Tile(QStyledItemDelegate):
    def __init__(self, examples: _Examples) -> None:
        super().__init__(examples)
        self._examples = examples

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(PICTURE + 2 * PAD, PICTURE + 2 * PAD + 2 * option.fontMetrics.height())

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        area, colours = QRectF(option.rect), theme.current()
        painter.save()
        paint_selection(painter, area, option)
        square = QRectF(area.x() + PAD, area.y() + PAD, PICTURE, PICTURE)
        paint_digit(painter, square, self._examples.example(index).image)
        line = QRectF(area.x(), square.bottom() + 2, area.width(), option.fontMetrics.height())
        for text, colour in zip(
            index.data().split("\n"), (colours.text, colours.muted), strict=True
        ):
            painter.setPen(QColor(colour))
            painter.drawText(line, CENTRE, text)
            line.translate(0, line.height() - 1)
        painter.restore()
