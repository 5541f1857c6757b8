"""A message in place, with buttons for its remedies."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QPushButton, QSizePolicy

from digitpad.widgets.focus import keep_tab_stops_together
from digitpad.widgets.parts import Label, button, command, row, tool_button
from digitpad_engine.errors import DigitpadError

type Remedy = tuple[str, Callable[[], object]]


class Notice(QFrame):
    def __init__(self, dismissable: bool = True) -> None:
        super().__init__()
        self.message = Label(wrap=True)
        self.message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.message.setMinimumWidth(1)  # a long path must not widen the window
        self.is_warning = False
        self.buttons: list[QPushButton] = []
        self._remedies = row()
        dismiss = tool_button(command(self, "Dismiss", self.hide, icon="close"), False, "flat")
        layout = row((self.message, 1), self._remedies, dismiss)
        if not dismissable:
            dismiss.hide()
        layout.setContentsMargins(12, 8, 6, 8)
        self.setLayout(layout)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self.hide()

    def inform(self, text: str, *remedies: Remedy) -> None:
        self._show("notice", text, remedies)

    def warn(self, problem: Exception | str, *remedies: Remedy) -> None:
        self._show("error", str(problem), remedies)

    @contextmanager
    def reporting(self) -> Iterator[None]:
        try:
            yield
        except DigitpadError as error:
            self.warn(error)

    def _show(self, kind: str, text: str, remedies: tuple[Remedy, ...]) -> None:
        for old in self.buttons:
            old.hide()
            old.deleteLater()
        self.buttons = [button(name, partial(self._apply, respond)) for name, respond in remedies]
        for new in self.buttons:
            self._remedies.addWidget(new)
        keep_tab_stops_together(self)
        self.is_warning = kind == "error"
        self.message.setText(text)
        self.setAccessibleName(text)
        self.setProperty("kind", kind)
        self.style().polish(self)
        self.show()

    def _apply(self, respond: Callable[[], object]) -> None:
        self.hide()
        respond()
