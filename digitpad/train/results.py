"""The card that shows the selected run, or the one in training."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QStackedWidget, QTabWidget, QWidget

from digitpad.train.curves import Curves
from digitpad.train.mistakes import Mistakes
from digitpad.widgets.parts import (
    GAP,
    RIGHT,
    STRETCH,
    Card,
    ElidedLabel,
    Label,
    button,
    button_for,
    column,
    empty_view,
    holder,
    row,
)
from digitpad.wording import counted, duration
from engine.analysis.answers import percent
from engine.jobs.training import Started
from engine.progress import CurvePoint
from engine.runs.run import Run


class ResultsCard(Card):
    def __init__(self, start: QAction, use: QAction, refit: QAction, export: QAction) -> None:
        super().__init__()
        self.title, self.detail = ElidedLabel(kind="title"), ElidedLabel(kind="muted")
        self.score, self.score_kind = Label(kind="figure"), Label(kind="muted")
        for label in (self.score, self.score_kind):
            label.setAlignment(RIGHT)
        self.curves, self.mistakes = Curves(), Mistakes()
        self.tabs = QTabWidget()
        self._pending = empty_view(
            "The mistakes appear here when training ends.",
            button("Watch the curves", lambda: self.tabs.setCurrentIndex(0)),
        )
        self._unvalidated = empty_view(
            "This run trained on every row, so it has no validation mistakes to show.",
            button_for(start, "Train a new run"),
        )
        self._mistake_views = _stack(self.mistakes, self._pending, self._unvalidated)
        for name, view in (("Curves", self.curves), ("Mistakes", self._mistake_views)):
            page = holder(column(view))
            page.setContentsMargins(0, GAP + 4, 0, 0)
            self.tabs.addTab(page, name)

        names = column(self.title, self.detail, gap=0)
        figures = column(self.score, self.score_kind, gap=0)
        for layout in (names, figures):
            layout.setAlignment(Qt.AlignmentFlag.AlignBottom)
        buttons = row(
            button_for(use, "Use on the Draw tab"),
            button_for(refit, "Refit on all rows"),
            STRETCH,
            button_for(export, "Export submission…", "primary"),
        )
        self._run_view = holder(column(row((names, 1), figures), (self.tabs, 1), buttons))
        self._nothing = empty_view(
            "Train a model to see its curves and its mistakes here.",
            button_for(start, "Start training"),
        )
        self._views = _stack(self._nothing, self._run_view)
        self.fill(column(self._views))

    def show_nothing(self) -> None:
        self._views.setCurrentWidget(self._nothing)

    def show_live(self, live: Started, history: list[CurvePoint]) -> None:
        accuracy = history[-1].validation_accuracy if history else None
        self._show_heading(live.name, ["Training", live.data, live.device], accuracy, "so far")
        self.curves.show_history(history, live.settings.epochs, live.settings.model)
        self._mistake_views.setCurrentWidget(self._pending)

    def show_run(self, run: Run) -> None:
        record, history, validation = run.record, run.history(), run.validation()
        settings = record.settings
        epochs = counted(settings.epochs, "epoch")
        if record.stopped and history:
            epochs = f"stopped after {round(history[-1].epoch, 2):g} of {epochs}"
        rows = f"{record.training_rows:,} rows of {record.data.name}"
        facts = [rows, epochs, f"{duration(record.train_seconds)} on {record.device}"]
        whose = "of its parent run" if record.refit_of else ""
        self._show_heading(record.name, facts, record.validation_accuracy, whose)
        self.curves.show_history(history, settings.epochs, settings.model)
        if validation.accuracy is None:
            self._mistake_views.setCurrentWidget(self._unvalidated)
        else:
            self.mistakes.show_run(run, validation)
            self._mistake_views.setCurrentWidget(self.mistakes)

    def _show_heading(self, name: str, facts: list[str], accuracy: float | None, note: str) -> None:
        self.title.setText(name)
        self.detail.setText(" · ".join(facts))
        self.score.setText("–" if accuracy is None else percent(accuracy))
        kind = "no validation score" if accuracy is None else f"validation accuracy {note}"
        self.score_kind.setText(kind.strip())
        self._views.setCurrentWidget(self._run_view)


def _stack(*views: QWidget) -> QStackedWidget:
    stack = QStackedWidget()
    for view in views:
        stack.addWidget(view)
    return stack
