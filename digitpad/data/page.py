"""The Data tab: a table's summary beside its pictures and plots."""

from pathlib import Path
from typing import override

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from digitpad.data.browsing import AllRows, FirstRows, Sample
from digitpad.data.overview import Overview
from digitpad.state.session import Session
from digitpad.state.table import load
from digitpad.text import sentences, tables
from digitpad.widgets.dialogs import ask_for_table
from digitpad.widgets.job_bar import JobBar
from digitpad.widgets.lazy import Lazy
from digitpad.widgets.notice import Notice
from digitpad.widgets.parts import MARGIN, Card, Label, Tile, button, choice, column, row
from digitpad.widgets.table import TablePanel
from digitpad.widgets.theme import fix_width
from digitpad.widgets.views import Placeholder, tab_widget
from digitpad_engine.api.tables import OpenedTable
from digitpad_engine.data.source import Mnist, Source, TableFile
from digitpad_engine.runs.collections import Collection


class DataPage(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._behind = True  # MNIST is read only once this is in sight
        self._sources: list[Source] = []
        self.source: Source | None = None  # of the table in view
        self._to_adopt: Source | None = None
        self.loading, self.notice = session.slot(session.workers.files), Notice()
        self.tables, self.rows = choice("Table shown", {}), Tile("Rows")
        self.oddities, self.groups = Label(kind="muted", wrap=True), TablePanel("Each digit")
        self.overview, self.first_rows = Lazy(lambda: Overview(session)), Lazy(FirstRows)
        self.sample, self.all_rows = Lazy(lambda: Sample(session)), Lazy(lambda: AllRows(session))
        titles = ("Overview", "Examples", "All rows", "Table")
        views = (self.overview, self.sample, self.all_rows, self.first_rows)
        self.tabs = tab_widget(dict(zip(titles, views, strict=True)))
        self._views = Placeholder(self.tabs)

        picker = row((self.tables, 1), button("Open…", self._browse))
        loading = JobBar(self.loading)
        summary = column(picker, loading, self.rows, self.oddities, (self.groups, 1), gap=14)
        side = Card(summary)
        fix_width(side, 340)
        main = column(self.notice, (Card(column(self._views)), 1), gap=MARGIN)
        self.setLayout(row(side, (main, 1), gap=MARGIN, margin=MARGIN))

        self.tables.activated.connect(lambda place: self.open(self._sources[place]))
        self.loading.reported.connect(self._accept)
        self.loading.failed.connect(self.notice.warn)
        self.loading.busy_changed.connect(self._follow_loading)
        session.table.changed.connect(self._follow_training_table)
        session.samples.changed.connect(self._follow_collection)

    @override
    def showEvent(self, event: QShowEvent) -> None:
        self._list_tables()
        if self._behind:
            self._follow_training_table()

    def browse_rows(self, source: Source) -> None:
        self.open(source)
        self.tabs.setCurrentIndex(2)

    def open_file(self, path: Path) -> None:
        """Show a table and, if it has labels, make it the one to train on."""
        self._behind = False
        self._to_adopt = TableFile(path.absolute())
        self.notice.hide()
        load(self.loading, self._to_adopt)

    def open(self, source: Source) -> None:
        self._behind = False
        self._to_adopt = None
        training = self._session.table.opened
        self.notice.hide()
        if training and source == training.source:
            self.loading.cancel()
            self._show(training)
        else:
            load(self.loading, source)

    def _browse(self) -> None:
        if path := ask_for_table(self, "Open a table"):
            self.open_file(path)

    def _accept(self, opened: OpenedTable) -> None:
        if opened.source == self._to_adopt and opened.table.summary.labelled:
            self._session.table.adopt(opened)  # which this page follows
        else:
            self._show(opened)

    def _follow_training_table(self) -> None:
        self._behind = not (self.isVisible() or self._session.table.opened)
        if not self._behind:
            self.open(self._session.table.source)

    def _follow_collection(self, collection: Collection) -> None:
        if collection.source != self.source:
            return
        if collection.count():
            load(self.loading, collection.source)
        else:
            undo = ("Undo", lambda: self._session.samples.undo(collection))
            self._views.say(f"{collection.name} is empty.", undo)

    def _follow_loading(self) -> None:
        if not self.loading.busy:
            self._list_tables()
        if self.source is None and self.loading.busy:
            self._views.say("Reading the table…")
        elif self.source is None:
            self._views.say("Open a table to see what it holds.", ("Open…", self._browse))

    def _list_tables(self) -> None:
        names: dict[Source, str] = {}
        table = self._session.table
        if table.opened:
            names[table.source] = table.opened.table.summary.name
        if test := table.test:
            names[test] = test.name if test.path != table.source.path else "Its test table"
        names |= {each.source: each.name for each in self._session.store.collections()}
        names |= {Mnist(): "Built-in MNIST", Mnist("test"): Mnist("test").name}
        if self.source:
            names.setdefault(self.source, self.source.name)
        self._sources = list(names)
        self.tables.clear()
        self.tables.addItems(list(names.values()))
        self.tables.setCurrentIndex(self._sources.index(self.source) if self.source else -1)

    def _show(self, opened: OpenedTable) -> None:
        self.source, summary = opened.source, opened.table.summary
        self._list_tables()
        self.rows.show_figure(
            f"{summary.rows:,}", "labelled" if summary.labelled else "with no labels"
        )
        oddities = tables.oddities(opened.survey).items()
        lines = [f"{title}: {count:,}" for title, count in oddities] + sentences.remarks(summary)
        self.oddities.setText("\n".join(lines))
        self.groups.show_table(tables.groups(opened.survey))
        self.overview.fill(lambda view: view.show_table(opened), ahead=True)
        self.sample.fill(lambda view: view.show_table(opened))
        self.all_rows.fill(lambda view: view.show_table(opened))
        self.first_rows.fill(lambda view: view.show_rows(opened.table), ahead=True)
        self._views.reveal()
