"""Three ways to look at a table's rows: a sample, all of them, and the raw numbers."""

import numpy as np
from PySide6.QtWidgets import QSpinBox, QWidget

from digitpad.state.session import Session
from digitpad.text.tables import Table
from digitpad.text.wording import counted
from digitpad.widgets.edit_bar import EditBar
from digitpad.widgets.gallery import Gallery
from digitpad.widgets.inspector import Inspector
from digitpad.widgets.parts import MARGIN, ElidedLabel, Label, button, choice, column, row
from digitpad.widgets.saving import png_button
from digitpad.widgets.table import TablePanel
from digitpad.widgets.theme import fix_width
from digitpad_engine.analysis.examples import Example
from digitpad_engine.api.tables import OpenedTable
from digitpad_engine.arrays import DIGITS, PIXELS, Rows
from digitpad_engine.data.source import Source
from digitpad_engine.data.table import DigitTable

FIRST_ROWS = 100


class Sample(QWidget):
    _opened: OpenedTable

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._random = np.random.default_rng(0)
        self.gallery = Gallery("Examples of each digit", grid=(DIGITS, DIGITS))
        self.inspector = Inspector(session, with_bars=False).following(self.gallery)
        self.shuffle = button("Shuffle", lambda: self.show_table(self._opened))
        heading = ElidedLabel("A hundred rows at random", "heading")
        above = row((heading, 1), png_button("Examples", self.gallery), self.shuffle)
        self.setLayout(column(above, (row((self.gallery, 1), self.inspector, gap=MARGIN), 1)))

    def show_table(self, opened: OpenedTable) -> None:
        self._opened = opened
        rows = opened.survey.sample(self._random)
        self.gallery.show_examples(
            len(rows), lambda n: Example.of(opened.table, rows[n]) if rows[n] >= 0 else None
        )


class AllRows(QWidget):
    _table: DigitTable

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._source: Source | None = None
        self._filters: dict[str, Rows] = {}
        self.gallery, self.count = Gallery("All rows"), ElidedLabel(kind="muted")
        self.inspector = Inspector(session, with_bars=False).following(self.gallery)
        self.filter = choice("Rows shown", {})
        fix_width(self.filter, 220)
        self.filter.setMaxVisibleItems(16)
        self.filter.activated.connect(self._show_rows)
        self.row = QSpinBox(minimum=1)
        self.row.setKeyboardTracking(False)
        self.row.setAccessibleName("Go to row")
        fix_width(self.row, 110)
        self.row.valueChanged.connect(self._go)
        self.row.lineEdit().returnPressed.connect(self._go)
        above = row(self.filter, (self.count, 1), Label("Go to row", "muted"), self.row)
        self.edits = EditBar(session, self.gallery)
        body = row((self.gallery, 1), self.inspector, gap=MARGIN)
        self.setLayout(column(above, (body, 1), self.edits))

    def show_table(self, opened: OpenedTable) -> None:
        is_again = self._source == opened.source  # a collection that has just been changed
        title, place = self.filter.currentText(), self.gallery.place
        self._table, self._source, survey = opened.table, opened.source, opened.survey
        self.edits.follow(self._table.summary, opened.source)
        self._filters = {"All rows": np.arange(self._table.summary.rows)}
        self._filters |= {
            f"Labelled {g.digit}": g.rows for g in survey.groups if g.digit is not None
        }
        self._filters |= {"Blank images": survey.blank, "Duplicates": survey.duplicates}
        self._filters["Altered copies"] = survey.disguised
        if self._table.summary.labelled:
            self._filters["Duplicates whose labels differ"] = survey.conflicts
        self.filter.clear()
        self.filter.addItems(list(self._filters))
        if is_again:
            self.filter.setCurrentText(title)
        self._show_rows()
        self.gallery.select(max(0, min(place * is_again, self.gallery.count - 1)))
        self.row.setMaximum(self._table.summary.rows)

    def _show_rows(self) -> None:
        table, rows = self._table, self._filters[self.filter.currentText()]
        self.count.setText(counted(len(rows), "row"))
        self.gallery.show_examples(len(rows), lambda place: Example.of(table, rows[place]))

    def _go(self) -> None:
        if self.filter.currentIndex():
            self.filter.setCurrentIndex(0)
            self._show_rows()
        self.gallery.select(self.row.value() - 1)


class FirstRows(TablePanel):
    def __init__(self) -> None:
        super().__init__("The first rows", uniform=68)

    def show_rows(self, table: DigitTable) -> None:
        columns = {"row": np.arange(1, table.summary.rows + 1), "label": table.labels}
        known = {name: each[:FIRST_ROWS] for name, each in columns.items() if each is not None}
        cells = np.column_stack([*known.values(), table.images[:FIRST_ROWS].reshape(-1, PIXELS)])
        self.show_table(Table([*known, *(f"pixel{n}" for n in range(PIXELS))], cells.tolist()))
