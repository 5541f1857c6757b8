"""Two runs on the same rows: what each alone got wrong, and whether that is more than chance."""

from functools import partial

from PySide6.QtWidgets import QWidget

from digitpad.state.session import Session
from digitpad.text import sentences
from digitpad.widgets.gallery import Gallery
from digitpad.widgets.inspector import Inspector
from digitpad.widgets.parts import MARGIN, ElidedLabel, Label, column, holder, row
from digitpad.widgets.views import Placeholder
from digitpad_engine.analysis.comparison import Comparison
from digitpad_engine.analysis.examples import Example
from digitpad_engine.analysis.predictions import Predictions
from digitpad_engine.api.scoring import Compare
from digitpad_engine.arrays import Rows
from digitpad_engine.data.source import Source
from digitpad_engine.progress import Progress
from digitpad_engine.runs.run import Run


class HeadToHead(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._slot = session.slot(session.workers.files)
        self._runs: list[Run] = []
        self._source: Source | None = None
        self.verdict = Label(wrap=True)
        self.headings = [ElidedLabel(kind="heading") for _ in range(2)]
        self.galleries = [Gallery(f"Mistakes of the {n} run alone") for n in ("first", "second")]
        self.inspector = Inspector(session)
        for side, gallery in enumerate(self.galleries):
            gallery.empty_text = "None."
            gallery.selected.connect(partial(self._inspect, side))
            gallery.opened.connect(partial(self._open, side))
        sides = (
            (column(heading, (gallery, 1), gap=4), 1)
            for heading, gallery in zip(self.headings, self.galleries, strict=True)
        )
        body = column(self.verdict, (row(*sides, gap=MARGIN), 1))
        self.whole = Placeholder(holder(row((body, 1), self.inspector, gap=MARGIN)))
        self.setLayout(column(self.whole))
        self._slot.progressed.connect(self._show_waiting)
        self._slot.reported.connect(self._show)
        self._slot.failed.connect(self._offer_again)

    def compare(self, runs: list[Run], source: Source | None) -> None:
        self._slot.cancel()
        self._runs, self._source = runs, source
        for gallery in self.galleries:
            gallery.show_list([])
        if len(runs) == 2:
            self._start()
        else:
            self.whole.say("Choose exactly one other run to set the two against each other.")

    def _start(self) -> None:
        first, second = self._runs
        self._slot.start(Compare(first, second, self._source, self._session.device.choice))

    def _show_waiting(self, progress: Progress) -> None:
        self.whole.say(f"Comparing… {progress.fraction:.0%}", ("Cancel", self._cancel))

    def _cancel(self) -> None:
        self._slot.cancel()
        self._offer_again("The comparison was cancelled.")

    def _offer_again(self, reason: Exception | str) -> None:
        self.whole.say(str(reason), ("Compare again", self._start))

    def _show(self, comparison: Comparison) -> None:
        names = [run.record.name for run in self._runs]
        self.inspector.show_example(None)
        self.whole.reveal()
        self.verdict.setText(sentences.verdict(comparison, names))
        for side in (1, 0):
            answers, places = comparison.sides[side], comparison.wrong_alone[side]
            self.headings[side].setText(f"{len(places):,} wrong only in {names[side]}")
            self.galleries[side].show_examples(len(places), partial(_example, answers, places))

    def _inspect(self, side: int, example: Example | None) -> None:
        if example:
            self.inspector.run = self._runs[side]
            self.inspector.show_example(example)

    def _open(self, side: int, example: Example) -> None:
        self._session.example_opened.emit(example, self._runs[side])


def _example(answers: Predictions, places: Rows, place: int) -> Example:
    return answers.example(places[place])
