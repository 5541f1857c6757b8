"""Asking why a run gave its answer."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from engine.analysis.examples import Example
from engine.api.request import Request
from engine.arrays import Images
from engine.runs.run import Run


@dataclass(frozen=True, eq=False)
class LayerView:
    title: str
    purpose: str
    mosaic: NDArray[np.float32]  # from 0 to 1, and NaN between the tiles


@dataclass(frozen=True, eq=False)
class Explanation:
    image: Images
    digit: int
    evidence: NDArray[np.float32]
    layers: list[LayerView]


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
