"""The log of submissions, with a cell for each one's score on the leaderboard."""

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QDialog, QHeaderView, QTableWidget, QTableWidgetItem, QWidget

from digitpad.text import tables
from digitpad.widgets.notice import Notice
from digitpad.widgets.parts import LEFT, MARGIN, STRETCH, Label, button, column, plain_tip, row
from digitpad.widgets.views import Placeholder
from digitpad_engine.runs.notes import Notes


class LogDialog(QDialog):
    def __init__(self, parent: QWidget, notes: Notes) -> None:
        super().__init__(parent)
        self._notes, self._keys = notes, list[str]()
        self.table, self.notice = QTableWidget(), Notice()
        self.table.setAccessibleName("Submissions")
        self.table.setProperty("kind", "cells")
        self.table.setTabKeyNavigation(False)
        self.table.verticalHeader().hide()
        header = self.table.horizontalHeader()
        header.setProperty("kind", "plain")
        header.setDefaultAlignment(LEFT)
        header.setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.table.itemChanged.connect(self._note_score)
        self._whole = Placeholder(self.table)
        hint = Label("Type the score that Kaggle gave into the last column.", "muted")
        below = row(hint, STRETCH, button("Close", self.reject))
        parts = (Label("Submissions", "title"), self.notice, (self._whole, 1), below)
        self.setLayout(column(*parts, gap=MARGIN, margin=20))
        self.setWindowTitle("Submissions")
        self.resize(820, 440)

    def present(self) -> None:
        self._fill()
        self.table.setCurrentCell(0, self.table.columnCount() - 1)
        self.table.setFocus()
        self.open()

    def _fill(self) -> None:
        with self.notice.reporting(), QSignalBlocker(self.table):
            stored = self._notes.submissions()
            log = stored.entries
            self._keys, shown = list(log), tables.submissions(list(log.values()))
            self.table.setRowCount(len(shown.rows))
            self.table.setColumnCount(len(shown.headings))
            self.table.setHorizontalHeaderLabels(shown.headings)
            for line, (entry, cells) in enumerate(zip(log.values(), shown.rows, strict=True)):
                for place, cell in enumerate(cells):
                    if not (item := self.table.item(line, place)):
                        self.table.setItem(line, place, item := QTableWidgetItem())
                    item.setText(str(cell))
                    item.setToolTip(plain_tip(f"{entry.file}, by {entry.run_name}"))
                    if place < len(cells) - 1:
                        item.setFlags(item.flags() & ~Qt.ItemFlag.ItemIsEditable)
            empty = "The submissions that you export are listed here."
            self._whole.reveal() if log else self._whole.say(empty)
            if stored.problems and not self.notice.isVisible():
                self.notice.warn("\n".join(stored.problems[:3]))

    def _note_score(self, item: QTableWidgetItem) -> None:
        self.notice.hide()
        with self.notice.reporting():
            self._notes.set_leaderboard(self._keys[item.row()], item.text())
        self._fill()
