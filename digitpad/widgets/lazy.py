"""Keeps unseen views from costing anything."""

from collections.abc import Callable
from functools import cached_property
from typing import override

from PySide6.QtCore import QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from digitpad.widgets.focus import keep_tab_stops_together
from digitpad.widgets.parts import column

IDLE_MS = 80


class Lazy[View: QWidget](QWidget):
    """Builds a view when it is first seen, and as a rule fills it only while it is in sight."""

    def __init__(self, build: Callable[[], View]) -> None:
        super().__init__()
        self._build = build
        self._pending: Callable[[View], object] | None = None
        self._soon = QTimer(self, singleShot=True, interval=IDLE_MS)
        self._soon.timeout.connect(self._catch_up)
        self._layout = column()
        self.setLayout(self._layout)

    @property
    def built(self) -> bool:
        return bool(self._layout.count())

    @cached_property
    def view(self) -> View:
        self._layout.addWidget(view := self._build())
        view.ensurePolished()
        around = (each for each in self.window().findChildren(Lazy) if each.isAncestorOf(self))
        keep_tab_stops_together(next(around, self))  # only the outermost has kept its place
        return view

    def fill(self, action: Callable[[View], object], ahead: bool = False) -> None:
        """With `ahead`, a view that is slow to fill is filled soon, even out of sight."""
        self._pending = action
        if self.isVisible():
            self._catch_up()
        elif ahead:
            self._soon.start()

    @override
    def showEvent(self, event: QShowEvent) -> None:
        self._catch_up()

    def _catch_up(self) -> None:
        view, action, self._pending = self.view, self._pending, None
        if action:
            action(view)
        view.show()


def build_when_idle(window: QWidget, is_busy: Callable[[], bool]) -> None:
    """Build a window's unseen views one at a time, so that no later click has to build several."""

    def build_next() -> None:
        unbuilt = next((each for each in window.findChildren(Lazy) if not each.built), None)
        if unbuilt is None:
            timer.stop()
        elif not is_busy():
            unbuilt.view.hide()

    timer = QTimer(window, interval=IDLE_MS)
    timer.timeout.connect(build_next)
    timer.start()
