"""The list of runs, headed by the one in training."""

from dataclasses import dataclass
from typing import override

from PySide6.QtCore import QItemSelectionModel, QRectF, QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFont, QKeyEvent, QPainter
from PySide6.QtWidgets import (
    QListWidget,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
)

from digitpad.state.runs import LIVE
from digitpad.state.session import Session
from digitpad.text.wording import counted, duration
from digitpad.widgets import theme
from digitpad.widgets.parts import LEFT, RIGHT, Index
from digitpad.widgets.selection import paint_selection
from digitpad_engine.analysis.answers import percent
from digitpad_engine.plans.settings import Model
from digitpad_engine.runs.run import Run


@dataclass(frozen=True)
class Entry:
    key: str
    name: str
    model: Model
    detail: str
    score: str
    rows: str = ""

    @classmethod
    def of(cls, run: Run) -> "Entry":
        record = run.record
        facts = ["Stopped"] * record.stopped + [record.data.name, duration(record.train_seconds)]
        accuracy, count = record.test_score or (record.validation_accuracy, record.validation_rows)
        score = "" if accuracy is None else percent(accuracy)
        kind = "test row" if record.test_score else "row"
        rows = f"{'parent, ' * bool(record.refit_of)}{counted(count, kind)}" * bool(score)
        return cls(run.id, record.name, record.model, " · ".join(facts), score, rows)


class RunList(QListWidget):
    delete_pressed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._runs, self._training = session.runs, session.training
        self.entries: list[Entry] = []
        self.setAccessibleName("Runs")
        self.setProperty("kind", "plain")
        self.setItemDelegate(_Delegate(self))
        self.setSelectionMode(QListWidget.SelectionMode.ExtendedSelection)
        self.setToolTip("Select several runs to compare or combine them.")
        self.setUniformItemSizes(True)
        self.setMinimumHeight(48)
        self.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.itemSelectionChanged.connect(self._choose)
        for signal in (self._runs.changed, self._training.began, self._training.state_changed):
            signal.connect(self._fill)
        self._runs.selection_changed.connect(self._show_selection)
        self._fill()

    @override
    def keyPressEvent(self, event: QKeyEvent) -> None:
        # As a menu's shortcut it would act from anywhere on macOS, which ignores its context.
        if event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self.delete_pressed.emit()
        else:
            super().keyPressEvent(event)

    def _choose(self) -> None:
        keys = [self.entries[self.row(item)].key for item in self.selectedItems()]
        self._runs.select(*keys) if keys else self._show_selection()

    def _fill(self) -> None:
        entries = list(map(Entry.of, self._runs.all))
        if live := self._training.live:
            entries.insert(0, Entry(LIVE, live.name, live.plan.settings.model, "Training…", ""))
        if entries != self.entries:
            with QSignalBlocker(self):
                self.clear()
                self.entries = entries
                self.addItems(
                    [f"{each.name}, {each.detail} {each.score} {each.rows}" for each in entries]
                )
        self._show_selection()

    def _show_selection(self) -> None:
        keys = [entry.key for entry in self.entries]
        wanted = [keys.index(key) for key in (self._runs.key, *self._runs.also) if key in keys]
        if wanted != [self.row(item) for item in self.selectedItems()]:
            with QSignalBlocker(self):
                self.setCurrentRow(next(iter(wanted), -1), QItemSelectionModel.SelectionFlag.Clear)
                for place in wanted:
                    self.item(place).setSelected(True)


class _Delegate(QStyledItemDelegate):
    def __init__(self, view: RunList) -> None:
        super().__init__(view)
        self._view = view

    @override
    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(0, 2 * option.fontMetrics.height() + 12)

    @override
    def paint(
        self,
        painter: QPainter,
        option: QStyleOptionViewItem,
        index: Index,
    ) -> None:
        entry, colours = self._view.entries[index.row()], theme.current()
        area = QRectF(option.rect).adjusted(0, 1, 0, -1)
        painter.save()
        selected, focused = QStyle.StateFlag.State_Selected, QStyle.StateFlag.State_HasFocus
        paint_selection(painter, area, selected in option.state, focused in option.state)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colours.of(entry.model))
        painter.drawRoundedRect(QRectF(area.x() + 7, area.y() + 8, 4, area.height() - 16), 2, 2)

        area.adjust(20, 4, -8, -4)
        bold = QFont(option.font)
        bold.setWeight(QFont.Weight.DemiBold)
        line = QRectF(area.x(), area.y(), area.width(), area.height() / 2)
        for text, figure, font, colour in (
            (entry.name, entry.score, bold, colours.text),
            (entry.detail, entry.rows, option.font, colours.muted),
        ):
            painter.setFont(font)
            painter.setPen(QColor(colour))
            metrics = painter.fontMetrics()
            width = int(area.width()) - metrics.horizontalAdvance(figure + "  ")
            painter.drawText(
                line, LEFT, metrics.elidedText(text, Qt.TextElideMode.ElideRight, width)
            )
            painter.drawText(line, RIGHT, figure)
            line.translate(0, line.height())
        painter.restore()
