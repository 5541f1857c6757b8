"""A run's mistakes: the confusion matrix, the gallery, and one image close up."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from digitpad.train.confusion import ConfusionMatrix
from digitpad.train.gallery import Gallery
from digitpad.widgets.bars import Bars
from digitpad.widgets.digits import DigitView
from digitpad.widgets.parts import (
    CENTRE,
    MARGIN,
    STRETCH,
    ElidedLabel,
    button,
    column,
    holder,
    plain_tip,
    row,
)
from digitpad.wording import counted
from engine.analysis.answers import Answer
from engine.analysis.predictions import Predictions, shading
from engine.runs.run import Run


class Mistakes(QWidget):
    opened = Signal(object, object, str)  # the run, the image, and where that is from

    _run: Run
    _predictions: Predictions

    def __init__(self) -> None:
        super().__init__()
        self.matrix, self.gallery = ConfusionMatrix(), Gallery()
        self.heading, self.order = ElidedLabel(kind="heading"), ElidedLabel(kind="muted")
        self.show_all = button("All mistakes", self.matrix.clearSelection)
        self.picture = DigitView("The selected image")
        self.verdict, self.origin = ElidedLabel(kind="heading"), ElidedLabel(kind="muted")
        self.bars = Bars("Probabilities for the selected image")
        for label in (self.verdict, self.origin):
            label.setAlignment(CENTRE)
        self._detail = holder(
            column(
                row(STRETCH, self.picture, STRETCH),
                column(self.verdict, self.origin, gap=0),
                (self.bars, 1),
                button("Open on the canvas", self._open),
            )
        )
        self._detail.setFixedWidth(180)
        policy = self._detail.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self._detail.setSizePolicy(policy)

        title = ElidedLabel("Confusion matrix", "heading")
        axes = ElidedLabel("True digit down, predicted digit across", "muted")
        left = column(column(title, axes, gap=0), (self.matrix, 1))
        above = row((column(self.heading, self.order, gap=0), 1), self.show_all)
        middle = column(above, (self.gallery, 1))
        self.setLayout(row((left, 11), (middle, 10), self._detail, gap=MARGIN))

        self.matrix.itemSelectionChanged.connect(self._filter)
        self.gallery.selectionModel().currentChanged.connect(self._show_example)
        self.gallery.doubleClicked.connect(self._open)

    def show_run(self, run: Run, predictions: Predictions) -> None:
        self._run, self._predictions = run, predictions
        counts = predictions.confusion()
        self.matrix.show_counts(counts, shading(counts))
        self._filter()

    def _filter(self) -> None:
        if cell := self.matrix.cell:
            places = self._predictions.in_cell(*cell)
            self.heading.setText(f"{cell[0]} read as {cell[1]}")
            self.order.setText(counted(len(places), "image"))
        else:
            places = self._predictions.mistakes()
            self.heading.setText(counted(len(places), "mistake"))
            rows = counted(len(self._predictions.labels), "validation image")
            self.order.setText(f"In {rows}, worst first")
        self.show_all.setVisible(cell is not None)
        self.gallery.show_places(self._predictions, places)
        self._show_example()

    def _show_example(self) -> None:
        example, record = self.gallery.example, self._run.record
        self._detail.setVisible(example is not None)
        if example:
            self.picture.show_image(example.image)
            digit = Answer.of(example.probabilities).digit
            self.verdict.setText(f"Labelled {example.label}, read as {digit}")
            self.origin.setText(f"Row {example.row:,} of {record.data.name}")
            self.origin.setToolTip(plain_tip(f"{self.origin.text()}, not counting the header"))
            self.bars.show_probabilities(record.settings.model, example.probabilities)

    def _open(self) -> None:
        if example := self.gallery.example:
            origin = f"{self.origin.text()}, labelled {example.label}"
            self.opened.emit(self._run, example.image, origin)
