"""A run's mistakes: the confusion matrix, the gallery, and one image close up."""

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QWidget

from digitpad.results.confusion import ConfusionMatrix
from digitpad.state.session import Session
from digitpad.text import tables
from digitpad.text.wording import counted
from digitpad.widgets.edit_bar import EditBar
from digitpad.widgets.gallery import Gallery
from digitpad.widgets.inspector import Inspector
from digitpad.widgets.parts import MARGIN, ElidedLabel, choice, column, row
from digitpad.widgets.saving import csv_button, png_button
from digitpad_engine.analysis.predictions import Predictions, shares
from digitpad_engine.api.scoring import Evaluation
from digitpad_engine.runs.run import Run


class Mistakes(QWidget):
    _predictions: Predictions

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.matrix, self.gallery = ConfusionMatrix(), Gallery("Gallery of mistakes")
        self.inspector = Inspector(session).following(self.gallery)
        self.units = choice("Matrix units", {"Counts": False, "Per cent of each digit": True})
        self.kind = choice(
            "Images shown", {"All mistakes": "mistakes", "Likely wrong labels": "labels"}
        )
        self.order = choice(
            "Order", {"By confidence": "confidence", "By loss": "loss", "By row": "row"}
        )
        self.summary = ElidedLabel(kind="muted")
        saves = (
            png_button("Confusion matrix", self.matrix),
            csv_button("Confusion matrix", self, self._matrix_table),
        )
        axes = ElidedLabel("True digit down, predicted digit across", "muted")
        left = column(row((self.units, 1), *saves, gap=2), axes, (self.matrix, 1), gap=4)
        above = row((self.kind, 6), (self.order, 5), gap=6)
        middle = column(self.summary, (self.gallery, 1), gap=4)
        right = column(above, (row((middle, 1), self.inspector, gap=MARGIN), 1), gap=6)
        self._scoring, self.edits = session.scoring, EditBar(session, self.gallery)
        body = row((left, 2), (right, 3), gap=MARGIN)
        self.setLayout(column((body, 1), self.edits, gap=4))

        self.matrix.itemSelectionChanged.connect(self._follow_cell)
        self.kind.activated.connect(self._follow_kind)
        self.order.currentIndexChanged.connect(self._filter)
        self.units.currentIndexChanged.connect(self._fill_matrix)

    def show_run(self, run: Run, evaluation: Evaluation) -> None:
        self.inspector.run, self._predictions = run, evaluation.predictions
        source = self._scoring.source
        self.edits.follow(evaluation.data, source or run.record.source, None if source else run)
        self._fill_matrix()
        if self.kind.currentData() == "cell":
            self.kind.setCurrentIndex(0)
        self._follow_kind()

    def _fill_matrix(self) -> None:
        self.matrix.show_counts(self._predictions.confusion, self.units.currentData())

    def _matrix_table(self) -> tables.Table:
        counts = self._predictions.confusion
        return tables.confusion((shares(counts) if self.units.currentData() else counts).tolist())

    def _follow_cell(self) -> None:
        """A chosen cell joins the list of what to show, so that the list can lead back."""
        self.kind.removeItem(2)
        if cell := self.matrix.cell:
            self.kind.addItem(f"{cell[0]} read as {cell[1]}", "cell")
        self.kind.setCurrentIndex(2 if cell else 0)
        self._filter()

    def _follow_kind(self) -> None:
        if self.kind.currentData() != "cell":
            self.kind.removeItem(2)
            with QSignalBlocker(self.matrix):
                self.matrix.clearSelection()
        self._filter()

    def _filter(self) -> None:
        predictions, order = self._predictions, self.order.currentData()
        by_label = self.kind.currentData() == "labels"
        self.order.setEnabled(not by_label)
        if cell := self.matrix.cell:
            places = predictions.in_cell(*cell, order)
            self.summary.setText(counted(len(places), "image"))
        elif by_label:
            places = predictions.likely_wrong_labels()
            self.summary.setText("The labels hardest to believe come first")
        else:
            places = predictions.mistakes(order)
            rows = counted(len(predictions.labels), "image")
            self.summary.setText(f"{counted(len(places), 'mistake')} in {rows}")
        self.gallery.show_examples(len(places), lambda place: predictions.example(places[place]))
