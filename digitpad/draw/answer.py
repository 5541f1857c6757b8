"""The right side of the Draw tab: the answer, the models' input, their bars and their reasons."""

from functools import partial

import numpy as np
from PySide6.QtWidgets import QSizePolicy, QWidget

from digitpad.draw.why import WhyPanel
from digitpad.state.canvas import SIDES
from digitpad.state.runs import LIVE
from digitpad.state.session import Session
from digitpad.text.wording import listed
from digitpad.widgets.bars import Bars
from digitpad.widgets.digits import DigitView
from digitpad.widgets.parts import (
    CENTRE,
    MARGIN,
    RIGHT,
    STRETCH,
    Card,
    ElidedLabel,
    Label,
    column,
    row,
)
from digitpad.widgets.run_picker import RunPicker
from digitpad_engine.analysis.answers import Answer, percent
from digitpad_engine.api.reading import Reading
from digitpad_engine.arrays import SIDE, Probabilities
from digitpad_engine.plans.settings import Model
from digitpad_engine.runs.run import Run

LONGEST_LARGE = 4  # digits that fit in the large answer


class Slot(QWidget):
    """A run of the user's choice, and its bars."""

    def __init__(self, session: Session, place: int) -> None:
        super().__init__()
        self._session, self._place, side = session, place, SIDES[place]
        self.heading = Label(kind="heading")
        self.picker = RunPicker(
            f"Model on the {side}", {"The run in training, or the latest": LIVE}
        )
        self.bars = Bars(f"Probabilities on the {side}", clickable=True)
        self.setLayout(column(row(self.heading, (self.picker, 1)), self.bars, gap=4))
        self.picker.activated.connect(
            lambda: session.canvas.choose(place, self.picker.currentData())
        )
        session.canvas.runs_changed.connect(self._offer_runs)
        self._offer_runs()

    @property
    def run(self) -> Run:
        return self._session.canvas.runs[self._place]

    @property
    def model(self) -> Model:
        return self.run.record.model

    def _offer_runs(self) -> None:
        self.picker.offer(self._session.runs.all)
        is_live = self._session.canvas.keys[self._place] == LIVE
        self.picker.choose(LIVE if is_live else self.run.id)

    def show_opinion(self, probabilities: Probabilities | None) -> None:
        self.heading.setText(self.model.upper())
        self.bars.show_probabilities(self.model, probabilities)


class AnswerPanel(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._shown: tuple[Reading, int] | None = None
        self._state = session.canvas
        self._asked: int | None = None  # any digit but the answer
        self.slots = [Slot(session, place) for place in range(len(SIDES))]
        for side, slot in enumerate(self.slots):
            slot.bars.clicked.connect(partial(self._choose, side))
        self.digit = Label(kind="answer")
        self.digit.setAccessibleName("Answer")
        self.digit.setAlignment(CENTRE)
        self.digit.setMinimumWidth(56)
        self.digit.setFixedHeight(3 * SIDE)
        self.headline, self.detail = ElidedLabel(kind="title"), ElidedLabel(kind="muted")
        self.disagreement = ElidedLabel(kind="warning")
        self.model_input = DigitView("The image that the models got", 3 * SIDE)
        self.model_input.setToolTip("The exact 28×28 image that the models got")
        self.why, self.caption = WhyPanel(session), Label(kind="muted")
        self.caption.setAlignment(RIGHT)
        words = column(STRETCH, self.headline, self.detail, self.disagreement, STRETCH, gap=2)
        summary = Card(row(self.digit, (words, 1), row(self.caption, self.model_input), gap=MARGIN))
        bars = Card(row(*((slot, 1) for slot in self.slots), gap=MARGIN + 8))
        self.setLayout(column(summary, bars, (self.why, 1), gap=12))
        for card in (summary, bars):
            card.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
            self.why.enlarge.toggled.connect(card.setHidden)
        self._state.changes_changed.connect(self._describe_input)
        self._describe_input()

    def _describe_input(self) -> None:
        self.caption.setText(
            "Changed, to\nfool them" if self._state.is_altered else "What the\nmodels see"
        )

    def show_nothing(self, headline: str, detail: str) -> None:
        self._shown, self._asked = None, None
        self._say("–", headline, detail, certain=False)
        self.disagreement.hide()
        self.model_input.show_image(None)
        self.why.forget()
        for slot in self.slots:
            slot.show_opinion(None)
            slot.bars.mark(None)

    def show_reading(self, reading: Reading, place: int, doubtful: bool) -> None:
        """Show a reading, with the bars for the digit at `place`."""
        self._shown = (reading, place)
        left, right = (Answer.of(opinion[place]) for opinion in reading.opinions)
        first, second = (slot.model.upper() for slot in self.slots)
        if first == second:
            first, second = f"left {first}", f"right {second}"
        text, count, sure = reading.text(), len(reading.writing.digits), percent(left.confidence, 1)
        large = text if len(text) <= LONGEST_LARGE and "\n" not in text else str(left.digit)
        opinion = "agrees" if left.digit == right.digit else f"reads {right.digit}"
        headline = f"{first[0].upper()}{first[1:]}: {sure} sure"
        detail = f"The {second} {opinion}, at {percent(right.confidence, 1)}."
        if count > 1:
            headline = f"{count} digits" if large == text else text.replace("\n", " / ")
            detail = f"Box {place + 1} of {count} reads {left.digit}, at {sure}."
        if doubtful and count > 1:
            detail = "Not sure that all are digits."
        elif doubtful:
            headline, detail = "Not sure this is a digit", f"The best guess is {left.digit}."
        self._say(large, headline, detail, certain=not doubtful)
        differ = np.flatnonzero(np.not_equal(*(each.argmax(axis=1) for each in reading.opinions)))
        where = f" on box {listed([str(n + 1) for n in differ])}" * (count > 1)
        self.disagreement.setText(f"≠  The models disagree{where}")
        self.disagreement.setVisible(bool(len(differ)))
        self.model_input.show_image(reading.images[place])
        for slot, probabilities in zip(self.slots, reading.opinions, strict=True):
            slot.show_opinion(probabilities[place])
        self._ask_why()

    def _say(self, large: str, headline: str, detail: str, certain: bool) -> None:
        self.digit.setText(large)
        self.digit.setEnabled(certain)
        self.headline.setText(headline)
        self.detail.setText(detail)

    def _choose(self, side: int, digit: int) -> None:
        self._asked = digit
        self._state.ask_about(side)

    def _ask_why(self) -> None:
        assert self._shown
        (reading, place), side = self._shown, self._state.side
        answer = Answer.of(reading.opinions[side][place]).digit
        digit = answer if self._asked is None else self._asked
        for each, slot in enumerate(self.slots):
            slot.bars.mark(self._asked if each == side else None)
        self._asked = None if digit == answer else digit
        self.why.explain(self.slots[side].run, reading.images[place], digit)
