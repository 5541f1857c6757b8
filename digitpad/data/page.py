"""The Data tab: a table's summary beside its pictures and plots."""

from pathlib import Path

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from digitpad.data.browsing import AllRows, FirstRows, Sample
from digitpad.data.overview import Overview
from digitpad.state.loading import Loader
from digitpad.state.session import Session
from digitpad.text import tables
from digitpad.widgets.dialogs import ask_for_table
from digitpad.widgets.job_bar import JobBar
from digitpad.widgets.lazy import Lazy
from digitpad.widgets.notice import Notice
from digitpad.widgets.parts import MARGIN, Card, Label, Tile, button, choice, column, row
from digitpad.widgets.table import TablePanel
from digitpad.widgets.views import Placeholder, tab_widget
from engine.data.locating import Role
from engine.jobs.tables import OpenedTable

Source = tuple[Path | None, Role]


class DataPage(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._behind = True  # MNIST is read only once this is in sight
        self._sources: list[Source] = []
        self._wanted: Source = (None, "train")
        self.source: Source | None = None  # of the table in view
        self.loader, self.notice = Loader(session.workers.files), Notice()
        self.tables, self.rows = choice("Table shown", {}), Tile("Rows")
        self.oddities, self.groups = Label(kind="muted"), TablePanel("Each digit")
        self.overview, self.first_rows = Lazy(lambda: Overview(session)), Lazy(FirstRows)
        self.sample, self.all_rows = Lazy(lambda: Sample(session)), Lazy(lambda: AllRows(session))
        titles = ("Overview", "Examples", "All rows", "Table")
        views = (self.overview, self.sample, self.all_rows, self.first_rows)
        self.tabs = tab_widget(dict(zip(titles, views, strict=True)))
        self._views = Placeholder(self.tabs)

        picker = row((self.tables, 1), button("Open…", self._browse))
        loading = JobBar(self.loader)
        summary = column(picker, loading, self.rows, self.oddities, (self.groups, 1), gap=14)
        side = Card(summary)
        side.setFixedWidth(340)
        main = column(self.notice, (Card(column(self._views)), 1), gap=MARGIN)
        self.setLayout(row(side, (main, 1), gap=MARGIN, margin=MARGIN))

        self.tables.activated.connect(lambda place: self.open(*self._sources[place]))
        self.loader.reported.connect(self._show)
        self.loader.failed.connect(self.notice.warn)
        self.loader.busy_changed.connect(self._follow_loading)
        session.table_changed.connect(self._follow_training_table)

    def showEvent(self, event: QShowEvent) -> None:
        if self._behind:
            self._follow_training_table()

    def open(self, path: Path | None, role: Role = "train") -> None:
        self._wanted, training = (path, role), self._session.opened
        self.notice.hide()
        if training and self._wanted == (training.table.path, "train"):
            self.loader.cancel()
            self._show(training)
        else:
            self.loader.load(path, role)

    def _browse(self) -> None:
        if path := ask_for_table(self, "Look at a table"):
            self.open(path)

    def _follow_training_table(self) -> None:
        self._behind = not (self.isVisible() or self._session.opened)
        if not self._behind:
            self.open(self._session.opened.table.path if self._session.opened else None)

    def _follow_loading(self) -> None:
        if not self.loader.busy:
            self._list_tables()
        if self.source is None and self.loader.busy:
            self._views.say("Reading the table…")
        elif self.source is None:
            self._views.say("Open a table to see what it holds.", ("Open…", self._browse))

    def _list_tables(self) -> None:
        names: dict[Source, str] = {}
        if (training := self._session.opened) and training.table.path:
            names[training.table.path, "train"] = training.table.summary.name
            if test := training.test_path:
                names[test, "test"] = test.name if test != training.table.path else "Its test table"
        names |= {(None, "train"): "Built-in MNIST", (None, "test"): "MNIST's test set"}
        if self.source and self.source[0]:
            names.setdefault(self.source, self.source[0].name)
        self._sources = list(names)
        self.tables.clear()
        self.tables.addItems(list(names.values()))
        self.tables.setCurrentIndex(self._sources.index(self.source) if self.source else -1)

    def _show(self, opened: OpenedTable) -> None:
        self.source, summary = self._wanted, opened.table.summary
        self._list_tables()
        self.rows.show_figure(
            f"{summary.rows:,}", "labelled" if summary.labelled else "with no labels"
        )
        oddities = tables.oddities(opened.survey).items()
        self.oddities.setText("\n".join(f"{title}: {count:,}" for title, count in oddities))
        self.groups.show_table(tables.groups(opened.survey))
        self.overview.fill(lambda view: view.show_table(opened), ahead=True)
        self.sample.fill(lambda view: view.show_table(opened))
        self.all_rows.fill(lambda view: view.show_table(opened))
        self.first_rows.fill(lambda view: view.show_rows(opened.table), ahead=True)
        self._views.reveal()
