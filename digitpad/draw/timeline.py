"""A slider through a run's snapshots, over its curve of accuracy."""

from contextlib import suppress
from typing import override

import numpy as np
from PySide6.QtCore import QPointF, QSignalBlocker, Qt, QTimer
from PySide6.QtGui import QPainter, QPaintEvent, QPolygonF
from PySide6.QtWidgets import QSlider, QWidget

from digitpad.state.session import Session
from digitpad.widgets import theme
from digitpad.widgets.parts import ElidedLabel, row
from digitpad_engine.arrays import DIGITS
from digitpad_engine.errors import DigitpadError
from digitpad_engine.runs.run import Run

HANDLE = 7  # pixels to each side, as in the style sheet


class _CurveSlider(QSlider):
    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.run: Run | None = None
        self.accuracies: list[float] = []  # at each of its stops
        self.setAccessibleName("Moment of training")
        self.setToolTip("Go back through the run's training. Behind it is its accuracy.")
        self.setFixedHeight(26)
        self.setPageStep(1)

    @override
    def paintEvent(self, event: QPaintEvent) -> None:
        if self.run and self.accuracies:
            across = np.linspace(HANDLE, self.width() - HANDLE, len(self.accuracies))
            heights = self.height() * (1 - np.array(self.accuracies))
            corners = [QPointF(at, self.height()) for at in (across[-1], across[0])]
            with QPainter(self) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(theme.faded(theme.current().of(self.run.record.model), 0.25))
                painter.drawPolygon(QPolygonF([*map(QPointF, across, heights), *corners]))
        super().paintEvent(event)


class Timeline(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._state, self._training = session.canvas, session.training
        self.slider, self.label = _CurveSlider(), ElidedLabel(kind="muted")
        self.setLayout(row((self.label, 2), (self.slider, 5)))
        self.slider.valueChanged.connect(self._slide)
        self._state.moment_changed.connect(self._show)
        self.hide()
        QTimer.singleShot(0, self, self._show)  # a widget with no parent would show as a window

    def _slide(self, place: int) -> None:
        self._state.go_to(place if place < self.slider.maximum() else None)

    def _show(self) -> None:
        state, live = self._state, self._training.moment
        runs = [state.chosen[state.side], *state.chosen]
        run = next((each for each in runs if each.is_live or each.record.snapshots), None)
        self.setVisible(run is not None)
        if not run:
            return
        self.slider.setEnabled(not run.is_live)
        if run != self.slider.run:
            self.slider.run, self.slider.accuracies = run, _accuracies(run)
        epochs, stage = run.record.snapshots, state.stage_of(run)
        with QSignalBlocker(self.slider):
            self.slider.setMaximum(len(epochs))
            self.slider.setValue(len(epochs) if stage is None else stage)
        if run.is_live and live:
            self.label.setText(f"Training: epoch {live.epoch:.2f}")
        elif stage is None:
            self.label.setText("Fully trained" if not run.record.stopped else "As it was stopped")
        else:
            self.label.setText(f"At epoch {epochs[stage]:.3g}" if stage else "Before training")


def _accuracies(run: Run) -> list[float]:
    with suppress(DigitpadError):
        if history := [] if run.is_live else run.history():
            epochs = [0, *(point.epoch for point in history)]
            known = [each.validation_accuracy or each.training_accuracy for each in history]
            stops = [*run.record.snapshots, epochs[-1]]
            return list(np.interp(stops, epochs, [1 / DIGITS, *known]))
    return []
