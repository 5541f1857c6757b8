"""The score to expect on a test table, or the reason why nothing honest can be said."""

from __future__ import annotations

from dataclasses import dataclass
from math import sqrt
from typing import Annotated

import numpy as np
from msgspec import Meta
from numpy.typing import NDArray

from digitpad_engine.analysis.predictions import Predictions
from digitpad_engine.analysis.scores import interval_of
from digitpad_engine.arrays import DIGITS, Count, Probabilities, Share

FEWEST_ROWS = 20  # of validation, once they are weighted to the test table's mix
LESS_SURE = 0.02  # a fall in mean confidence, beyond chance, that shows another kind of image

type Shares = NDArray[np.float64]
_TEN = Meta(min_length=DIGITS, max_length=DIGITS)


@dataclass(frozen=True)
class Evidence:
    """What validation showed."""

    confusion: Annotated[tuple[Annotated[tuple[Count, ...], _TEN], ...], _TEN]
    confidence: Annotated[tuple[Share, ...], _TEN]  # the mean, for each true digit
    independent: Count  # the rows, counting an image and its copies as one

    @classmethod
    def of(cls, validation: Predictions, independent: int) -> Evidence:
        sure = np.bincount(validation.labels, validation.probabilities.max(axis=1), DIGITS)
        means = (sure / validation.confusion.sum(axis=1).clip(1)).clip(max=1)
        return cls(
            tuple(map(tuple, validation.confusion.tolist())), tuple(means.tolist()), independent
        )


@dataclass(frozen=True)
class Expectation:
    accuracy: float
    interval: tuple[float, float]


@dataclass(frozen=True)
class Withheld:
    reason: str  # a sentence


def expected(evidence: Evidence, probabilities: Probabilities) -> Expectation | Withheld:
    confusion = np.array(evidence.confusion, float)
    rows = confusion.sum(axis=1)
    if absent := np.flatnonzero(rows == 0).tolist():
        digits = ", ".join(map(str, absent))
        return Withheld(f"Validation had no example of {digits}, which the test table may hold.")
    mix = _true_mix(confusion, np.bincount(probabilities.argmax(axis=1), minlength=DIGITS))
    weight = evidence.independent / rows.sum() / (mix**2 / rows).sum()  # Kish's effective size
    if weight < FEWEST_ROWS:
        scarce = int((mix**2 / rows).argmax())
        return Withheld(
            f"Validation had too few rows to judge by, such as {rows[scarce]:.0f} of the "
            f"digit {scarce}."
        )
    sure = probabilities.max(axis=1)
    chance = 3 * float(sure.std()) * sqrt(1 / len(sure) + 1 / weight)
    if mix @ evidence.confidence - sure.mean() > LESS_SURE + chance:
        return Withheld("The run is much less sure of these images than of its validation rows.")
    accuracy = min(1.0, float(mix @ (confusion.diagonal() / rows)))
    return Expectation(accuracy, interval_of(accuracy, weight))


def _true_mix(confusion: Shares, answers: NDArray[np.int64]) -> Shares:
    """Estimate each digit's share from the answers, allowing for how the run confuses them (EM)."""
    chances = (confusion + 1e-3) / (confusion + 1e-3).sum(axis=1, keepdims=True)
    mix = np.full(DIGITS, 1 / DIGITS)
    for _ in range(50):
        mix = mix * (chances @ (answers / answers.sum() / (mix @ chances + 1e-12)))
    return mix
