"""The outlines around the numbers that were read, on a picture or on the pad."""

from collections.abc import Callable

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from digitpad.state.pages import Pages
from digitpad.widgets import theme
from digitpad_engine.ink.writing import Box


def paint_marks(painter: QPainter, pages: Pages, area_of: Callable[[Box], QRectF]) -> None:
    """A doubtful number's outline is dashed as well as red. Paper is light in either theme."""
    sheet, colours = pages.current, theme.LIGHT
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    for cell in sheet.cells():
        if not (content := sheet.content(cell)):
            continue
        selected, doubtful = cell == pages.cell, sheet.is_doubtful(cell)
        colour = QColor(colours.bad if doubtful else colours.good)
        style = Qt.PenStyle.DashLine if doubtful and not selected else Qt.PenStyle.SolidLine
        width = 2.5 if selected else 1.6 if doubtful else 1
        painter.setPen(
            QPen(colour if selected or doubtful else theme.faded(colour, 0.45), width, style)
        )
        painter.setBrush(theme.faded(colour, 0.12 * (selected or doubtful)))
        painter.drawRoundedRect(area_of(content.box), 4, 4)
