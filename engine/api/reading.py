"""Reading handwriting."""

from dataclasses import dataclass
from pathlib import Path

from engine.api.request import Request
from engine.arrays import Probabilities
from engine.ink.drawing import Drawing
from engine.ink.grouping import Digit
from engine.ink.picture import Picture
from engine.runs.run import Run

DOUBTFUL = 0.5  # the judge's chance of "no digit" above which a mark is doubted

Page = Drawing | Picture


@dataclass(frozen=True, eq=False)
class Reading:
    lines: list[list[Digit]]
    opinions: list[Probabilities]  # (digits, 10) for each run, or nothing where there is no ink

    @property
    def digits(self) -> list[Digit]:
        return [digit for line in self.lines for digit in line]

    @property
    def doubts(self) -> list[bool]:
        return [digit.doubt > DOUBTFUL for digit in self.digits]

    def text(self, run: int = 0) -> str:
        answers = iter(self.opinions[run].argmax(axis=1) if self.lines else ())
        return "\n".join("".join(str(next(answers)) for _ in line) for line in self.lines)


@dataclass(frozen=True)
class FileReading:
    file: Path
    label: object
    reading: Reading


@dataclass(frozen=True)
class OpenPicture(Request[Picture]):
    source: Path | bytes


@dataclass(frozen=True)
class Read(Request[Reading]):
    """Find the digits with the built-in CNN as judge, and read them with each run."""

    page: Page
    runs: tuple[Run, ...]


@dataclass(frozen=True)
class ReadFiles(Request[FileReading]):
    paths: tuple[Path, ...]
    run: Run
