"""The card that shows the selected run, or the one in training."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction

from digitpad.results.compare import Compare
from digitpad.results.curves import Curves
from digitpad.results.mistakes import Mistakes
from digitpad.results.model import ModelView
from digitpad.results.scored_on import ANOTHER, MNIST_TEST, VALIDATION, ScoredOn
from digitpad.results.scores import ScoresView
from digitpad.state.session import Session
from digitpad.text import tables
from digitpad.text.wording import counted, duration
from digitpad.widgets.lazy import Lazy
from digitpad.widgets.parts import RIGHT, Card, ElidedLabel, Label, button_for, column, holder, row
from digitpad.widgets.views import Placeholder, tab_widget
from engine.jobs.scoring import Evaluation
from engine.jobs.training import Started
from engine.plans.recipes import recipe_of
from engine.progress import CurvePoint, best_epoch
from engine.runs.run import Run

REMEDIES = {
    VALIDATION: "Cancel",
    MNIST_TEST: "Score it on MNIST's test set",
    ANOTHER: "Choose another table…",
}


class ResultsCard(Card):
    _run: Run
    _final_point: CurvePoint | None

    def __init__(
        self, session: Session, start: QAction, use: QAction, refit: QAction, export: QAction
    ) -> None:
        super().__init__()
        self._start = start
        self.title, self.detail = ElidedLabel(kind="title"), ElidedLabel(kind="muted")
        self.score, self.score_kind = Label(kind="figure"), Label(kind="muted")
        self.scope, self.scored_on = ElidedLabel(kind="muted"), ScoredOn(session)
        self.curves, self.scores, self.model = Lazy(Curves), Lazy(ScoresView), Lazy(ModelView)
        self.mistakes = Lazy(lambda: Mistakes(session))
        self.compare = Lazy(lambda: Compare(session))
        self._scored = [Placeholder(view) for view in (self.mistakes, self.scores)]
        self._finished = [Placeholder(view) for view in (self.model, self.compare)]
        titles = ("Curves", "Mistakes", "Scores", "Model", "Compare")
        self.tabs = tab_widget(
            dict(zip(titles, [self.curves, *self._scored, *self._finished], strict=True))
        )
        self.tabs.setCornerWidget(corner := holder(row(self.scored_on)))
        corner.setContentsMargins(0, 3, 0, 0)  # Qt sets a corner a little above the tabs' top

        names, score = (
            column(self.title, self.detail, gap=0),
            column(self.score, self.score_kind, gap=0),
        )
        for layout in (names, score):
            layout.setAlignment(Qt.AlignmentFlag.AlignBottom)
        for label in (self.score, self.score_kind):
            label.setAlignment(RIGHT)
        buttons = row(
            button_for(use, "Use on the Draw tab"),
            button_for(refit, "Refit on all rows"),
            (self.scope, 1),
            button_for(export, "Export submission…", "primary"),
        )
        self._whole = Placeholder(holder(column(row((names, 1), score), (self.tabs, 1), buttons)))
        self.fill(column(self._whole))

        self.scored_on.waiting.connect(self._show_waiting)
        self.scored_on.evaluated.connect(self._show_evaluation)
        self.scored_on.failed.connect(lambda error: self._show_no_scores(str(error), ANOTHER))

    def show_nothing(self) -> None:
        self.scored_on.forget()
        sentence = "Train a model to see its curves and its mistakes here."
        self._whole.say(sentence, ("Start training", self._start.trigger))

    def show_live(self, live: Started, history: list[CurvePoint]) -> None:
        accuracy = history[-1].validation_accuracy if history else None
        self._show_heading(live.name, ["Training", live.data, live.device], accuracy, "so far")
        self.curves.fill(
            lambda view: view.show_history(history, live.settings.epochs, live.settings.model)
        )
        self.scored_on.forget()
        self.scored_on.setEnabled(False)
        self.scope.clear()
        watch = ("Watch the curves", lambda: self.tabs.setCurrentIndex(0))
        for view in (*self._scored, *self._finished):
            view.say("This appears when training ends.", watch)

    def show_run(self, run: Run) -> None:
        record, history, settings = run.record, run.history(), run.record.settings
        kept = best_epoch(history) if recipe_of(settings).keep_best_epoch else None
        self._run = run
        self._final_point = next((at for at in history[::-1] if kept in (None, at.epoch)), None)
        epochs = counted(settings.epochs, "epoch")
        if record.stopped and history:
            epochs = f"stopped after {round(history[-1].epoch, 2):g} of {epochs}"
        rows = (
            f"{record.training_rows:,} rows of {record.data.name}" + " and styles" * settings.styles
        )
        facts = [rows, epochs, f"{duration(record.train_seconds)} on {record.device}"]
        whose = "of its parent run" if record.refit_of else f"at epoch {kept}" if kept else ""
        self._show_heading(record.name, facts, record.validation_accuracy, whose)
        self.curves.fill(lambda view: view.show_history(history, settings.epochs, settings.model))
        self.model.fill(lambda view: view.show_record(record))
        self.scored_on.setEnabled(True)
        self.scored_on.show_run(run)
        self._fill_compare()
        for view in self._finished:
            view.reveal()

    def _show_evaluation(self, evaluation: Evaluation) -> None:
        run, scores, point = self._run, evaluation.scores, self._final_point
        self._fill_compare()
        if scores is None and self.scored_on.on_validation:
            self._show_no_scores(
                "This run trained on every row, so it has none to validate on.", MNIST_TEST
            )
        elif scores is None:
            self._show_no_scores(tables.scope(evaluation), ANOTHER)
        else:
            self.scope.setText("" if self.scored_on.on_validation else tables.scope(evaluation))
            self.mistakes.fill(lambda view: view.show_run(run, evaluation.predictions))
            self.scores.fill(lambda view: view.show_scores(scores, point))
            for view in self._scored:
                view.reveal()

    def _fill_compare(self) -> None:
        run, rows = self._run, (self.scored_on.table, self.scored_on.on_validation)
        self.compare.fill(lambda view: view.show_run(run, *rows))

    def _show_waiting(self, fraction: float) -> None:
        if not fraction:
            self._fill_compare()
            if self.tabs.currentIndex() in (0, 3):
                self.tabs.setCurrentIndex(2)  # the tab in view would have nothing to show for it
        self._show_no_scores(f"Scoring… {fraction:.0%}", VALIDATION)

    def _show_no_scores(self, sentence: str, remedy: int) -> None:
        self.scope.clear()
        for view in self._scored:
            view.say(sentence, (REMEDIES[remedy], lambda: self.scored_on.choose(remedy)))

    def _show_heading(self, name: str, facts: list[str], accuracy: float | None, note: str) -> None:
        self.title.setText(name)
        self.detail.setText(" · ".join(facts))
        self.score.setText(tables.share(accuracy))
        kind = "no validation score" if accuracy is None else f"validation accuracy {note}"
        self.score_kind.setText(kind.strip())
        self._whole.reveal()
