"""Applying runs to a table. Every request takes account of the images that a run has seen."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from engine.analysis.comparison import Comparison
from engine.analysis.examples import Example
from engine.analysis.predictions import Predictions
from engine.analysis.scores import Scores, scores_of
from engine.api.request import Request
from engine.arrays import Probabilities
from engine.data.source import Source
from engine.errors import DigitpadError
from engine.plans.settings import DeviceChoice
from engine.runs.run import Run


class SeenTestImagesError(DigitpadError):
    """The model trained on the images that it is asked to submit answers for."""


@dataclass(frozen=True)
class Evaluation:
    predictions: Predictions
    scores: Scores | None  # None where no row is left to score
    seen_rows: int = 0

    @classmethod
    def of(cls, predictions: Predictions, seen_rows: int = 0) -> "Evaluation":
        return cls(predictions, scores_of(predictions), seen_rows)


@dataclass(frozen=True)
class Evaluate(Request[Evaluation]):
    run: Run
    source: Source
    device: DeviceChoice = "auto"


@dataclass(frozen=True)
class Compare(Request[Comparison]):
    """Compare two runs on rows that neither has seen."""

    first: Run
    second: Run
    source: Source | None = None  # None prefers the first's validation rows to MNIST's test set
    device: DeviceChoice = "auto"


@dataclass(frozen=True)
class Submitted:
    run: Run
    file: Path
    rows: int
    seen_rows: int
    inflated: bool  # whether so many were seen that its score will be false
    digit_counts: list[int]
    least_certain: list[Example]

    @property
    def digit_shares(self) -> Probabilities:
        return np.divide(self.digit_counts, self.rows).astype(np.float32)


@dataclass(frozen=True)
class Submit(Request[Submitted]):
    run: Run
    test: Source
    output: Path | None = None
    allow_seen: bool = False
    device: DeviceChoice = "auto"
