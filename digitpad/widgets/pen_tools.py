"""The commands that go with any surface to write on."""

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QBoxLayout

from digitpad.state.history import History
from digitpad.widgets.ink_surface import InkSurface
from digitpad.widgets.parts import command, row, tool_button


class PenTools(QObject):
    def __init__(self, surface: InkSurface, history: History) -> None:
        super().__init__(surface)
        self._surface, self._history = surface, history
        self.pen = command(self, "&Pen", self._pick, "P", "pen")
        self.eraser = command(self, "&Eraser", self._pick, "E", "eraser")
        self.undo = command(self, "&Undo", history.undo, QKeySequence.StandardKey.Undo, "undo")
        self.redo = command(self, "&Redo", history.redo, "Ctrl+Shift+Z", "redo")
        self.redo.setShortcuts([self.redo.shortcut(), QKeySequence("Ctrl+Y")])
        self.clear = command(self, "C&lear", history.clear, "C", "bin")
        self._tools = QActionGroup(self)
        for tool in (self.pen, self.eraser):
            self._tools.addAction(tool).setCheckable(True)
        self.pen.setChecked(True)
        self._active = True
        history.changed.connect(self._enable)
        self._enable()

    @property
    def groups(self) -> list[list[QAction]]:
        return [[self.undo, self.redo], [self.pen, self.eraser, self.clear]]

    def buttons(self) -> QBoxLayout:
        plain = (self.pen, self.eraser, self.undo, self.redo)
        return row(
            *(tool_button(action, with_text=False) for action in plain),
            tool_button(self.clear),
            gap=6,
        )

    def set_active(self, active: bool) -> None:
        """Keys elsewhere must not change the ink, and macOS ignores a shortcut's context."""
        self._active = active
        self._enable()

    def _pick(self) -> None:
        self._surface.erasing = self.eraser.isChecked()

    def _enable(self) -> None:
        self._tools.setEnabled(self._active)
        self.clear.setEnabled(self._active)
        self.undo.setEnabled(self._active and self._history.can_undo)
        self.redo.setEnabled(self._active and self._history.can_redo)
