"""What has been drawn, for undo and redo."""

from dataclasses import replace

from PySide6.QtCore import QObject, Signal

from digitpad_engine.ink.drawing import Drawing, Stroke

MAX_STEPS = 200


class History(QObject):
    replaced = Signal()  # by something other than the pen
    changed = Signal()

    def __init__(self, parent: QObject, blank: Drawing) -> None:
        super().__init__(parent)
        self._blank, self._drawings, self._place = blank, [blank], 0

    @property
    def drawing(self) -> Drawing:
        return self._drawings[self._place]

    @property
    def can_undo(self) -> bool:
        return self._place > 0

    @property
    def can_redo(self) -> bool:
        return self._place < len(self._drawings) - 1

    def begin(self, stroke: Stroke) -> None:
        self._add(replace(self.drawing, strokes=(*self.drawing.strokes, stroke)))

    def extend(self, x: float, y: float) -> None:
        self._drawings[self._place] = self.drawing.extended(x, y)
        self.changed.emit()

    def withdraw(self) -> None:
        """Forget the last step, as if it had never been."""
        del self._drawings[self._place :]
        self._place -= 1
        self.changed.emit()

    def load(self, drawing: Drawing) -> None:
        self.replaced.emit()
        self._add(drawing)

    def clear(self) -> None:
        if not self.drawing.untouched:
            self.load(self._blank)

    def undo(self) -> None:
        self._move(-self.can_undo)

    def redo(self) -> None:
        self._move(+self.can_redo)

    def _add(self, drawing: Drawing) -> None:
        self._drawings = [*self._drawings[: self._place + 1], drawing][-MAX_STEPS - 1 :]
        self._place = len(self._drawings) - 1
        self.changed.emit()

    def _move(self, steps: int) -> None:
        self.replaced.emit()
        self._place += steps
        self.changed.emit()
