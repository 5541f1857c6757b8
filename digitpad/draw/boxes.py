"""The frames around the digits on the canvas."""

from dataclasses import dataclass

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from digitpad.widgets import theme
from digitpad.widgets.parts import CENTRE
from digitpad_engine.ink.writing import Box

TAG = 16
UNSELECTED = "#6d4ae0"  # unlike the ink and the canvas


@dataclass(frozen=True)
class Frame:
    box: Box
    text: str
    selected: bool

    def paint(self, painter: QPainter, area: QRectF) -> None:
        colour = QColor(theme.LIGHT.good if self.selected else UNSELECTED)
        painter.setPen(QPen(colour.lighter(125), 2.5 if self.selected else 1.5))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRoundedRect(area, 3, 3)
        width = painter.fontMetrics().horizontalAdvance(self.text) + 6
        tag = QRectF(area.left() - 1, max(0, area.top() - TAG), width, TAG)
        painter.fillRect(tag, colour)
        painter.setPen(QColor("white"))
        painter.drawText(tag, CENTRE, self.text)
