"""Digitpad for Python programs. Nothing here loads Qt."""

import os
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray

from digitpad_engine.api.files import FileReading, ReadFiles
from digitpad_engine.api.pages import Unreadable
from digitpad_engine.arrays import PIXELS, SIDE
from digitpad_engine.data.formats.numbers import Collector, refusal
from digitpad_engine.errors import DigitpadError
from digitpad_engine.ink.writing import Digit, Number
from digitpad_engine.jobs import models
from digitpad_engine.jobs.dispatch import perform
from digitpad_engine.nets.prediction import predict
from digitpad_engine.plans.settings import DeviceChoice
from digitpad_engine.runs.run import Run
from digitpad_engine.runs.store import Store

__all__ = ["DigitpadError", "Model", "Page", "load", "read"]


class Model:
    """A run that is ready to predict. `load` makes one."""

    def __init__(self, run: Run, device: DeviceChoice) -> None:
        self.id, self.name = run.id, run.record.name
        self._network = models.load(run, device)

    def predict(self, images: ArrayLike) -> NDArray[np.float32]:
        """Return (n, 10) calibrated probabilities for (n, 28, 28) or (n, 784) pixels.

        Pixels go from 0 (paper) to 255 (ink). Fractions on another scale are read as a table's are.
        """
        pixels = np.asarray(images)
        if pixels.shape[1:] not in ((SIDE, SIDE), (PIXELS,)) or pixels.dtype.kind not in "buif":
            raise DigitpadError(
                f"Expected numbers of shape (n, 28, 28) or (n, 784), not {pixels.dtype} of shape "
                f"{pixels.shape}."
            )
        if pixels.size and (pixels.dtype != np.uint8 or pixels.max() == 1):
            rows, greys = pixels.reshape(-1, PIXELS).astype(np.float32), Collector()
            greys.add(rows, refusal("The array", rows, 0))
            pixels = greys.images()
        return predict(
            self._network, np.ascontiguousarray(pixels, np.uint8).reshape(-1, SIDE, SIDE)
        )


@dataclass(frozen=True)
class Page:
    """What was read in one picture, one page of a PDF, or one drawing."""

    file: Path
    page: int  # from 1
    text: str
    rows: list[list[str]]
    numbers: list[Number]
    digits: list[Digit]
    doubtful: bool


def load(run: str | os.PathLike[str] = "builtin-cnn", device: DeviceChoice = "auto") -> Model:
    """Open a run by its id or its folder."""
    return Model(Store.default().find(os.fspath(run)), device)


def read(path: str | os.PathLike[str]) -> list[Page]:
    """Read the numbers in a picture, a PDF, a folder of those, or a file of strokes."""
    pages = []
    for event in perform(ReadFiles((Path(path),)), Store.default()):
        if isinstance(event, Unreadable):
            raise DigitpadError(event.error)
        if isinstance(event, FileReading):
            found, file = event.writing, Path(str(event.page.source))
            contents = (found.text, found.rows, found.numbers, found.digits, found.doubtful)
            pages.append(Page(file, event.page.index + 1, *contents))
    return pages
