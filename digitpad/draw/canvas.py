"""The 28×28 canvas."""

from typing import override

from PySide6.QtCore import QLineF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QPainter, QPaintEvent, QPen

from digitpad.draw.boxes import Frame
from digitpad.state.history import History
from digitpad.widgets import theme
from digitpad.widgets.digits import crisp_square, paint_digit
from digitpad.widgets.ink_surface import InkSurface
from digitpad.widgets.parts import CENTRE
from digitpad_engine.arrays import SIDE


class Canvas(InkSurface):
    labelled = Signal(int)
    entered = Signal()

    def __init__(self, history: History) -> None:
        super().__init__("Drawing canvas", history)
        self.frames: list[Frame] = []
        self.hint = "Draw a digit here"
        self.setMinimumSize(8 * SIDE, 8 * SIDE)

    @override
    def paper(self) -> QRectF:
        return crisp_square(QRectF(self.rect()), self.devicePixelRatioF())

    @override
    def unit(self) -> float:
        return self.paper().width() / SIDE

    def show_frames(self, frames: list[Frame]) -> None:
        if frames != self.frames:
            self.frames, self.boxes = frames, [frame.box for frame in frames]
            self.update()

    @override
    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.text() in list("0123456789"):
            self.labelled.emit(int(event.text()))
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.entered.emit()
        else:
            super().keyPressEvent(event)

    @override
    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            square = paint_digit(painter, QRectF(self.rect()), self.drawing.cells())
            cell = square.width() / SIDE
            painter.translate(square.topLeft())
            side, marks = square.width(), [cell * line for line in range(1, SIDE)]
            painter.setPen(QPen(theme.faded("#7d8697", 0.22), 0))
            painter.drawLines([QLineF(mark, 0, mark, side) for mark in marks])
            painter.drawLines([QLineF(0, mark, side, mark) for mark in marks])
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if self.key_cursor is not None and self.hasFocus():
                painter.setPen(QPen(QColor(theme.DARK.cnn), 2))
                painter.drawEllipse(self.key_cursor * cell, cell, cell)
            elif self.drawing.untouched:
                font = self.font()
                font.setPixelSize(20)
                painter.setFont(font)
                painter.setPen(QColor(theme.DARK.muted))
                painter.drawText(QRectF(0, 0, side, side), CENTRE, self.hint)
            painter.resetTransform()
            for frame in self.frames:
                frame.paint(painter, self.area_of(frame.box, 1.2 * cell))
