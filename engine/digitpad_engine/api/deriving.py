"""Making a run out of others."""

from dataclasses import dataclass

from digitpad_engine.api.request import Request
from digitpad_engine.data.source import Source
from digitpad_engine.runs.run import Run


@dataclass(frozen=True)
class Teach(Request[Run]):
    parent: Run
    samples: Source | None = None
    styles: bool = False


@dataclass(frozen=True)
class Combine(Request[Run]):
    runs: tuple[Run, ...]
