"""A model's answers on labelled images, and the mistakes among them."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from digitpad_engine.analysis.examples import Example
from digitpad_engine.arrays import DIGITS, Images, Labels, Probabilities, Rows

type Order = Literal["confidence", "loss", "row"]
SUSPECTS = 100
BELIEVED = 0.95  # a label with this probability or more is no suspect
DISBELIEVED = 0.2  # one below this is listed, however long the list grows


@dataclass(frozen=True, eq=False)
class Predictions:
    source: str
    images: Images
    labels: Labels
    rows: Rows
    probabilities: Probabilities

    @cached_property
    def predicted(self) -> NDArray[np.int64]:
        return np.asarray(self.probabilities.argmax(axis=1))

    @cached_property
    def losses(self) -> NDArray[np.float32]:
        given = self.probabilities[np.arange(len(self.labels)), self.labels]
        return np.asarray(-np.log(np.maximum(given, np.finfo(np.float32).tiny)))

    @cached_property
    def confusion(self) -> NDArray[np.int64]:
        """The images counted by true digit (rows) and predicted digit (columns)."""
        cells = self.labels.astype(np.int64) * DIGITS + self.predicted
        return np.bincount(cells, minlength=DIGITS**2).reshape(DIGITS, DIGITS)

    @property
    def accuracy(self) -> float | None:
        return float(self.confusion.trace() / len(self.labels)) if len(self.labels) else None

    def of_rows(self, kept: Rows) -> Predictions:
        images, labels, rows = self.images[kept], self.labels[kept], self.rows[kept]
        return Predictions(self.source, images, labels, rows, self.probabilities[kept])

    def mistakes(self, order: Order = "confidence") -> Rows:
        return self._worst_first(np.flatnonzero(self.predicted != self.labels), order)

    def in_cell(self, true: int, predicted: int, order: Order = "confidence") -> Rows:
        places = np.flatnonzero((self.labels == true) & (self.predicted == predicted))
        return self._worst_first(places, "loss" if true == predicted and order != "row" else order)

    def likely_wrong_labels(self) -> Rows:
        """Return the places whose label the model finds hardest to believe, the hardest first."""
        doubted = np.flatnonzero(self.losses > -np.log(BELIEVED))
        disbelieved = int((self.losses > -np.log(DISBELIEVED)).sum())
        return self._worst_first(doubted, "loss")[: max(SUSPECTS, disbelieved)]

    def example(self, place: int) -> Example:
        row, label = int(self.rows[place]) + 1, int(self.labels[place])
        return Example(self.source, row, self.images[place], label, self.probabilities[place])

    def _worst_first(self, places: Rows, order: Order) -> Rows:
        if order == "row":
            return places
        badness = self.losses[places] if order == "loss" else self.probabilities[places].max(axis=1)
        return places[np.argsort(-badness, kind="stable")]


def shading(confusion: NDArray[np.int64]) -> NDArray[np.float64]:
    """Scale counts from 0 to 1, the diagonal apart from the rest so that mistakes stand out."""
    diagonal = np.eye(DIGITS, dtype=bool)
    largest = np.where(diagonal, confusion[diagonal].max(), confusion[~diagonal].max())
    return np.asarray(confusion / np.maximum(largest, 1))


def shares(confusion: NDArray[np.int64]) -> NDArray[np.float64]:
    """Return each count as a share of its true digit's images."""
    return np.asarray(confusion / np.maximum(confusion.sum(axis=1, keepdims=True), 1))
