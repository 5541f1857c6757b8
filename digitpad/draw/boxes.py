"""The frames around the digits that were found, on the canvas or on a picture."""

from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from digitpad.widgets import theme
from digitpad.widgets.parts import CENTRE
from engine.ink.grouping import Box

TAG = 16
UNSELECTED = "#6d4ae0"  # unlike paper, ink and the canvas


@dataclass(frozen=True)
class Frame:
    box: Box
    text: str
    selected: bool

    def area(self, origin: QPointF, scale: float, margin: float) -> QRectF:
        left, top, right, bottom = (edge * scale for edge in self.box)
        area = QRectF(QPointF(left, top), QPointF(right, bottom)).translated(origin)
        return area.adjusted(-margin, -margin, margin, margin)

    def paint(self, painter: QPainter, area: QRectF) -> None:
        colour = QColor(theme.LIGHT.good if self.selected else UNSELECTED)
        painter.setPen(QPen(colour.lighter(125), 2.5 if self.selected else 1.5))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRoundedRect(area, 3, 3)
        width = painter.fontMetrics().horizontalAdvance(self.text) + 6
        tag = QRectF(area.left() - 1, max(0, area.top() - TAG), width, TAG)
        if area.height() < 2 * TAG:  # on a full sheet, a tag above would hide the line before
            tag.moveTopLeft(area.topRight())
        painter.fillRect(tag, colour)
        painter.setPen(QColor("white"))
        painter.drawText(tag, CENTRE, self.text)
