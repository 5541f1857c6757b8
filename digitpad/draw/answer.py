"""The right side of the Draw tab: the answer, the models' input, their bars and their reasons."""

from functools import partial

from PySide6.QtWidgets import QWidget

from digitpad.draw.why import WhyPanel
from digitpad.state.canvas import SIDES
from digitpad.state.session import Session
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
from engine.analysis.answers import Answer, percent
from engine.api.reading import Reading
from engine.arrays import Probabilities
from engine.plans.settings import Model
from engine.runs.run import Run

LONGEST_LARGE = 4  # digits that fit in the large answer


class Slot(QWidget):
    """A run of the user's choice, and its bars."""

    def __init__(self, session: Session, place: int) -> None:
        super().__init__()
        self._session, self._place, side = session, place, SIDES[place]
        self.heading = Label(kind="heading")
        self.picker = RunPicker(f"Model on the {side}")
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
        self.picker.choose(self.run)

    def show_opinion(self, probabilities: Probabilities | None) -> None:
        self.heading.setText(self.model.upper())
        self.bars.show_probabilities(self.model, probabilities)


class AnswerPanel(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._shown: tuple[Reading, int] | None = None
        self._asked: tuple[int, int | None] = (0, None)  # the side, and any digit but its answer
        self.slots = [Slot(session, place) for place in range(len(SIDES))]
        for side, slot in enumerate(self.slots):
            slot.bars.clicked.connect(partial(self._ask_why, side))
        self.digit = Label(kind="answer")
        self.digit.setAccessibleName("Answer")
        self.digit.setAlignment(CENTRE)
        self.digit.setMinimumWidth(90)
        self.digit.setFixedHeight(112)
        self.headline, self.detail = ElidedLabel(kind="title"), ElidedLabel(kind="muted")
        self.disagreement = ElidedLabel("≠  The models disagree", "warning")
        self.model_input = DigitView("The image that the models got")
        self.model_input.setToolTip("The exact 28×28 image that the models got")
        self.why = WhyPanel(session)
        self.why.setFixedHeight(184)
        caption = Label("What the\nmodels see", "muted")
        caption.setAlignment(RIGHT)
        words = column(STRETCH, self.headline, self.detail, self.disagreement, STRETCH, gap=2)
        summary = Card(row(self.digit, (words, 1), row(caption, self.model_input), gap=MARGIN))
        bars = Card(row(*((slot, 1) for slot in self.slots), gap=2 * MARGIN))
        self.setLayout(column(summary, (bars, 1), self.why, gap=12))

    def show_nothing(self, headline: str, detail: str) -> None:
        self._shown, self._asked = None, (self._asked[0], None)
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
        headline = f"The {first} is {sure} sure"
        detail = f"The {second} {opinion}, at {percent(right.confidence, 1)}."
        if count > 1:
            headline = f"{count} digits" if large == text else text.replace("\n", " / ")
            detail = f"Box {place + 1} of {count} reads {left.digit}, at {sure}."
        if doubtful and count > 1:
            detail = "Not sure that all are digits."
        elif doubtful:
            headline, detail = "Not sure this is a digit", f"The best guess is {left.digit}."
        self._say(large, headline, detail, certain=not doubtful)
        self.disagreement.setVisible(text != reading.text(1))
        self.model_input.show_image(reading.writing.digits[place].image)
        for slot, probabilities in zip(self.slots, reading.opinions, strict=True):
            slot.show_opinion(probabilities[place])
        self._ask_why(*self._asked)

    def _say(self, large: str, headline: str, detail: str, certain: bool) -> None:
        self.digit.setText(large)
        self.digit.setEnabled(certain)
        self.headline.setText(headline)
        self.detail.setText(detail)

    def _ask_why(self, side: int, digit: int | None) -> None:
        if not self._shown:
            return
        reading, place = self._shown
        answer = Answer.of(reading.opinions[side][place]).digit
        self._asked = (side, None if digit == answer else digit)
        for each, slot in enumerate(self.slots):
            slot.bars.mark(digit if each == side else None)
        self.why.explain(
            self.slots[side].run,
            reading.writing.digits[place].image,
            answer if digit is None else digit,
        )
