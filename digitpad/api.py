"""Digitpad for Python programs. Nothing here loads Qt."""

import os
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray

from digitpad_engine.api.files import ReadFiles
from digitpad_engine.api.pages import Unreadable
from digitpad_engine.data.formats.in_memory import as_images
from digitpad_engine.errors import DigitpadError
from digitpad_engine.ink.writing import Digit, Number, Table
from digitpad_engine.jobs import models
from digitpad_engine.jobs.dispatch import perform
from digitpad_engine.nets.prediction import predict
from digitpad_engine.plans.settings import DeviceChoice
from digitpad_engine.progress import Progress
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

        Pixels go from 0 (paper) to 255 (ink), or from 0 to 1. Each image is taken on its own.
        """
        return predict(self._network, as_images(images))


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
    error: str | None = None  # why it could not be read; it is then empty and doubtful
    tables: list[Table] = field(default_factory=list)


def load(run: str | os.PathLike[str] = "builtin-cnn", device: DeviceChoice = "auto") -> Model:
    """Open a run by its id or its folder."""
    return Model(Store.default().find(os.fspath(run)), device)


def read(path: str | os.PathLike[str]) -> list[Page]:
    """Read the numbers in a picture, a PDF, a folder of those, or a file of strokes.

    A bad file or page among good ones gives a `Page` with an `error`.
    """
    pages = []
    for event in perform(ReadFiles((Path(path),)), Store.default()):
        if isinstance(event, Progress):
            continue
        file, number = Path(str(event.page.source)), event.page.index + 1
        if isinstance(event, Unreadable):
            pages.append(Page(file, number, "", [], [], [], doubtful=True, error=event.error))
        else:
            found = event.writing
            contents = (found.text, found.rows, found.numbers, found.digits, found.doubtful)
            pages.append(Page(file, number, *contents, tables=found.tables))
    if pages and all(page.error for page in pages):
        raise DigitpadError(pages[0].error)
    return pages
