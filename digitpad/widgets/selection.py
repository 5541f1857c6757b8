"""How a selected item looks, in the run list and the gallery alike."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from digitpad.widgets import theme


def paint_selection(painter: QPainter, area: QRectF, selected: bool, focused: bool) -> None:
    colours = theme.current()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(QColor(colours.muted) if focused else Qt.PenStyle.NoPen)
    painter.setBrush(QColor(colours.fill) if selected else Qt.BrushStyle.NoBrush)
    painter.drawRoundedRect(area.adjusted(0.5, 0.5, -0.5, -0.5), 6, 6)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
