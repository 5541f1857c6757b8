"""Jobs that read handwriting. The canvas and `digitpad read` share `read`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from engine.arrays import Probabilities
from engine.ink.drawing import Drawing
from engine.ink.grouping import Digit, Judge, find_lines, judged
from engine.ink.mnist_form import refitted
from engine.ink.picture import Picture
from engine.ink.stroke_file import STROKE_SUFFIXES, read_drawings
from engine.runs.run import BUILTIN_RUNS, Run

if TYPE_CHECKING:
    from engine.nets.network import Network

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


def open_picture(source: Path | bytes) -> Iterator[Picture]:
    from engine.ink.picture_file import read_picture

    yield read_picture(source)


def read(page: Page, runs: Sequence[Run]) -> Iterator[Reading]:
    """Find the digits with the built-in CNN as judge, and read them with each run."""
    from engine.nets.prediction import predict, predict_and_judge

    networks = [network_of(run) for run in runs]  # even for no ink: the first stroke must not wait
    judge = network_of(_judge())
    reading = Reading(_find(page, partial(predict_and_judge, judge)), [])
    if digits := reading.digits:
        images = np.stack([digit.image for digit in digits])
        known = np.stack([digit.probabilities for digit in digits])
        reading.opinions.extend(
            known if each is judge else predict(each, images) for each in networks
        )
    yield reading


def read_files(paths: Sequence[Path], run: Run) -> Iterator[FileReading]:
    for path in paths:
        pages: Sequence[tuple[Page, object]]
        if path.suffix.lower() in STROKE_SUFFIXES:
            pages = read_drawings(path)
        else:
            pages = [(picture, None) for picture in open_picture(path)]
        for page, label in pages:
            yield FileReading(path, label, next(read(page, [run])))


@lru_cache(maxsize=4)
def network_of(run: Run) -> "Network":
    from engine.nets.devices import CPU
    from engine.nets.prediction import restore

    # A few images are too little work to repay a trip to the GPU.
    return restore(run.id, run.record.architecture, run.weights(), CPU)


@cache
def _judge() -> Run:
    return Run.open(BUILTIN_RUNS / "builtin-cnn")


def _find(page: Page, judge: Judge) -> list[list[Digit]]:
    if isinstance(page, Picture):
        return find_lines(page.pieces, judge)
    if page.base is None:
        return find_lines(page.pieces(), judge)
    cells = page.cells()
    if not cells.any():
        return []
    # A table's image is in MNIST's form already, until it is edited.
    return [[judged(cells if np.array_equal(cells, page.base) else refitted(cells), judge)]]
