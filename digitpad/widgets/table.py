"""A titled table of figures that can be saved."""

from typing import override

from PySide6.QtCore import QAbstractTableModel, QSize, Qt
from PySide6.QtWidgets import QHeaderView, QTableView, QWidget

from digitpad.text.tables import Table
from digitpad.text.wording import cell_text
from digitpad.widgets.parts import LEFT, ROOT, ElidedLabel, Index, column, row
from digitpad.widgets.saving import csv_button

DISPLAY = Qt.ItemDataRole.DisplayRole


class _Cells(QAbstractTableModel):
    table = Table([], [])
    heading_size = QSize()

    @override
    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.table.rows)

    @override
    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self.table.headings)

    @override
    def data(self, index: Index, role: int = DISPLAY) -> str | None:
        return cell_text(self.table.rows[index.row()][index.column()]) if role == DISPLAY else None

    @override
    def headerData(self, section: int, orientation: Qt.Orientation, role: int = DISPLAY) -> object:
        if role == Qt.ItemDataRole.SizeHintRole:  # or Qt measures hundreds of pixels' headings
            return self.heading_size
        is_heading = role == DISPLAY and orientation == Qt.Orientation.Horizontal
        return self.table.headings[section] if is_heading else None


class TablePanel(QWidget):
    def __init__(self, title: str, widths: tuple[int, ...] = (), uniform: int = 0) -> None:
        """Columns share the room, unless the first have `widths` or all are `uniform`."""
        super().__init__()
        self._cells, self._widths = _Cells(self), widths
        self.heading, self.view = ElidedLabel(title, "heading"), QTableView()
        self._cells.heading_size = QSize(0, self.fontMetrics().height() + 4)
        self.view.setModel(self._cells)
        self.view.setAccessibleName(title)
        self.view.setProperty("kind", "figures")
        self.view.setShowGrid(False)
        self.view.setWordWrap(False)
        self.view.setTabKeyNavigation(False)
        self.view.setAlternatingRowColors(True)
        self.view.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.view.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.view.verticalHeader().hide()
        self.view.verticalHeader().setMinimumSectionSize(1)
        self.view.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 5)
        header = self.view.horizontalHeader()
        header.setProperty("kind", "plain")
        header.setDefaultAlignment(LEFT)
        header.setHighlightSections(False)
        header.setSectionsClickable(False)
        header.setStretchLastSection(bool(widths))
        if uniform:
            header.setDefaultSectionSize(uniform)
        elif not widths:
            header.setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.save = csv_button(title, self, lambda: self.table)
        self.setLayout(column(row((self.heading, 1), self.save), (self.view, 1), gap=2))

    @property
    def table(self) -> Table:
        return self._cells.table

    def show_table(self, table: Table) -> None:
        self._cells.beginResetModel()
        self._cells.table = table
        self._cells.endResetModel()
        for place, width in enumerate(self._widths):
            self.view.setColumnWidth(place, width)
