"""Reading what a pen drew."""

from dataclasses import dataclass

from engine.api.request import Request
from engine.arrays import Probabilities
from engine.ink.drawing import Drawing
from engine.ink.writing import Writing
from engine.runs.run import Run


@dataclass(frozen=True, eq=False)
class Reading:
    writing: Writing
    opinions: list[Probabilities]  # (digits, 10) for each run, or nothing where there is no ink

    def text(self, run: int = 0) -> str:
        return self.writing.read_as(self.opinions[run]).text if self.opinions else self.writing.text


@dataclass(frozen=True)
class ReadDrawing(Request[Reading]):
    """Find the digits with the built-in CNN as judge, and read them with each run too."""

    drawing: Drawing
    runs: tuple[Run, ...] = ()
    tap: float = 0.0  # ink that is no larger than this is a click
