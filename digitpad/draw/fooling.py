"""Sliders that change the image that the models get."""

from dataclasses import replace
from functools import partial
from typing import override

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QCheckBox, QGridLayout, QSlider, QWidget

from digitpad.state.canvas import CanvasState
from digitpad.widgets.parts import GAP, RIGHT, STRETCH, Label, button, column, row
from digitpad_engine.ink.changes import CHANGES, Change, Changes

BOTH_WAYS = ("shift", "rotate")


class Fooling(QWidget):
    def __init__(self, state: CanvasState) -> None:
        super().__init__()
        self._state, grid = state, QGridLayout()
        self.sliders: dict[Change, QSlider] = {}
        self._amounts: dict[Change, Label] = {}
        for place, (change, scale) in enumerate(CHANGES.items()):
            slider = self.sliders[change] = QSlider(Qt.Orientation.Horizontal)
            high = round(max(scale.amounts) / scale.step)
            slider.setRange(
                -high if change in BOTH_WAYS else round(min(scale.amounts) / scale.step), high
            )
            slider.setPageStep(1)
            slider.setAccessibleName(scale.title)
            slider.valueChanged.connect(partial(self._slide, change))
            amount = self._amounts[change] = Label(kind="muted")
            amount.setAlignment(RIGHT)
            amount.setMinimumWidth(self.fontMetrics().horizontalAdvance("+1.5 px") + 4)
            for offset, widget in enumerate((Label(scale.title), slider, amount)):
                grid.addWidget(widget, place % 3, place // 3 * 4 + offset)
        self.centred = QCheckBox("Centre and resize")
        self.centred.setToolTip("Without it, the models get the canvas just as it is.")
        self.centred.toggled.connect(lambda centred: state.alter(state.changes, centred))
        self.reset = button("Reset", lambda: state.alter(Changes(), True))
        grid.addLayout(row(self.centred, STRETCH, self.reset), 2, 4, 1, 3)
        grid.setColumnMinimumWidth(3, 2 * GAP)
        grid.setSpacing(GAP - 2)
        self.setLayout(column(STRETCH, grid, STRETCH))
        state.changes_changed.connect(self._show)
        self._show()

    @override
    def hideEvent(self, event: QHideEvent) -> None:
        # Out of sight, the sliders would spoil answers with no sign of why.
        if not event.spontaneous() and self._state.is_altered:
            self._state.alter(Changes(), True)

    def _slide(self, change: Change, steps: int) -> None:
        changes = replace(self._state.changes, **{change: round(steps * CHANGES[change].step, 6)})
        self._state.alter(changes, self._state.centred)

    def _show(self) -> None:
        for change, slider in self.sliders.items():
            amount, scale = getattr(self._state.changes, change), CHANGES[change]
            with QSignalBlocker(slider):
                slider.setValue(round(amount / scale.step))
            self._amounts[change].setText(scale.text(amount))
        with QSignalBlocker(self.centred):
            self.centred.setChecked(self._state.centred)
        self.reset.setEnabled(self._state.is_altered)
