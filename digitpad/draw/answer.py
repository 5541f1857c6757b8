"""The right side of the Draw tab: the answer, the models' input, and their bars."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from digitpad.widgets.bars import Bars
from digitpad.widgets.digits import DigitView
from digitpad.widgets.parts import CENTRE, MARGIN, STRETCH, Card, ElidedLabel, Label, column, row
from digitpad.widgets.run_picker import RunPicker
from engine.analysis.answers import Answer, disagree, percent
from engine.arrays import Probabilities
from engine.jobs.reading import Reading
from engine.nets.settings import MODELS, Model
from engine.runs.run import Run


class Slot(QWidget):
    """A run of the user's choice, and its bars."""

    def __init__(self, model: Model, side: str) -> None:
        super().__init__()
        self._usual = model
        self.heading = Label(kind="heading")
        self.picker = RunPicker(f"Model on the {side}")
        self.bars = Bars(f"Probabilities on the {side}")
        self.setLayout(column(row(self.heading, (self.picker, 1)), self.bars))

    @property
    def run(self) -> Run:
        assert self.picker.run, "the built-in runs are always there"
        return self.picker.run

    @property
    def model(self) -> Model:
        return self.run.record.settings.model

    def offer(self, runs: list[Run]) -> None:
        self.picker.offer(runs, fallback=f"builtin-{self._usual}")

    def show_opinion(self, probabilities: Probabilities | None) -> None:
        self.heading.setText(self.model.upper())
        self.bars.show_probabilities(self.model, probabilities)


class AnswerPanel(QWidget):
    models_changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.slots = [Slot(*each) for each in zip(MODELS, ("left", "right"), strict=True)]
        for slot in self.slots:
            slot.picker.currentIndexChanged.connect(self.models_changed)
        self.digit = Label(kind="answer")
        self.digit.setAccessibleName("Answer")
        self.digit.setAlignment(CENTRE)
        self.digit.setFixedSize(104, 130)
        self.headline = ElidedLabel(kind="title")
        self.detail = ElidedLabel(kind="muted")
        self.disagreement = ElidedLabel("≠  The models disagree", "warning")
        self.model_input = DigitView("The image that the models got")
        caption = Label("What the models see", "muted")
        words = column(STRETCH, self.headline, self.detail, self.disagreement, STRETCH, gap=2)
        seen = column(row(STRETCH, self.model_input, STRETCH), caption, gap=4)
        summary = Card(row(self.digit, (words, 1), seen, gap=MARGIN))
        bars = Card(row(*((slot, 1) for slot in self.slots), gap=2 * MARGIN))
        self.setLayout(column(summary, (bars, 1), gap=MARGIN))

    @property
    def runs(self) -> list[Run]:
        return [slot.run for slot in self.slots]

    def show_nothing(self, headline: str, detail: str) -> None:
        self.digit.setText("–")
        self.digit.setEnabled(False)
        self.headline.setText(headline)
        self.detail.setText(detail)
        self.disagreement.hide()
        self.model_input.show_image(None)
        for slot in self.slots:
            slot.show_opinion(None)

    def show_reading(self, reading: Reading) -> None:
        if reading.digit is None:
            self.show_nothing("No answer yet", "Both models read along as you draw.")
            return
        left, right = map(Answer.of, reading.opinions)
        names = [slot.model.upper() for slot in self.slots]
        if names[0] == names[1]:
            names = [f"left {names[0]}", f"right {names[1]}"]
        self.digit.setText(str(left.digit))
        self.digit.setEnabled(True)
        self.headline.setText(f"The {names[0]} is {percent(left.confidence, 1)} sure")
        differ = disagree(reading.opinions)
        opinion = f"reads {right.digit}" if differ else "agrees"
        self.detail.setText(f"The {names[1]} {opinion}, at {percent(right.confidence, 1)}.")
        self.disagreement.setVisible(differ)
        self.model_input.show_image(reading.digit.image)
        for slot, probabilities in zip(self.slots, reading.opinions, strict=True):
            slot.show_opinion(probabilities)
