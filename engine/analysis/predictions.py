"""A model's answers on labelled images, and what follows from them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from engine.arrays import DIGITS, Images, Labels, Probabilities, Rows


@dataclass(frozen=True, eq=False)
class Example:
    image: Images
    label: int
    row: int  # in its table, from 1
    probabilities: Probabilities


@dataclass(frozen=True, eq=False)
class Predictions:
    images: Images
    labels: Labels
    rows: Rows
    probabilities: Probabilities

    @cached_property
    def predicted(self) -> NDArray[np.int64]:
        return np.asarray(self.probabilities.argmax(axis=1))

    @property
    def accuracy(self) -> float | None:
        return float((self.predicted == self.labels).mean()) if len(self.labels) else None

    def confusion(self) -> NDArray[np.int64]:
        """Count the images by true digit (rows) and predicted digit (columns)."""
        cells = self.labels.astype(np.int64) * DIGITS + self.predicted
        return np.bincount(cells, minlength=DIGITS**2).reshape(DIGITS, DIGITS)

    def mistakes(self) -> Rows:
        """Return the places of the wrong answers, the most confident first."""
        wrong = np.flatnonzero(self.predicted != self.labels)
        return wrong[np.argsort(-self.probabilities[wrong].max(axis=1), kind="stable")]

    def in_cell(self, true: int, predicted: int) -> Rows:
        """Return the places in a cell of the confusion matrix, the worst first."""
        places = np.flatnonzero((self.labels == true) & (self.predicted == predicted))
        confidence = self.probabilities[places, predicted]
        return places[np.argsort(confidence if true == predicted else -confidence, kind="stable")]

    def example(self, place: int) -> Example:
        label, row = int(self.labels[place]), int(self.rows[place]) + 1
        return Example(self.images[place], label, row, self.probabilities[place])


def shading(confusion: NDArray[np.int64]) -> NDArray[np.float64]:
    """Scale counts from 0 to 1, the diagonal apart from the rest so that mistakes stand out."""
    diagonal = np.eye(DIGITS, dtype=bool)
    largest = np.where(diagonal, confusion[diagonal].max(), confusion[~diagonal].max())
    return np.asarray(confusion / np.maximum(largest, 1))
