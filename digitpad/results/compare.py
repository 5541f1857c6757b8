"""The selected run beside others: curves, settings, and head to head."""

from PySide6.QtWidgets import QMenu, QWidget

from digitpad.results.curves import Curves, Series
from digitpad.results.head_to_head import HeadToHead
from digitpad.state.session import Session
from digitpad.text import tables
from digitpad.widgets.lazy import Lazy
from digitpad.widgets.parts import ElidedLabel, column, menu_button, menu_text, row
from digitpad.widgets.table import TablePanel
from digitpad.widgets.views import Switch
from digitpad_engine.data.source import Source
from digitpad_engine.errors import DigitpadError
from digitpad_engine.runs.run import Run


class Compare(QWidget):
    _run: Run

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._shown: object = None
        self._others: list[str] = []  # ids
        self._source: Source | None = None
        chooser = menu_button("Compare with", self._list_runs)
        self.menu, self.names = chooser.menu(), ElidedLabel(kind="muted")
        self.curves, self.head_to_head = Lazy(Curves), Lazy(lambda: HeadToHead(session))
        self.settings = Lazy(lambda: TablePanel("Settings that differ"))
        self.switch = Switch(
            {"Curves": self.curves, "Settings": self.settings, "Head to head": self.head_to_head}
        )
        above = row(self.switch.buttons, chooser, (self.names, 1), gap=12)
        self.setLayout(column(above, (self.switch, 1)))

    def show_run(self, run: Run, source: Source | None) -> None:
        runs = self._session.runs
        if (shown := (run, source, runs.all, runs.also)) == self._shown:
            return
        self._others = list(runs.also) or self._others
        self._run, self._source, self._shown = run, source, shown
        if len(self._runs()) == 1:
            self._others = [
                next(other.id for other in self._session.runs.all if other.id != run.id)
            ]
        self._refresh()

    def _runs(self) -> list[Run]:
        chosen = set(self._others) - {self._run.id}
        return [self._run, *(run for run in self._session.runs.all if run.id in chosen)]

    def _list_runs(self, menu: QMenu) -> None:
        for run in self._session.runs.all:
            if run.id != self._run.id:
                action = menu.addAction(menu_text(run.record.name))
                action.setCheckable(True)
                action.setChecked(run.id in self._others)
                action.triggered.connect(lambda _=False, key=run.id: self._toggle(key))

    def _toggle(self, key: str) -> None:
        (self._others.remove if key in self._others else self._others.append)(key)
        self._refresh()

    def _refresh(self) -> None:
        runs, source = self._runs(), self._source
        self.names.setText(", ".join(run.record.name for run in runs[1:]))
        try:
            series = [_series(run, runs[:place]) for place, run in enumerate(runs)]
        except DigitpadError as error:
            self.names.setText(str(error))
            series = []
        epochs = max((point.epoch for each in series for point in each.history), default=1)
        self.curves.fill(lambda view: view.show_series(series, epochs))
        self.settings.fill(
            lambda view: view.show_table(tables.differences([r.record for r in runs]))
        )
        self.head_to_head.fill(lambda view: view.compare(runs, source))


def _series(run: Run, earlier: list[Run]) -> Series:
    """A run keeps its model's colour, and takes the next free style of line."""
    record, model = run.record, run.record.model
    style = sum(other.record.model == model for other in earlier)
    if not record.plan or record.plan.settings.validation or record.folds > 1:
        return Series(record.name, "validation", run.history(), model, style)
    return Series(f"{record.name[:36]} (training)", "training", run.history(), model, style)
