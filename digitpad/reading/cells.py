"""The numbers as a table to check and correct."""

from typing import Any, override

from PySide6.QtCore import QAbstractTableModel, QModelIndex, Qt
from PySide6.QtGui import QColor, QFont, QKeyEvent
from PySide6.QtWidgets import QAbstractItemDelegate, QHeaderView, QTableView, QWidget

from digitpad.state.pages import Pages
from digitpad.widgets import theme
from digitpad.widgets.parts import LEFT, RIGHT, ROOT, Index

Role = Qt.ItemDataRole
Hint = QAbstractItemDelegate.EndEditHint
WIDEST = 16  # characters: longer words would push the numbers out of sight


class _Cells(QAbstractTableModel):
    def __init__(self, view: QWidget, pages: Pages) -> None:
        super().__init__(view)
        self._pages, self.shape = pages, (0, 0)

    @override
    def rowCount(self, parent: Index = ROOT) -> int:
        return self.shape[0]

    @override
    def columnCount(self, parent: Index = ROOT) -> int:
        return self.shape[1]

    @override
    def flags(self, index: Index) -> Qt.ItemFlag:
        return Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable | Qt.ItemFlag.ItemIsEditable

    @override
    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        sheet, cell = self._pages.current, (index.row(), index.column())
        match role:
            case Role.DisplayRole:
                return ("? " if sheet.is_doubtful(cell) else "") + sheet.text(cell)
            case Role.EditRole:
                return sheet.text(cell)
            case Role.TextAlignmentRole:
                return LEFT if sheet.text(cell)[:1].isalpha() else RIGHT
            case Role.BackgroundRole if sheet.is_doubtful(cell):
                return QColor(theme.current().bad_fill)
            case Role.ForegroundRole if sheet.is_doubtful(cell):
                return QColor(theme.current().bad)
            case Role.FontRole if sheet.is_corrected(cell):
                (font := QFont()).setBold(True)
                return font
        return None

    @override
    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        self._pages.correct((index.row(), index.column()), str(value).strip())
        return True


class CellsView(QTableView):
    def __init__(self, pages: Pages) -> None:
        super().__init__()
        self._pages, self._cells = pages, _Cells(self, pages)
        self._shown: object = None
        self.setModel(self._cells)
        self.setAccessibleName("The numbers")
        self.setProperty("kind", "cells")
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setCornerButtonEnabled(False)
        self.setSelectionMode(QTableView.SelectionMode.ContiguousSelection)
        self.setEditTriggers(
            QTableView.EditTrigger.AnyKeyPressed
            | QTableView.EditTrigger.DoubleClicked
            | QTableView.EditTrigger.EditKeyPressed
        )
        for header in (self.horizontalHeader(), self.verticalHeader()):
            header.setProperty("kind", "plain")
            header.setHighlightSections(False)
            header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        pages.shown.connect(self._fill)
        pages.corrected.connect(self._fit)
        pages.selected.connect(self._show_selection)
        self._fill()

    def selected_rows(self) -> list[list[str]]:
        """Return the selected cells, or all of them unless several are selected."""
        rows, selected = self._pages.current.rows(), self.selectionModel().selection()
        if len(self.selectedIndexes()) < 2:
            return rows
        span = selected.first()
        return [row[span.left() : span.right() + 1] for row in rows[span.top() : span.bottom() + 1]]

    @override
    def currentChanged(self, current: Index, previous: Index) -> None:
        super().currentChanged(current, previous)
        if current.isValid():
            self._pages.select((current.row(), current.column()))

    @override
    def focusNextPrevChild(self, forwards: bool) -> bool:
        return self._pages.select_doubtful(1 if forwards else -1) or super().focusNextPrevChild(
            forwards
        )

    @override
    def closeEditor(self, editor: QWidget, hint: Hint) -> None:
        super().closeEditor(editor, Hint.NoHint)
        if hint in (Hint.EditNextItem, Hint.EditPreviousItem):
            self._pages.select_doubtful(1 if hint == Hint.EditNextItem else -1)

    @override
    def keyPressEvent(self, event: QKeyEvent) -> None:
        cell, editing = self._pages.cell, self.state() == QTableView.State.EditingState
        if cell and event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self._pages.correct(cell, "")
        elif cell and not editing and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._pages.correct(cell, self._pages.current.text(cell))  # it was right as it is
            self._pages.select_doubtful()
        else:
            super().keyPressEvent(event)

    def _fill(self) -> None:
        sheet = self._pages.current
        if (shown := (sheet, sheet.shape)) != self._shown:  # a reset would close the editor
            self._cells.beginResetModel()
            self._shown, self._cells.shape = shown, sheet.shape
            self._cells.endResetModel()
            self._show_selection()
        self._fit()

    def _fit(self) -> None:
        metrics = self.fontMetrics()
        self.verticalHeader().setDefaultSectionSize(metrics.height() + 9)
        for column, texts in enumerate(zip(*self._pages.current.rows(), strict=True)):
            shown = [text[:WIDEST] if text[:1].isalpha() else text[: 2 * WIDEST] for text in texts]
            self.setColumnWidth(column, metrics.horizontalAdvance(f"? {max(shown, key=len)}") + 16)
        self.viewport().update()

    def _show_selection(self) -> None:
        index = self._cells.index(*self._pages.cell) if self._pages.cell else QModelIndex()
        if index != self.currentIndex():
            self.setCurrentIndex(index)
        if self.isVisible() and index.isValid():
            self.setFocus()
