"""Plots with one mark for each digit: how many rows, and how much ink."""

from typing import override

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF
from PySide6.QtGui import QPolygonF
from PySide6.QtWidgets import QGraphicsPolygonItem

from digitpad.text.wording import counted
from digitpad.widgets import theme
from digitpad.widgets.chart import Chart
from digitpad_engine.analysis.survey import Group
from digitpad_engine.arrays import DIGITS

HALF_WIDTH = 0.38


class _DigitChart(Chart):
    def __init__(self, title: str, about: str) -> None:
        super().__init__(title)
        self._about = about
        self.groups: dict[int, Group] = {}

    def show_groups(self, groups: list[Group]) -> None:
        self.groups = {group.digit or 0: group for group in groups}
        names = ["All rows"] if groups[0].digit is None else list(map(str, range(DIGITS)))
        self.item.getAxis("bottom").setTicks([list(enumerate(names))])
        self.item.setXRange(-0.6, len(names) - 0.4, padding=0)
        self.redraw()
        self.read_out(None)

    @override
    def read_out(self, x: float | None) -> None:
        group = None if x is None else self.groups.get(round(x))
        if group is None:
            self.readout.setText(self._about)
        else:
            name = "All" if group.digit is None else f"Digit {group.digit}"
            rows = counted(len(group.rows), "row")
            self.readout.setText(f"{name}: {rows}, median ink {group.median_ink:.1f}")


class LabelChart(_DigitChart):
    def __init__(self) -> None:
        super().__init__("Labels", "The rows of each digit")

    @override
    def redraw(self) -> None:
        counts, colours = [len(group.rows) for group in self.groups.values()], theme.current()
        self.item.clear()
        if counts:
            bars = {"x": list(self.groups), "height": counts, "width": 2 * HALF_WIDTH}
            self.item.addItem(
                pg.BarGraphItem(**bars, brush=theme.faded(colours.good, 0.35), pen=colours.good)
            )
            self.item.setYRange(0, 1.06 * max(counts), padding=0)


class InkChart(_DigitChart):
    def __init__(self) -> None:
        super().__init__("Ink", "The mean pixel of each image, with the median marked")

    @override
    def redraw(self) -> None:
        colours = theme.current()
        self.item.clear()
        for x, group in self.groups.items():
            half = HALF_WIDTH * group.ink_density
            outline = np.c_[
                np.r_[x - half, x + half[::-1]], np.r_[group.ink_levels, group.ink_levels[::-1]]
            ]
            violin = QGraphicsPolygonItem(
                QPolygonF([QPointF(*point) for point in outline.tolist()])
            )
            violin.setBrush(theme.faded(colours.good, 0.35))
            violin.setPen(pg.mkPen(colours.good))
            self.item.addItem(violin)
        if self.groups:
            ends = np.add.outer(list(self.groups), (-0.22, 0.22)).ravel()
            medians = np.repeat([group.median_ink for group in self.groups.values()], 2)
            pen = pg.mkPen(colours.text, width=2)
            self.item.addItem(pg.PlotCurveItem(ends, medians, connect="pairs", pen=pen))
            top = max(group.ink_levels[-1] for group in self.groups.values())
            self.item.setYRange(0, 1.04 * top, padding=0)
