"""Two runs on the same rows: what each alone got wrong, and whether that is more than chance."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from digitpad import figures
from digitpad.session import Session
from digitpad.widgets.gallery import Gallery
from digitpad.widgets.inspector import Inspector
from digitpad.widgets.parts import MARGIN, ElidedLabel, Label, column, row
from digitpad.workers import Task
from engine.analysis.comparison import Comparison
from engine.analysis.examples import Example
from engine.analysis.predictions import Predictions
from engine.arrays import Rows
from engine.jobs import scoring
from engine.runs.run import Run


class Duel(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._task: Task | None = None
        self._runs: list[Run] = []
        self.verdict = Label(wrap=True)
        self.headings = [ElidedLabel(kind="heading") for _ in range(2)]
        self.galleries = [Gallery(f"Mistakes of the {n} run alone") for n in ("first", "second")]
        self.inspector = Inspector(session)
        for side, gallery in enumerate(self.galleries):
            gallery.selected.connect(partial(self._inspect, side))
            gallery.opened.connect(partial(self._open, side))
        sides = (
            (column(heading, (gallery, 1), gap=4), 1)
            for heading, gallery in zip(self.headings, self.galleries, strict=True)
        )
        body = column(self.verdict, (row(*sides, gap=MARGIN), 1))
        self.setLayout(row((body, 1), self.inspector, gap=MARGIN))

    def compare(self, runs: list[Run], table: Path | None, prefer_validation: bool) -> None:
        if self._task:
            self._task.abandon()
        self._runs, self._task = runs, None
        for heading, gallery in zip(self.headings, self.galleries, strict=True):
            heading.clear()
            gallery.empty_text = ""
            gallery.show_list([])
        if len(runs) != 2:
            self.verdict.setText("Choose exactly one other run to set the two against each other.")
            return
        self.verdict.setText("Comparing…")
        files = self._session.workers.files
        self._task = files.submit(scoring.compare, *runs, table, prefer_validation, "auto")
        self._task.reported.connect(self._show)
        self._task.failed.connect(self._explain)

    def _explain(self, error: Exception) -> None:
        self.verdict.setText(str(error))

    def _show(self, comparison: Comparison) -> None:
        names = [run.record.name for run in self._runs]
        self.verdict.setText(figures.verdict(comparison, names))
        for side in (1, 0):
            answers, places = comparison.sides[side], comparison.wrong_alone[side]
            self.headings[side].setText(f"{len(places):,} wrong only in {names[side]}")
            self.galleries[side].empty_text = "None."
            self.galleries[side].show_examples(len(places), partial(_example, answers, places))

    def _inspect(self, side: int, example: Example | None) -> None:
        if example or not any(gallery.count for gallery in self.galleries):
            self.inspector.run = self._runs[side] if example else None
            self.inspector.show_example(example)

    def _open(self, side: int, example: Example) -> None:
        self._session.example_opened.emit(example, self._runs[side])


def _example(answers: Predictions, places: Rows, place: int) -> Example:
    return answers.example(places[place])
