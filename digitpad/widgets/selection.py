"""How a selected item looks, in the run list and the gallery alike."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QStyle, QStyleOptionViewItem

from digitpad.widgets import theme

MARKED = QStyle.StateFlag.State_HasFocus | QStyle.StateFlag.State_Selected


def paint_selection(painter: QPainter, area: QRectF, option: QStyleOptionViewItem) -> None:
    if not option.state & MARKED:
        return
    colours, state = theme.current(), QStyle.StateFlag
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(
        QColor(colours.muted) if option.state & state.State_HasFocus else Qt.PenStyle.NoPen
    )
    painter.setBrush(
        QColor(colours.fill) if option.state & state.State_Selected else Qt.BrushStyle.NoBrush
    )
    painter.drawRoundedRect(area.adjusted(0.5, 0.5, -0.5, -0.5), 6, 6)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
