"""A surface to write on with a mouse, a pen, a finger or the keyboard."""

from typing import override

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import (
    QEventPoint,
    QInputDevice,
    QKeyEvent,
    QMouseEvent,
    QPointerEvent,
    QPointingDevice,
    QSinglePointEvent,
    QTabletEvent,
    QTouchEvent,
)
from PySide6.QtWidgets import QSizePolicy, QWidget

from digitpad.state.history import History
from digitpad_engine.ink.drawing import Drawing, Stroke
from digitpad_engine.ink.writing import Box

POINTER_EVENTS = {
    QEvent.Type.MouseButtonPress,
    QEvent.Type.MouseButtonDblClick,
    QEvent.Type.MouseMove,
    QEvent.Type.MouseButtonRelease,
    QEvent.Type.TabletPress,
    QEvent.Type.TabletMove,
    QEvent.Type.TabletRelease,
}
TAP = 0.4  # units
ARROWS = {
    Qt.Key.Key_Left: QPointF(-1, 0),
    Qt.Key.Key_Right: QPointF(1, 0),
    Qt.Key.Key_Up: QPointF(0, -1),
    Qt.Key.Key_Down: QPointF(0, 1),
}


class InkSurface(QWidget):
    """Subclasses say where the paper lies and how large a unit is, and paint it."""

    pen_moved = Signal()
    box_clicked = Signal(int)

    def __init__(self, name: str, history: History) -> None:
        super().__init__()
        self.erasing = self.pen_down = False
        self.boxes: list[Box] = []  # a click in one of these is no dot
        self.key_cursor: QPointF | None = None
        self._history = history
        self._finger = 0
        self._tapped: int | None = None  # the box under a pen that has not moved yet
        history.replaced.connect(self._let_go)
        # Qt paints before it writes to a pipe. A turn's delay lets the reading start meanwhile.
        history.changed.connect(lambda: QTimer.singleShot(0, self, self.update))
        self.setAccessibleName(name)
        self.setAccessibleDescription("The arrow keys move the pen. Hold Shift to draw.")
        self.setAttribute(Qt.WidgetAttribute.WA_AcceptTouchEvents)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self.setCursor(Qt.CursorShape.CrossCursor)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    @property
    def drawing(self) -> Drawing:
        return self._history.drawing

    def paper(self) -> QRectF:
        raise NotImplementedError

    def unit(self) -> float:
        raise NotImplementedError

    def area_of(self, box: Box, margin: float) -> QRectF:
        left, top, right, bottom = (edge * self.unit() for edge in box)
        area = QRectF(QPointF(left, top), QPointF(right, bottom)).translated(self.paper().topLeft())
        return area.adjusted(-margin, -margin, margin, margin) & self.paper()

    def _begin(self, point: QPointF, erases: bool) -> None:
        self.pen_down = True
        self.pen_moved.emit()
        self._history.begin(Stroke(np.array([[point.x(), point.y()]]), erases))

    def _extend(self, point: QPointF) -> None:
        if self.pen_down:
            self.pen_moved.emit()
            self._history.extend(point.x(), point.y())

    def _press(self, position: QPointF, erases: bool = False) -> None:
        self.key_cursor, erases = None, erases or self.erasing
        under = (n for n, box in enumerate(self.boxes) if self.area_of(box, 0).contains(position))
        self._tapped = None if erases else next(under, None)
        if self.paper().contains(position):
            self._begin(self._point_at(position), erases)

    def _lift(self) -> None:
        if self.pen_down and self._tapped is not None and self.drawing.strokes[-1].size < TAP:
            self._history.withdraw()
            self.box_clicked.emit(self._tapped)
        self._let_go()
        self.pen_moved.emit()

    def _let_go(self) -> None:
        self.pen_down, self._tapped = False, None

    def _point_at(self, position: QPointF) -> QPointF:
        return self._inside((position - self.paper().topLeft()) / self.unit())

    def _inside(self, point: QPointF) -> QPointF:
        size = self.paper().size() / self.unit()
        return QPointF(min(max(point.x(), 0), size.width()), min(max(point.y(), 0), size.height()))

    def _point(self, event: QSinglePointEvent) -> None:
        event.accept()  # or Qt repeats a pen's event as a mouse's
        if _on_screen(event):  # Windows repeats each touch as a mouse's event, accepted or not
            return
        if event.isEndEvent():
            self._lift()
        elif event.button() == Qt.MouseButton.NoButton:
            self._extend(self._point_at(event.position()))
        elif event.button() != Qt.MouseButton.MiddleButton:
            flipped = event.pointerType() == QPointingDevice.PointerType.Eraser
            self._press(event.position(), flipped or event.button() == Qt.MouseButton.RightButton)

    @override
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
                    self._extend(self._point_at(point.position()))
            if event.type() in (QEvent.Type.TouchEnd, QEvent.Type.TouchCancel):
                self._lift()
        else:
            return super().event(event)
        return True

    @override
    def keyPressEvent(self, event: QKeyEvent) -> None:
        step = ARROWS.get(Qt.Key(event.key()))
        if step is None:
            super().keyPressEvent(event)
            return
        start = self.key_cursor or QPointF(14, 7)
        self.key_cursor = self._inside(start + step)
        if not event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self._let_go()
        elif not self.pen_down:
            self._begin(start, self.erasing)
        self._extend(self.key_cursor)
        self.update()

    @override
    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Shift and self.key_cursor is not None:
            self._lift()


def _on_screen(event: QPointerEvent) -> bool:
    """A finger on a touchpad moves the mouse, and must not draw as well."""
    return event.deviceType() == QInputDevice.DeviceType.TouchScreen
