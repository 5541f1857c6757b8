"""Loss and accuracy against epochs, on scales that stay readable above 99%."""

from collections.abc import Callable
from dataclasses import dataclass
from math import log10

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QWidget

from digitpad.widgets import theme
from digitpad.widgets.parts import MARGIN, RIGHT, ElidedLabel, Label, column, row
from engine.analysis.answers import percent
from engine.nets.settings import Model
from engine.progress import CurvePoint

SERIES = ("training", "validation")


@dataclass(frozen=True)
class Scale:
    measure: str
    height: Callable[[float], float]
    text: Callable[[float], str]
    ticks: dict[float, str]
    legend_corner: tuple[int, int]


LOSS = Scale(
    "loss",
    lambda loss: log10(max(loss, 1e-4)),
    lambda loss: f"{loss:.4f}",
    {step * 10.0**power: f"{step * 10.0**power:g}" for power in range(-4, 3) for step in (1, 2, 5)},
    (-8, 8),
)
# The height is the logarithm of the error, so 99% to 99.5% is nearly as tall as 80% to 90%.
ACCURACY = Scale(
    "accuracy",
    lambda accuracy: -log10(1.001 - accuracy),
    percent,
    {tick / 100: f"{tick:g}%" for tick in (0, 50, 80, 90, 95, 98, 99, 99.5, 99.8, 100)},
    (-8, -8),
)


class Plot(QWidget):
    def __init__(self, scale: Scale) -> None:
        super().__init__()
        self._scale = scale
        self._history: list[CurvePoint] = []
        self._model: Model = "cnn"
        self.readout = ElidedLabel(kind="muted")
        self.readout.setAlignment(RIGHT)
        self.view = pg.PlotWidget(enableMenu=False)
        self.view.setAccessibleName(f"{scale.measure.title()} curves")
        self.view.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.item = plot = self.view.getPlotItem()
        plot.setMouseEnabled(False, False)
        plot.hideButtons()
        plot.showGrid(y=True, alpha=0.16)
        plot.getAxis("left").setTicks(
            [[(scale.height(at), text) for at, text in scale.ticks.items()]]
        )
        plot.getAxis("left").setWidth(48)
        plot.getAxis("bottom").setStyle(maxTickLevel=0, tickLength=4)
        plot.getAxis("bottom").enableAutoSIPrefix(False)
        self.legend = plot.addLegend(offset=scale.legend_corner)
        self.curves = {name: pg.PlotCurveItem(name=name.title(), antialias=True) for name in SERIES}
        self.marker = pg.ScatterPlotItem(size=8, pen=None)
        for drawn in (*self.curves.values(), self.marker):
            plot.addItem(drawn)
        self.view.scene().sigMouseMoved.connect(self._hover)
        heading = Label(scale.measure.title(), "heading")
        self.setLayout(column(row(heading, (self.readout, 1)), (self.view, 1), gap=4))
        self._restyle()

    def show_history(self, history: list[CurvePoint], epochs: int, model: Model) -> None:
        self._history = history
        if model != self._model:
            self._model = model
            self._restyle()
        heights = []
        for name, curve in self.curves.items():
            points = [(point.epoch, self._values(point).get(name)) for point in history]
            ys = [self._scale.height(value) for _, value in points if value is not None]
            curve.setData([epoch for epoch, value in points if value is not None], ys)
            heights += ys
        low, high = (min(heights), max(heights)) if heights else (0.0, 0.0)
        slack = max(0.12, (0.9 - (high - low)) / 2)  # at least two ticks are always in view
        self.item.setXRange(0, epochs, padding=0.02)
        self.item.setYRange(low - slack, high + slack, padding=0)
        self._read_out(history[-1] if history else None)

    def leaveEvent(self, event: QEvent) -> None:
        self._read_out(self._history[-1] if self._history else None)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange:
            self._restyle()

    def _values(self, point: CurvePoint) -> dict[str, float]:
        values = {name: getattr(point, f"{name}_{self._scale.measure}") for name in SERIES}
        return {name: value for name, value in values.items() if value is not None}

    def _hover(self, position: QPointF) -> None:
        epoch = self.item.vb.mapSceneToView(position).x()
        self._read_out(min(self._history, key=lambda at: abs(at.epoch - epoch), default=None))

    def _read_out(self, point: CurvePoint | None) -> None:
        values = self._values(point) if point else {}
        heights = [self._scale.height(value) for value in values.values()]
        epoch = point.epoch if point else 0
        brushes = [self.curves[name].opts["pen"].color() for name in values]
        self.marker.setData([epoch] * len(heights), heights, brush=brushes or None)
        words = [f"{name} {self._scale.text(value)}" for name, value in values.items()]
        self.readout.setText(" · ".join([f"epoch {round(epoch, 2):g}", *words]) if point else "")

    def _restyle(self) -> None:
        colours = theme.current()
        self.view.setBackground(QColor(colours.card))
        for side in ("left", "bottom"):
            axis = self.item.getAxis(side)
            axis.setPen(colours.line)
            axis.setTickPen(colours.muted)
            axis.setTextPen(colours.muted)
        self.item.setLabel("bottom", "Epoch", color=colours.muted)
        self.curves["training"].setPen(colours.muted, width=2, style=Qt.PenStyle.DashLine)
        self.curves["validation"].setPen(colours.of(self._model), width=2.5)
        for _, label in self.legend.items:
            label.setText(label.text, color=colours.text)


class Curves(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.loss, self.accuracy = Plot(LOSS), Plot(ACCURACY)
        self.setLayout(row((self.loss, 1), (self.accuracy, 1), gap=MARGIN + 8))

    def show_history(self, history: list[CurvePoint], epochs: int, model: Model) -> None:
        for plot in (self.loss, self.accuracy):
            plot.show_history(history, epochs, model)
