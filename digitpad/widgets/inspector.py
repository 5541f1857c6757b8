"""One image close up: where it is from, what a model made of it, and the way to the canvas."""

from PySide6.QtWidgets import QWidget

from digitpad.state.session import Session
from digitpad.widgets.bars import Bars
from digitpad.widgets.digits import DigitView
from digitpad.widgets.gallery import Gallery
from digitpad.widgets.parts import CENTRE, STRETCH, ElidedLabel, button, column, plain_tip, row
from digitpad.widgets.theme import fix_width
from digitpad_engine.analysis.answers import Answer
from digitpad_engine.analysis.examples import Example
from digitpad_engine.arrays import SIDE
from digitpad_engine.runs.run import Run

WIDTH = 180


class Inspector(QWidget):
    def __init__(self, session: Session, with_bars: bool = True) -> None:
        super().__init__()
        self._session = session
        self.run: Run | None = None
        self.example: Example | None = None
        self.picture = DigitView("The selected image", (3 if with_bars else 6) * SIDE)
        self.verdict, self.origin = ElidedLabel(kind="heading"), ElidedLabel(kind="muted")
        self.bars = Bars("Probabilities for the selected image") if with_bars else None
        for label in (self.verdict, self.origin):
            label.setAlignment(CENTRE)
        words = column(self.verdict, self.origin, gap=0)
        opener = button("Open on the canvas", self._open)
        rest = ((self.bars, 1), opener) if self.bars else (opener, STRETCH)
        self.setLayout(column(row(STRETCH, self.picture, STRETCH), words, *rest))
        fix_width(self, WIDTH)
        policy = self.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self.setSizePolicy(policy)

    def following(self, gallery: Gallery) -> "Inspector":
        gallery.selected.connect(self.show_example)
        gallery.opened.connect(self._open)
        return self

    def show_example(self, example: Example | None) -> None:
        self.example = example
        self.setVisible(example is not None)
        if example is None:
            return
        words = ["no label" if example.label is None else f"labelled {example.label}"]
        if example.probabilities is not None:
            words.append(f"read as {Answer.of(example.probabilities).digit}")
        if self.bars and self.run:
            self.bars.show_probabilities(self.run.record.model, example.probabilities)
        self.picture.show_image(example.image)
        self.verdict.setText(", ".join(words).capitalize())
        self.origin.setText(example.origin)
        self.origin.setToolTip(plain_tip(f"{example.origin}, not counting the header"))

    def _open(self) -> None:
        self._session.example_opened.emit(self.example, self.run)
