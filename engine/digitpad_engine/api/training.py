"""Making runs."""

from dataclasses import dataclass, field

from digitpad_engine.api.request import Request
from digitpad_engine.data.source import Source
from digitpad_engine.data.table import DigitTable, TableSummary
from digitpad_engine.plans.plan import Plan
from digitpad_engine.plans.recipes import Choices
from digitpad_engine.plans.settings import DeviceChoice
from digitpad_engine.progress import CurvePoint
from digitpad_engine.runs.run import Run


@dataclass(frozen=True)
class Devices:
    cpu: str
    cuda: str | None
    cuda_obstacle: str | None


@dataclass(frozen=True)
class FindDevices(Request[Devices]):
    pass


@dataclass(frozen=True)
class Estimate:
    seconds: float


@dataclass(frozen=True)
class EstimateTime(Request[Estimate]):
    choices: Choices
    data: TableSummary
    device: DeviceChoice = "auto"


@dataclass(frozen=True)
class Started:
    name: str
    plan: Plan
    data: TableSummary
    device: str
    validation_rows: int
    fold: int = 0  # a run of several folds starts once for each


@dataclass(frozen=True)
class Live:
    """The run in training, as it is at this moment."""

    run: Run
    epoch: float


type TrainingEvent = Started | Live | CurvePoint | Run


class MakeRun(Request[TrainingEvent]):
    stops_itself = True


@dataclass(frozen=True)
class Train(MakeRun):
    data: Source | DigitTable
    choices: Choices = field(default_factory=Choices)
    device: DeviceChoice = "auto"
    then_refit: bool = False
    seeds: int = 1  # runs, with seeds that count up from the chosen one


@dataclass(frozen=True)
class Refit(MakeRun):
    """Train a run's own plan again, on every row."""

    parent: Run
    device: DeviceChoice = "auto"
