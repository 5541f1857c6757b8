"""Reading what a pen drew."""

from dataclasses import dataclass, field

from digitpad_engine.api.request import Request
from digitpad_engine.arrays import Images, Probabilities
from digitpad_engine.ink.changes import Changes
from digitpad_engine.ink.drawing import Drawing
from digitpad_engine.ink.writing import Writing
from digitpad_engine.plans.blocks import Block
from digitpad_engine.runs.run import Run


@dataclass(frozen=True, eq=False)
class Inside:
    blocks: list[Block]
    image: Images
    outputs: list[Images]  # of each hidden block
    probabilities: Probabilities


@dataclass(frozen=True, eq=False)
class Reading:
    writing: Writing
    opinions: list[Probabilities]  # (digits, 10) for each run, or nothing where there is no ink
    images: list[Images] = field(default_factory=list)  # that the runs got, for each digit
    inside: Inside | None = None

    def text(self, run: int = 0) -> str:
        return self.writing.read_as(self.opinions[run]).text if self.opinions else self.writing.text


@dataclass(frozen=True)
class ReadDrawing(Request[Reading]):
    """Find the digits with the built-in CNN as judge, and read them with each run too."""

    drawing: Drawing
    runs: tuple[Run, ...] = ()
    tap: float = 0.0  # ink that is no larger than this is a click
    changes: Changes = field(default_factory=Changes)  # to what the runs get
    centred: bool = True  # otherwise they get the canvas as it is, as one digit
    inside: tuple[int, int] | None = None  # the places of a run and of a digit to look into
