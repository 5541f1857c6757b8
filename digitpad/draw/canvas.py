"""The 28×28 canvas, for mouse, pen, touch and keyboard."""

import numpy as np
from PySide6.QtCore import QEvent, QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QEventPoint,
    QInputDevice,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QPointerEvent,
    QPointingDevice,
    QSinglePointEvent,
    QTabletEvent,
    QTouchEvent,
)
from PySide6.QtWidgets import QSizePolicy, QWidget

from digitpad.draw.boxes import Frame
from digitpad.state.history import History
from digitpad.widgets import theme
from digitpad.widgets.digits import crisp_square, paint_digit
from digitpad.widgets.parts import CENTRE
from engine.arrays import SIDE
from engine.ink.drawing import Drawing, Stroke

POINTER_EVENTS = {
    QEvent.Type.MouseButtonPress,
    QEvent.Type.MouseButtonDblClick,
    QEvent.Type.MouseMove,
    QEvent.Type.MouseButtonRelease,
    QEvent.Type.TabletPress,
    QEvent.Type.TabletMove,
    QEvent.Type.TabletRelease,
}
TAP = 0.4  # cells
ARROWS = {
    Qt.Key.Key_Left: QPointF(-1, 0),
    Qt.Key.Key_Right: QPointF(1, 0),
    Qt.Key.Key_Up: QPointF(0, -1),
    Qt.Key.Key_Down: QPointF(0, 1),
}


class Canvas(QWidget):
    pen_moved = Signal()
    digit_clicked = Signal(int)

    def __init__(self, history: History) -> None:
        super().__init__()
        self.erasing = self.pen_down = False
        self.frames: list[Frame] = []
        self._history = history
        self._finger = 0
        self._tapped: int | None = None  # the framed digit under a pen that has not moved yet
        self._key_cursor: QPointF | None = None
        history.replaced.connect(self._let_go)
        history.changed.connect(self.update)
        self.setAccessibleName("Drawing canvas")
        self.setAccessibleDescription("The arrow keys move the pen. Hold Shift to draw.")
        self.setAttribute(Qt.WidgetAttribute.WA_AcceptTouchEvents)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self.setCursor(Qt.CursorShape.CrossCursor)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMinimumSize(10 * SIDE, 10 * SIDE)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    @property
    def drawing(self) -> Drawing:
        page = self._history.page
        return page if isinstance(page, Drawing) else Drawing()

    def square(self) -> QRectF:
        return crisp_square(QRectF(self.rect()), self.devicePixelRatioF())

    def show_frames(self, frames: list[Frame]) -> None:
        if frames != self.frames:
            self.frames = frames
            self.update()

    def _area_of(self, frame: Frame) -> QRectF:
        square = self.square()
        return frame.area(square.topLeft(), cell := square.width() / SIDE, 1.2 * cell) & square

    def _begin(self, cell: QPointF, erases: bool) -> None:
        stroke = Stroke(np.array([[cell.x(), cell.y()]]), erases)
        self.pen_down = True
        self.pen_moved.emit()
        self._history.add(Drawing((*self.drawing.strokes, stroke), self.drawing.base))

    def _extend(self, cell: QPointF) -> None:
        if self.pen_down:
            self.pen_moved.emit()
            self._history.amend(self.drawing.extended(cell.x(), cell.y()))

    def _press(self, position: QPointF, erases: bool = False) -> None:
        self._key_cursor, erases = None, erases or self.erasing
        under = (
            n for n, frame in enumerate(self.frames) if self._area_of(frame).contains(position)
        )
        self._tapped = None if erases else next(under, None)
        if self.square().contains(position):
            self._begin(self._cell_at(position), erases)

    def _lift(self) -> None:
        if self.pen_down and self._tapped is not None and self.drawing.strokes[-1].size < TAP:
            self._history.withdraw()  # that was a click on a digit, not a dot
            self.digit_clicked.emit(self._tapped)
        self._let_go()
        self.pen_moved.emit()

    def _let_go(self) -> None:
        self.pen_down, self._tapped = False, None

    def _cell_at(self, position: QPointF) -> QPointF:
        square = self.square()
        return _inside((position - square.topLeft()) * (SIDE / square.width()))

    def _point(self, event: QSinglePointEvent) -> None:
        event.accept()  # or Qt repeats a pen's event as a mouse's
        if _on_screen(event):  # Windows repeats each touch as a mouse's event, accepted or not
            return
        if event.isEndEvent():
            self._lift()
        elif event.button() == Qt.MouseButton.NoButton:
            self._extend(self._cell_at(event.position()))
        elif event.button() != Qt.MouseButton.MiddleButton:
            flipped = event.pointerType() == QPointingDevice.PointerType.Eraser
            self._press(event.position(), flipped or event.button() == Qt.MouseButton.RightButton)

    def event(self, event: QEvent) -> bool:
        if event.type() in POINTER_EVENTS and isinstance(event, QMouseEvent | QTabletEvent):
            self._point(event)
        elif isinstance(event, QTouchEvent) and _on_screen(event):
            event.accept()
            if event.type() == QEvent.Type.TouchBegin:
                self._finger = event.points()[0].id()  # a palm that lands later is ignored
                self._press(event.points()[0].position())
            for point in event.points():
                if point.id() == self._finger and point.state() == QEventPoint.State.Updated:
                    self._extend(self._cell_at(point.position()))
            if event.type() in (QEvent.Type.TouchEnd, QEvent.Type.TouchCancel):
                self._lift()
        else:
            return super().event(event)
        return True

    def keyPressEvent(self, event: QKeyEvent) -> None:
        step = ARROWS.get(Qt.Key(event.key()))
        if step is None:
            super().keyPressEvent(event)
            return
        start = self._key_cursor or QPointF(SIDE / 2, SIDE / 4)
        self._key_cursor = _inside(start + step)
        if not event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self._let_go()
        elif not self.pen_down:
            self._begin(start, self.erasing)
        self._extend(self._key_cursor)
        self.update()

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Shift and self._key_cursor is not None:
            self._lift()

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
            if self._key_cursor is not None and self.hasFocus():
                painter.setPen(QPen(QColor(theme.DARK.cnn), 2))
                painter.drawEllipse(self._key_cursor * cell, cell, cell)
            elif self.drawing.untouched:
                font = self.font()
                font.setPixelSize(20)
                painter.setFont(font)
                painter.setPen(QColor(theme.DARK.muted))
                painter.drawText(QRectF(0, 0, side, side), CENTRE, "Draw a digit here")
            painter.resetTransform()
            for frame in self.frames:
                frame.paint(painter, self._area_of(frame))


def _inside(cell: QPointF) -> QPointF:
    return QPointF(min(max(cell.x(), 0), SIDE), min(max(cell.y(), 0), SIDE))


def _on_screen(event: QPointerEvent) -> bool:
    """A finger on a touchpad moves the mouse, and must not draw as well."""
    return event.deviceType() == QInputDevice.DeviceType.TouchScreen
