"""Applying runs to a table. Every request takes account of the images that a run has seen."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import override

import numpy as np

from digitpad_engine.analysis.comparison import Comparison
from digitpad_engine.analysis.examples import Example
from digitpad_engine.analysis.expectation import Expectation, Withheld
from digitpad_engine.analysis.predictions import Predictions
from digitpad_engine.analysis.scores import Scores, scores_of
from digitpad_engine.api.request import Request
from digitpad_engine.arrays import Probabilities
from digitpad_engine.data.source import Source
from digitpad_engine.data.table import TableSummary
from digitpad_engine.errors import DigitpadError
from digitpad_engine.plans.settings import DeviceChoice
from digitpad_engine.runs.run import Run


class SeenTestImagesError(DigitpadError):
    """The model trained on the images that it is asked to submit answers for."""

    @property
    def from_mnist(self) -> bool:
        return bool(self.args[1])

    @override
    def __str__(self) -> str:
        return str(self.args[0])


@dataclass(frozen=True)
class Evaluation:
    predictions: Predictions
    scores: Scores | None  # None where no row is left to score
    data: TableSummary  # that the rows are from
    seen_rows: int = 0
    notes: tuple[str, ...] = ()  # on how the table was read, and on what may raise the score

    @classmethod
    def of_validation(cls, run: Run) -> Evaluation:
        predictions, evidence = run.validation(), run.record.evidence
        scores = scores_of(predictions, evidence.independent if evidence else None)
        return cls(predictions, scores, run.record.data, notes=run.record.data.caveats)


@dataclass(frozen=True)
class Evaluate(Request[Evaluation]):
    run: Run
    source: Source | None  # None for its own validation rows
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
    expectation: Expectation | Withheld
    notes: tuple[str, ...]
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
    probabilities: Path | None = None  # a second file, with all ten for each row
    overwrite: bool = False  # an earlier submission is replaced even without it
