"""Jobs that read handwriting. The canvas and `digitpad read` share `read`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from engine.arrays import Probabilities
from engine.ink.drawing import Drawing
from engine.ink.mnist_form import Digit, find_digit
from engine.ink.stroke_file import read_drawings
from engine.runs.run import Run

if TYPE_CHECKING:
    from engine.nets.network import Network


@dataclass(frozen=True, eq=False)
class Reading:
    digit: Digit | None  # None where there is no ink
    opinions: list[Probabilities]  # one for each run, or none where there is no ink


@dataclass(frozen=True)
class FileReading:
    file: Path
    label: object
    reading: Reading


def read(drawing: Drawing, runs: Sequence[Run]) -> Iterator[Reading]:
    from engine.nets.prediction import predict

    networks = [_network(run) for run in runs]  # even for no ink, to be ready for the first stroke
    digit = find_digit(drawing)
    opinions = [predict(network, digit.image[None])[0] for network in networks] if digit else []
    yield Reading(digit, opinions)


def read_files(paths: Sequence[Path], run: Run) -> Iterator[FileReading]:
    files = [(path, read_drawings(path)) for path in paths]  # a bad file stops it before any output
    for path, drawings in files:
        for drawing, label in drawings:
            yield FileReading(path, label, next(read(drawing, [run])))


@lru_cache(maxsize=4)
def _network(run: Run) -> "Network":
    from engine.nets.devices import CPU
    from engine.nets.prediction import restore

    # One image is too little work to repay a trip to the GPU.
    return restore(run.record.architecture, run.weights(), CPU)
