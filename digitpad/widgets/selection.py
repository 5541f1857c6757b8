"""How a selected item looks, in the run list and the gallery alike."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QStyle, QStyleOptionViewItem

from digitpad.widgets import theme


def paint_selection(painter: QPainter, area: QRectF, option: QStyleOptionViewItem) -> None:
    colours, state = theme.current(), QStyle.StateFlag
    if not option.state & (state.State_HasFocus | state.State_Selected):
        return
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(
        QColor(colours.muted) if option.state & state.State_HasFocus else Qt.PenStyle.NoPen
    )
    painter.setBrush(
        QColor(colours.fill) if option.state & state.State_Selected else Qt.BrushStyle.NoBrush
    )
    painter.drawRoundedRect(area.adjusted(0.5, 0.5, -0.5, -0.5), 6, 6)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
