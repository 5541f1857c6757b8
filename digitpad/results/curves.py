"""Loss and accuracy against epochs, on scales that stay readable above 99%."""

from collections.abc import Callable
from dataclasses import dataclass
from html import escape
from math import log10
from typing import override

import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QWidget

from digitpad.widgets import theme
from digitpad.widgets.chart import Chart
from digitpad.widgets.parts import MARGIN, row
from digitpad_engine.analysis.answers import percent
from digitpad_engine.plans.settings import Model
from digitpad_engine.progress import CurvePoint

STYLES = (Qt.PenStyle.SolidLine, Qt.PenStyle.DashLine, Qt.PenStyle.DotLine, Qt.PenStyle.DashDotLine)


@dataclass(frozen=True)
class Series:
    name: str
    rows: str  # "training" or "validation"
    history: list[CurvePoint]
    model: Model | None  # which gives it its colour
    style: int = 0

    def points(self, measure: str) -> list[tuple[float, float]]:
        points = ((point.epoch, getattr(point, f"{self.rows}_{measure}")) for point in self.history)
        return [(epoch, value) for epoch, value in points if value is not None]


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


class CurvePlot(Chart):
    def __init__(self, scale: Scale) -> None:
        super().__init__(scale.measure.title(), "Epoch")
        self._scale = scale
        self._series: list[Series] = []
        self.curves: list[pg.PlotCurveItem] = []
        ticks = [(scale.height(at), text) for at, text in scale.ticks.items()]
        self.item.getAxis("left").setTicks([ticks])
        self.legend = self.item.addLegend(offset=scale.legend_corner)
        self.marker = pg.ScatterPlotItem(size=8, pen=None)
        self.item.addItem(self.marker)

    def show_series(self, series: list[Series], epochs: float) -> None:
        series = [each for each in series if each.points(self._scale.measure)]
        before, self._series = self._series, series
        self.item.setXRange(0, epochs, padding=0.04)
        if _looks(before) == _looks(series):
            self._plot()
        else:
            self.redraw()

    @override
    def redraw(self) -> None:
        colours = theme.current()
        for curve in self.curves:
            self.item.removeItem(curve)
        self.legend.setLabelTextColor(colours.text)
        self.legend.setLabelTextSize(f"{self.font().pointSizeF()}pt")
        self.curves = []
        for each in self._series:
            colour = colours.of(each.model) if each.model else QColor(colours.muted)
            width = 2.2 * self.devicePixelRatioF()  # pyqtgraph's pens count device pixels
            pen = pg.mkPen(colour, width=width, style=STYLES[each.style % len(STYLES)])
            name = escape(each.name[:48])  # a legend is HTML
            self.curves.append(pg.PlotCurveItem(pen=pen, name=name, antialias=True))
            self.item.addItem(self.curves[-1])
        self._plot()

    @override
    def read_out(self, x: float | None) -> None:
        """Mark each curve at its point nearest an epoch, or at its end."""
        nearest = [
            min(
                each.points(self._scale.measure),
                key=lambda at: -at[0] if x is None else abs(at[0] - x),
            )
            for each in self._series
        ]
        spots = [
            {"pos": (epoch, self._scale.height(value)), "brush": curve.opts["pen"].color()}
            for (epoch, value), curve in zip(nearest, self.curves, strict=True)
        ]
        self.marker.setData(spots)
        pairs = zip(self._series, nearest, strict=True)
        words = [f"{each.name} {self._scale.text(value)}" for each, (_, value) in pairs]
        if len({epoch for epoch, _ in nearest}) == 1:
            words.insert(0, f"Epoch {round(nearest[0][0], 2):g}")
        self.readout.setText(" · ".join(words))

    def _plot(self) -> None:
        heights = []
        for each, curve in zip(self._series, self.curves, strict=True):
            epochs, values = zip(*each.points(self._scale.measure), strict=True)
            heights += (own := list(map(self._scale.height, values)))
            curve.setData(list(epochs), own)
        low, high = min(heights, default=0), max(heights, default=0)
        slack = max(0.12, (0.9 - (high - low)) / 2)  # at least two ticks are always in view
        self.item.setYRange(max(low - slack, self._scale.height(0) - 0.04), high + slack, padding=0)
        self.read_out(None)


def _looks(series: list[Series]) -> list[object]:
    return [(each.name, each.model, each.style) for each in series]


class Curves(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.loss, self.accuracy = CurvePlot(LOSS), CurvePlot(ACCURACY)
        self.setLayout(row((self.loss, 1), (self.accuracy, 1), gap=MARGIN + 8))

    def show_history(self, history: list[CurvePoint], epochs: int, model: Model) -> None:
        training = Series("Training", "training", history, None, style=1)
        self.show_series([training, Series("Validation", "validation", history, model)], epochs)

    def show_series(self, series: list[Series], epochs: float) -> None:
        for plot in (self.loss, self.accuracy):
            plot.show_series(series, epochs)
