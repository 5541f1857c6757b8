"""A titled pyqtgraph plot in the app's style, which can be saved."""

from typing import override

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QWidget

from digitpad.widgets import theme
from digitpad.widgets.parts import ElidedLabel, column, row
from digitpad.widgets.saving import png_button


class Chart(QWidget):
    """Subclasses draw in `redraw`, and say in `read_out` what lies under the pointer."""

    def __init__(self, title: str, across: str = "") -> None:
        super().__init__()
        self._across = across
        self.readout = ElidedLabel(kind="muted")
        self.view = pg.PlotWidget(enableMenu=False)
        self.view.setAccessibleName(title)
        self.view.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.item = plot = self.view.getPlotItem()
        plot.setMouseEnabled(False, False)
        plot.ctrlMenu.setParent(self, Qt.WindowType.Popup)  # pyqtgraph leaves it without an owner
        plot.hideButtons()
        plot.disableAutoRange()
        plot.showGrid(y=True, alpha=0.16)
        for side in ("left", "bottom"):
            plot.getAxis(side).setStyle(maxTickLevel=0)
            plot.getAxis(side).enableAutoSIPrefix(False)
        plot.getAxis("bottom").setStyle(tickLength=4)
        self.view.scene().sigMouseMoved.connect(self._hover)
        self.save = png_button(title, self.view)
        above = row((ElidedLabel(title, "heading"), 1), self.save)
        self.setLayout(column(above, self.readout, (self.view, 1), gap=0))
        self._restyle()

    def redraw(self) -> None:
        raise NotImplementedError

    def read_out(self, x: float | None) -> None:
        raise NotImplementedError

    @override
    def leaveEvent(self, event: QEvent) -> None:
        self.read_out(None)

    @override
    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange:
            self._restyle()
            self.redraw()

    def _hover(self, position: QPointF) -> None:
        self.read_out(self.item.vb.mapSceneToView(position).x())

    def _restyle(self) -> None:
        colours = theme.current()
        self.view.setBackground(QColor(colours.card))
        for side in ("left", "bottom"):
            axis = self.item.getAxis(side)
            axis.setPen(colours.line)
            axis.setTickPen(colours.muted)
            axis.setTextPen(colours.muted)
        self.item.getAxis("left").setWidth(self.fontMetrics().horizontalAdvance("99.5%") + 10)
        if self._across:
            self.item.setLabel("bottom", self._across, color=colours.muted)
