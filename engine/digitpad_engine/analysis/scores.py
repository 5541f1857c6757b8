"""The figures that sum a model's answers up."""

from dataclasses import dataclass
from math import sqrt

import numpy as np

from digitpad_engine.analysis.predictions import Predictions
from digitpad_engine.arrays import DIGITS

Z = 1.959964  # a normal variable lies within this many deviations 95% of the time


@dataclass(frozen=True)
class DigitScores:
    """A figure is None where it would divide by zero."""

    digit: int
    precision: float | None
    recall: float | None
    specificity: float | None
    f1: float | None
    support: int


@dataclass(frozen=True)
class ConfusedPair:
    true: int
    predicted: int
    count: int


@dataclass(frozen=True)
class Scores:
    accuracy: float
    interval: tuple[float, float]
    loss: float
    kappa: float | None
    digits: list[DigitScores]
    most_confused: list[ConfusedPair]


def scores_of(predictions: Predictions, independent: int | None = None) -> Scores | None:
    """Where some rows are copies of others, only the `independent` ones narrow the interval."""
    if (accuracy := predictions.accuracy) is None:
        return None
    counts, rows = predictions.confusion, len(predictions.labels)
    right, true, read = counts.diagonal(), counts.sum(axis=1), counts.sum(axis=0)
    digits = [
        DigitScores(
            digit,
            precision=_ratio(right[digit], read[digit]),
            recall=_ratio(right[digit], true[digit]),
            specificity=_ratio(rows - true[digit] - read[digit] + right[digit], rows - true[digit]),
            f1=_ratio(2 * right[digit], true[digit] + read[digit]),
            support=int(true[digit]),
        )
        for digit in range(DIGITS)
    ]
    wrong = (counts - np.diag(right)).ravel()
    worst = np.argsort(-wrong, kind="stable")[:10].tolist()
    pairs = [
        ConfusedPair(cell // DIGITS, cell % DIGITS, int(wrong[cell]))
        for cell in worst
        if wrong[cell]
    ]
    by_chance = float(true @ read) / rows**2
    kappa = _ratio(accuracy - by_chance, 1 - by_chance)
    loss = float(predictions.losses.mean(dtype=np.float64))
    return Scores(accuracy, interval_of(accuracy, independent or rows), loss, kappa, digits, pairs)


def interval_of(share: float, rows: float) -> tuple[float, float]:
    """Return Wilson's 95% interval, which unlike the usual formula holds near 100%."""
    centre = share + Z**2 / (2 * rows)
    spread = Z * sqrt(share * (1 - share) / rows + Z**2 / (4 * rows**2))
    scale = 1 + Z**2 / rows
    return max(0, (centre - spread) / scale), 1 if share == 1 else (centre + spread) / scale


def _ratio(part: float, whole: float) -> float | None:
    return float(part / whole) if whole else None
