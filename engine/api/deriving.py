"""Making a run out of others."""

from dataclasses import dataclass

from engine.api.request import Request
from engine.data.source import Source
from engine.runs.run import Run


@dataclass(frozen=True)
class Teach(Request[Run]):
    parent: Run
    samples: Source | None = None
    styles: bool = False


@dataclass(frozen=True)
class Combine(Request[Run]):
    runs: tuple[Run, ...]
