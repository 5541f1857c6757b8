"""Asking why a run gave its answer."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from digitpad_engine.analysis.examples import Example
from digitpad_engine.analysis.predictions import Predictions
from digitpad_engine.api.request import Request
from digitpad_engine.arrays import Images, Probabilities
from digitpad_engine.runs.run import Run


@dataclass(frozen=True, eq=False)
class Explanation:
    image: Images
    digit: int
    evidence: NDArray[np.float32]


@dataclass(frozen=True, eq=False)
class Explain(Request[Explanation]):
    run: Run
    image: Images
    digit: int


@dataclass(frozen=True)
class LookAlikes:
    examples: list[Example]
    searched: int
    rows: int  # while fewer are searched, asking again searches further


@dataclass(frozen=True, eq=False)
class FindLookAlikes(Request[LookAlikes]):
    run: Run
    image: Images


@dataclass(frozen=True, eq=False)
class UnitView:
    weights: NDArray[np.float32] | None  # from -1 to 1, where they are a picture
    examples: list[Example]  # the training digits that excite it most


@dataclass(frozen=True)
class InspectUnit(Request[UnitView]):
    run: Run
    block: int
    unit: int


@dataclass(frozen=True, eq=False)
class StageAnswers:
    stage: int
    probabilities: Probabilities


@dataclass(frozen=True)
class MapDigits(Request[Predictions | StageAnswers]):
    """Give a run's answers for some unseen rows, and then those of each of its snapshots."""

    run: Run
