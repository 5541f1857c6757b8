"""Keeps unseen views from costing anything."""

from collections.abc import Callable
from functools import cached_property
from typing import Generic, TypeVar

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from digitpad.widgets.parts import column

View = TypeVar("View", bound=QWidget)


class Lazy(QWidget, Generic[View]):
    """Builds a view when it is first seen, and fills it only while it is in sight."""

    def __init__(self, build: Callable[[], View]) -> None:
        super().__init__()
        self._build = build
        self._pending: Callable[[View], object] | None = None
        self._layout = column()
        self.setLayout(self._layout)

    @cached_property
    def view(self) -> View:
        self._layout.addWidget(view := self._build())
        return view

    def fill(self, action: Callable[[View], object]) -> None:
        self._pending = action
        if self.isVisible():
            self._catch_up()

    def showEvent(self, event: QShowEvent) -> None:
        self._catch_up()

    def _catch_up(self) -> None:
        view, action, self._pending = self.view, self._pending, None
        if action:
            action(view)
        view.show()
