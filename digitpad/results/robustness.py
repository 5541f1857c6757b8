"""Accuracy against each change to the images, for the selected runs."""

from html import escape
from typing import override

import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QWidget

from digitpad.results.curves import STYLES
from digitpad.state.session import Session
from digitpad.text import tables
from digitpad.widgets import theme
from digitpad.widgets.chart import Chart
from digitpad.widgets.parts import GAP, MARGIN, STRETCH, Label, column, holder, row
from digitpad.widgets.saving import csv_button, png_button
from digitpad.widgets.views import Placeholder
from digitpad_engine.analysis.answers import percent
from digitpad_engine.api.robustness import MeasureRobustness, Point, Robustness
from digitpad_engine.data.source import Source
from digitpad_engine.ink.changes import CHANGES, Change
from digitpad_engine.progress import Progress
from digitpad_engine.runs.run import Run

MAX_RUNS = 6
DASHES = ("———", "– – –", "· · · · ·", "– · – ·")


def _style(runs: list[Run], place: int) -> int:
    return sum(each.record.model == runs[place].record.model for each in runs[:place]) % len(STYLES)


class ChangePlot(Chart):
    def __init__(self, change: Change) -> None:
        super().__init__((scale := CHANGES[change]).title)
        self._scale, self._runs = scale, list[Run]()
        self.points: list[list[Point]] = []
        self.save.hide()
        marks = scale.amounts[1::2]
        self.item.getAxis("bottom").setTicks([[(at, scale.text(at)) for at in marks]])
        self.item.getAxis("left").setTicks([[(at, f"{at:.0%}") for at in (0, 0.5, 1)]])
        self.item.setXRange(scale.amounts[0], scale.amounts[-1], padding=0.16)
        self.item.setYRange(0, 1, padding=0.1)

    def show_points(self, runs: list[Run], points: list[list[Point]]) -> None:
        self._runs, self.points = runs, points
        self.redraw()

    @override
    def redraw(self) -> None:
        self.item.clear()
        for place, (run, own) in enumerate(zip(self._runs, self.points, strict=True)):
            colour, style = theme.current().of(run.record.model), STYLES[_style(self._runs, place)]
            pen = pg.mkPen(colour, width=2.2 * self.devicePixelRatioF(), style=style)
            amounts, shares = [at.amount for at in own], [at.accuracy for at in own]
            self.item.addItem(pg.PlotCurveItem(amounts, shares, pen=pen, antialias=True))
        self.read_out(None)

    @override
    def read_out(self, x: float | None) -> None:
        amounts = self._scale.amounts
        place = -2 if x is None else min(range(len(amounts)), key=lambda n: abs(amounts[n] - x))
        shares = ", ".join(percent(own[place].accuracy, 1) for own in self.points)
        self.readout.setText(f"At {self._scale.text(amounts[place])}: {shares}")


class RobustnessView(QWidget):
    _found: Robustness

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._slot = session, session.slot(session.workers.files)
        self._request: MeasureRobustness | None = None
        self.plots = {change: ChangePlot(change) for change in CHANGES}
        self.legend, self.scope = Label(wrap=True), Label(kind="muted", wrap=True)
        self.legend.setTextFormat(Qt.TextFormat.RichText)
        saves = row(csv_button("Robustness", self, self._table), STRETCH)
        grid = QGridLayout()
        grid.setHorizontalSpacing(MARGIN)
        grid.setVerticalSpacing(GAP)
        for place, view in enumerate(
            (*self.plots.values(), holder(column(self.legend, self.scope, saves, STRETCH)))
        ):
            grid.addWidget(view, *divmod(place, 3))
            grid.setColumnStretch(place % 3, 1)
            grid.setRowStretch(place // 3, 1)
        self.whole = Placeholder(plots := holder(column(grid)))
        saves.insertWidget(0, png_button("Robustness", plots))
        self.setLayout(column(self.whole))
        self._slot.progressed.connect(self._wait)
        self._slot.reported.connect(self._show)
        self._slot.failed.connect(lambda error: self.whole.say(str(error)))

    def show_runs(self, runs: list[Run], source: Source | None) -> None:
        request = MeasureRobustness(tuple(runs[:MAX_RUNS]), source, self._session.device.choice)
        if request != self._request:
            self._request = request
            self._slot.start(request)

    @property
    def _runs(self) -> list[Run]:
        return list(self._request.runs) if self._request else []

    def _table(self) -> tables.Table:
        return tables.robustness(self._found, [run.record.name for run in self._runs])

    def _wait(self, progress: Progress) -> None:
        self.whole.say(f"Measuring… {progress.fraction:.0%}", ("Cancel", self._cancel))

    def _cancel(self) -> None:
        self._slot.cancel()
        if request := self._request:
            self.whole.say("Not measured.", ("Measure", lambda: self._slot.start(request)))

    def _show(self, found: Robustness) -> None:
        self._found, runs = found, self._runs
        for change, plot in self.plots.items():
            plot.show_points(
                runs, [[at for at in own if at.change == change] for own in found.points]
            )
        keys = (
            f'<b style="color: {theme.current().of(run.record.model).name()}">'
            f"{DASHES[_style(runs, place)]}</b> {escape(run.record.name[:40])}"
            for place, run in enumerate(runs)
        )
        self.legend.setText("<br>".join(keys))
        more = " Select more runs to overlay them." * (len(runs) == 1)
        self.scope.setText(f"Accuracy on {found.rows:,} unseen rows of {found.source}.{more}")
        self.whole.reveal()
