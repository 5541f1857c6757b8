"""The card that shows the selected run, or the one in training."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction

from digitpad.results.compare import Compare
from digitpad.results.curves import Curves
from digitpad.results.mistakes import Mistakes
from digitpad.results.model import ModelView
from digitpad.results.robustness import RobustnessView
from digitpad.results.rows_picker import RowsPicker
from digitpad.results.scores import ScoresView
from digitpad.state.runs import LIVE
from digitpad.state.session import Session
from digitpad.text import sentences, wording
from digitpad.text.wording import counted, duration
from digitpad.widgets.lazy import Lazy
from digitpad.widgets.notice import Remedy
from digitpad.widgets.parts import (
    RIGHT,
    Card,
    ElidedLabel,
    Label,
    button,
    button_for,
    column,
    holder,
    row,
)
from digitpad.widgets.views import Placeholder, tab_widget
from digitpad_engine.api.scoring import Evaluation
from digitpad_engine.data.source import Mnist
from digitpad_engine.errors import DigitpadError
from digitpad_engine.plans.settings import Settings
from digitpad_engine.progress import CurvePoint, Progress, best_epoch
from digitpad_engine.runs.run import Run


class ResultsCard(Card):
    def __init__(
        self, session: Session, use: QAction, refit: QAction, combine: QAction, export: QAction
    ) -> None:
        super().__init__()
        self._session = session
        self._advice: tuple[Settings, str, object] | None = None
        self._final_point: CurvePoint | None = None
        self.title, self.detail = ElidedLabel(kind="title"), ElidedLabel(kind="muted")
        self.score, self.score_kind = Label(kind="figure"), Label(kind="muted")
        self.scope, self.scored_on = ElidedLabel(kind="muted"), RowsPicker(session.scoring)
        self.curves, self.scores, self.model = Lazy(Curves), Lazy(ScoresView), Lazy(ModelView)
        self.mistakes = Lazy(lambda: Mistakes(session))
        self.compare = Lazy(lambda: Compare(session))
        self._scored = [Placeholder(view) for view in (self.mistakes, self.scores)]
        self.robustness = Lazy(lambda: RobustnessView(session))
        self._finished = [Placeholder(view) for view in (self.model, self.compare, self.robustness)]
        self.diagnosis, self.advice = Label(wrap=True), button("Set it", self._take_advice)
        self.advice.setToolTip("Take this run's settings for the next training, with that change.")
        self.replay = button("Watch it learn", self._replay)
        below = row((self.diagnosis, 1), self.advice, self.replay)
        self._curves = Placeholder(holder(column((self.curves, 1), below)))
        titles = ("Curves", "Mistakes", "Scores", "Model", "Compare", "Robustness")
        views = [self._curves, *self._scored, *self._finished]
        self.tabs = tab_widget(dict(zip(titles, views, strict=True)))
        self.tabs.setProperty("kind", "tight")
        self.tabs.setCornerWidget(corner := holder(row(self.scored_on)))
        corner.setContentsMargins(0, 0, 0, 1)

        names, score = (
            column(self.title, self.detail, gap=0),
            column(self.score, self.score_kind, gap=0),
        )
        for layout in (names, score):
            layout.setAlignment(Qt.AlignmentFlag.AlignBottom)
        for label in (self.score, self.score_kind):
            label.setAlignment(RIGHT)
        self._refit, self._combine = button_for(refit, "Refit on all rows"), button_for(combine, "")
        self._export = button_for(export, "Export submission…", "primary")
        using = button_for(use, "Use on the Draw tab")
        buttons = row(using, self._refit, self._combine, (self.scope, 1), self._export)
        self._whole = Placeholder(holder(column(row((names, 1), score), (self.tabs, 1), buttons)))
        self.fill(column(self._whole))

        session.runs.selection_changed.connect(self._show_selected)
        session.runs.changed.connect(self._fill_compare)
        session.training.began.connect(self._show_selected)
        session.training.curve_grew.connect(self._show_live)
        session.scoring.changed.connect(self._show_scoring)
        self._show_selected()

    def _show_selected(self) -> None:
        runs = self._session.runs.all_selected
        self._combine.setText(f"Combine {len(runs)} runs")
        self._combine.setVisible(len(runs) > 1)
        self._refit.setVisible(len(runs) < 2)
        self._export.setVisible(not (runs and runs[0].builtin))  # it would be refused
        if self._session.runs.key == LIVE:
            self._show_live()
        elif run := self._session.runs.selected:
            try:
                self._show_run(run)
            except DigitpadError as error:
                self._whole.say(str(error))
        else:
            self._whole.say("Train a model to see its curves and its mistakes here.")

    def _take_advice(self) -> None:
        if self._advice:
            self._session.choices.follow(*self._advice)

    def _replay(self) -> None:
        canvas, run = self._session.canvas, self._session.runs.selected
        canvas.use(run) if run else canvas.choose(canvas.side, LIVE)
        canvas.go_to(0 if run else None)
        self._session.canvas_wanted.emit()

    def _show_live(self) -> None:
        live, history = self._session.training.live, self._session.training.history
        if not live or self._session.runs.key != LIVE:
            return
        settings = live.plan.settings
        accuracy = history[-1].validation_accuracy if history else None
        self._show_heading(
            live.name,
            [
                "Training",
                *[f"fold {live.fold + 1} of {settings.folds}"] * (settings.folds > 1),
                live.data.name,
                live.device,
            ],
            accuracy,
            f"so far, on {counted(live.validation_rows, 'row')}",
        )
        self.curves.fill(lambda view: view.show_history(history, settings.epochs, settings.model))
        self._curves.reveal()
        self.diagnosis.clear()
        self.advice.hide()
        self.replay.show()
        self.scored_on.setEnabled(False)
        self.scope.clear()
        watch = ("Watch the curves", lambda: self.tabs.setCurrentIndex(0))
        for view in (*self._scored, *self._finished):
            view.say("This appears when training ends.", watch)

    def _show_run(self, run: Run) -> None:
        record, history = run.record, run.history()
        plan, self._final_point, kept = record.plan, None, None
        facts = [f"{duration(record.train_seconds)} on {record.device}"]
        if plan:
            settings, kept = (
                plan.settings,
                best_epoch(history) if plan.method.keep_best_epoch else None,
            )
            self._final_point = next((at for at in history[::-1] if kept in (None, at.epoch)), None)
            epochs = counted(settings.epochs, "epoch")
            if record.stopped and history:
                epochs = f"stopped after {round(history[-1].epoch, 2):g} of {epochs}"
            rows = f"{record.training_rows:,} rows of {record.data.name}"
            facts = [rows + " and styles" * settings.styles, epochs, *facts]
            self.curves.fill(lambda view: view.show_history(history, settings.epochs, record.model))
            found = run.diagnosis()
            self._advice = (
                (settings, found.setting, found.value) if found and found.setting else None
            )
            self.diagnosis.setText(sentences.diagnosis(found) if found else "")
            self.advice.setVisible(bool(self._advice))
            self.replay.setVisible(bool(record.snapshots))
            self._curves.reveal()
        else:
            facts.insert(0, record.origin.capitalize())
            averaged = f"It averages {len(record.parents)} runs, so it has no curves of its own."
            scores = ("See its scores", lambda: self.tabs.setCurrentIndex(2))
            self._curves.say(sentences.lesson(record.lesson) if record.lesson else averaged, scores)
        whose = "of its parent run, " if record.refit_of else f"at epoch {kept}, " if kept else ""
        note = f"{whose}on {counted(record.validation_rows, 'row')}" + ", out of fold" * (
            record.folds > 1
        )
        self._show_heading(record.name, facts, record.validation_accuracy, note)
        if record.test_score:
            self.score.setText(wording.share(record.test_score[0]))
            self.score_kind.setText(f"accuracy on {record.test_score[1]:,} test rows")
        self.model.fill(lambda view: view.show_run(run))
        self.scored_on.setEnabled(True)
        self._show_scoring()
        for view in self._finished:
            view.reveal()

    def _show_scoring(self) -> None:
        run, scoring = self._session.runs.selected, self._session.scoring
        another = ("Choose another table…", self.scored_on.browse)
        self._fill_compare()
        match outcome := scoring.outcome:
            case Progress():
                if scoring.source and not outcome.fraction and self.tabs.currentIndex() in (0, 3):
                    self.tabs.setCurrentIndex(2)  # the tab in view would have nothing to show
                cancel = ("Cancel", lambda: scoring.choose(None))
                self._show_no_scores(f"Scoring… {outcome.fraction:.0%}", cancel)
            case DigitpadError():
                self._show_no_scores(str(outcome), another)
            case Evaluation(scores=None) if scoring.source:
                self._show_no_scores(sentences.scope(outcome), another)
            case Evaluation(scores=None):
                self._show_no_scores(
                    "This run has no rows of its own to validate on.",
                    ("Score it on MNIST's test set", lambda: scoring.choose(Mnist("test"))),
                )
            case Evaluation(scores=scores) if run and scores:
                is_telling = scoring.source or outcome.notes
                self.scope.setText(sentences.scope(outcome) if is_telling else "")
                self.mistakes.fill(lambda view: view.show_run(run, outcome))
                self.scores.fill(lambda view: view.show_scores(scores, self._final_point))
                for view in self._scored:
                    view.reveal()

    def _fill_compare(self) -> None:
        if run := self._session.runs.selected:
            runs, source = self._session.runs.all_selected, self._session.scoring.source
            self.compare.fill(lambda view: view.show_run(run, source))
            self.robustness.fill(lambda view: view.show_runs(runs, source))

    def _show_no_scores(self, sentence: str, remedy: Remedy) -> None:
        self.scope.clear()
        for view in self._scored:
            view.say(sentence, remedy)

    def _show_heading(self, name: str, facts: list[str], accuracy: float | None, note: str) -> None:
        self.title.setText(name)
        self.detail.setText(" · ".join(facts))
        self.score.setText(wording.share(accuracy))
        kind = "no validation score" if accuracy is None else f"validation accuracy {note}"
        self.score_kind.setText(kind.strip())
        self._whole.reveal()
