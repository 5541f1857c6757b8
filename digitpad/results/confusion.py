"""The confusion matrix. Choosing a cell asks for its images."""

from itertools import product
from typing import override

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QResizeEvent
from PySide6.QtWidgets import (
    QHeaderView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableWidget,
    QTableWidgetItem,
)

from digitpad.text.wording import counted
from digitpad.widgets import theme
from digitpad.widgets.parts import CENTRE, Index
from digitpad_engine.analysis.answers import percent
from digitpad_engine.analysis.predictions import shading, shares
from digitpad_engine.arrays import DIGITS

HEADER = 22
STRENGTH = Qt.ItemDataRole.UserRole
MARKED = QStyle.StateFlag.State_HasFocus | QStyle.StateFlag.State_Selected


class ConfusionMatrix(QTableWidget):
    def __init__(self) -> None:
        super().__init__(DIGITS, DIGITS)
        self.setAccessibleName("Confusion matrix")
        self.setProperty("kind", "plain")
        self.setItemDelegate(_Cell(self))
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setCornerButtonEnabled(False)
        self.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.setSelectionMode(QTableWidget.SelectionMode.SingleSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setHorizontalHeaderLabels(list("0123456789"))
        self.setVerticalHeaderLabels(list("0123456789"))
        self.horizontalHeader().setFixedHeight(HEADER)
        self.verticalHeader().setFixedWidth(HEADER)
        for header in (self.horizontalHeader(), self.verticalHeader()):
            header.setProperty("kind", "plain")
            header.setMinimumSectionSize(1)
            header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
            header.setSectionsClickable(False)
            header.setHighlightSections(False)
            header.setDefaultAlignment(CENTRE)
        for true, predicted in product(range(DIGITS), repeat=2):
            self.setItem(true, predicted, QTableWidgetItem())
        self.setMinimumSize(HEADER + 24 * DIGITS, HEADER + 24 * DIGITS)

    @property
    def cell(self) -> tuple[int, int] | None:
        """The chosen true and predicted digit."""
        return next(((index.row(), index.column()) for index in self.selectedIndexes()), None)

    def show_counts(self, counts: NDArray[np.int64], as_shares: bool) -> None:
        strengths, parts = shading(counts), shares(counts)
        for true, predicted in product(range(DIGITS), repeat=2):
            count, part = int(counts[true, predicted]), float(parts[true, predicted])
            item = self.item(true, predicted)
            assert item
            item.setText("" if not count else percent(part, 1)[:-1] if as_shares else str(count))
            item.setData(STRENGTH, float(strengths[true, predicted]))
            item.setToolTip(
                f"{counted(count, 'image')} of {true} read as {predicted}: {percent(part)}"
            )
            item.setData(Qt.ItemDataRole.AccessibleTextRole, item.toolTip())

    @override
    def resizeEvent(self, event: QResizeEvent) -> None:
        width, height = ((length - HEADER) // DIGITS for length in (self.width(), self.height()))
        self.horizontalHeader().setDefaultSectionSize(width)
        self.verticalHeader().setDefaultSectionSize(min(height, width * 4 // 3))
        super().resizeEvent(event)


class _Cell(QStyledItemDelegate):
    @override
    def paint(
        self,
        painter: QPainter,
        option: QStyleOptionViewItem,
        index: Index,
    ) -> None:
        colours, text = theme.current(), index.data()
        right = index.row() == index.column()
        strength = index.data(STRENGTH) or 0
        fill = theme.faded(colours.good, 0.1 + 0.2 * strength)
        if not right:
            fill = theme.faded(colours.bad, 0.14 + 0.5 * strength)
        area = QRectF(option.rect).adjusted(1, 1, -1, -1)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        marked = option.state & MARKED
        painter.setPen(QPen(QColor(colours.text), 2) if marked else Qt.PenStyle.NoPen)
        painter.setBrush(fill if text else theme.faded(colours.fill, 0.55))
        painter.drawRoundedRect(area, 4, 4)
        if text:
            font = painter.font()
            font.setPixelSize(max(7, min(13, int(area.width() * 1.55 / max(2, len(text))))))
            painter.setFont(font)
            painter.setPen(QColor(colours.text))
            painter.drawText(area, CENTRE, text)
        painter.restore()
