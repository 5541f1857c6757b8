"""A wide sheet to write numbers on, with thin, smooth ink."""

from typing import override

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen, QPolygonF

from digitpad.reading.marks import paint_marks
from digitpad.state.pages import Cell, Pages
from digitpad.widgets import theme
from digitpad.widgets.ink_surface import InkSurface
from digitpad.widgets.parts import CENTRE

UNIT = 4  # pixels
RULE_PITCH = 104


class Pad(InkSurface):
    def __init__(self, pages: Pages) -> None:
        super().__init__("Writing pad", pages.history)
        self._pages = pages
        self._cells: list[Cell] = []
        self._lines: dict[int, QPolygonF] = {}
        self.setMinimumSize(280, 200)
        pages.shown.connect(self._follow)
        for signal in (pages.selected, pages.corrected):
            signal.connect(self.update)
        self.box_clicked.connect(lambda place: pages.select(self._cells[place]))

    @override
    def paper(self) -> QRectF:
        return QRectF(self.rect())

    @override
    def unit(self) -> float:
        return UNIT

    def _follow(self) -> None:
        pad, self.boxes, self._cells = self._pages.pad, [], []
        for cell in pad.cells():
            for digit in content.digits if (content := pad.content(cell)) else []:
                left, top, right, bottom = digit.box
                self.boxes.append((left, top, right, (top + bottom) / 2))  # lower, a dot is a point
                self._cells.append(cell)
        self.update()

    @override
    def paintEvent(self, event: QPaintEvent) -> None:
        colours = theme.LIGHT
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QColor(theme.current().line))
            painter.setBrush(QColor("#fdfcf8"))
            painter.drawRoundedRect(self.paper().adjusted(0.5, 0.5, -0.5, -0.5), 8, 8)
            painter.setPen(QColor(colours.line))
            rules = range(RULE_PITCH, self.height() - 20, RULE_PITCH)
            painter.drawLines([QLineF(20, y + 0.5, self.width() - 20, y + 0.5) for y in rules])
            if self.drawing.untouched:
                painter.setPen(QColor(colours.muted))
                hint = "Write numbers here, or drop a photo, a scan or a PDF."
                painter.drawText(QRectF(0, 0, self.width(), RULE_PITCH + 30), CENTRE, hint)
            painter.setPen(
                QPen(QColor("#1d2b53"), 3, c=Qt.PenCapStyle.RoundCap, j=Qt.PenJoinStyle.RoundJoin)
            )
            lines = {}
            for path in self.drawing.pieces():
                key = hash(path.tobytes())
                lines[key] = self._lines.get(key) or QPolygonF(
                    [QPointF(*at) for at in (path * UNIT).tolist()]
                )
                painter.drawPolyline(lines[key]) if len(path) > 1 else painter.drawPoints(
                    lines[key]
                )
            self._lines = lines
            if self.key_cursor is not None and self.hasFocus():
                painter.drawEllipse(self.key_cursor * UNIT, 5, 5)
            if not self.pen_down:
                paint_marks(painter, self._pages, lambda box: self.area_of(box, 8))
