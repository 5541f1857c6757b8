"""Scoring runs on images that have been changed."""

from dataclasses import dataclass

from digitpad_engine.api.request import Request
from digitpad_engine.data.source import Source
from digitpad_engine.ink.changes import Change
from digitpad_engine.plans.settings import DeviceChoice
from digitpad_engine.runs.run import Run


@dataclass(frozen=True)
class Point:
    change: Change
    amount: float
    accuracy: float


@dataclass(frozen=True)
class Robustness:
    source: str
    rows: int
    points: list[list[Point]]  # for each run
    notes: tuple[str, ...] = ()  # on what may raise the scores


@dataclass(frozen=True)
class MeasureRobustness(Request[Robustness]):
    """The rows are a sample of those that none of the runs has seen."""

    runs: tuple[Run, ...]
    source: Source | None = None  # None prefers the first's validation rows to MNIST's test set
    device: DeviceChoice = "auto"
