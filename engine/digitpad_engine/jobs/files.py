"""The job behind `digitpad read`. It loads the libraries for pictures only if it meets one."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from digitpad_engine.api.files import FileReading, ReadFiles
from digitpad_engine.api.pages import ListPages, Page, ReadPage, Unreadable
from digitpad_engine.api.reading import ReadDrawing
from digitpad_engine.errors import DigitpadError
from digitpad_engine.ink.stroke_file import STROKE_SUFFIXES, read_drawings
from digitpad_engine.jobs.dispatch import Context, handler, outcome, perform
from digitpad_engine.jobs.models import network_of
from digitpad_engine.nets.prediction import predict
from digitpad_engine.runs.store import Store


@handler.register
def read_files(request: ReadFiles, context: Context) -> Iterator[FileReading | Unreadable]:
    network = request.run and network_of(request.run)
    for path in request.paths:
        reader = _strokes if path.suffix.lower() in STROKE_SUFFIXES else _pictures
        try:
            for each in reader(path, context.store):
                if network and isinstance(each, FileReading) and (digits := each.writing.digits):
                    answers = predict(network, np.stack([digit.image for digit in digits]))
                    each = replace(each, writing=each.writing.read_as(answers))
                yield each
        except DigitpadError as error:
            yield Unreadable(Page(path), str(error))


def _strokes(path: Path, store: Store) -> Iterator[FileReading | Unreadable]:
    drawings = read_drawings(path)
    for index, (drawing, label) in enumerate(drawings):
        writing = outcome(ReadDrawing(drawing), store).writing
        yield FileReading(Page(path, index, len(drawings)), writing, label)


def _pictures(path: Path, store: Store) -> Iterator[FileReading | Unreadable]:
    for page in perform(ListPages((path,)), store):
        if isinstance(page, Page):
            try:
                yield FileReading(page, outcome(ReadPage(page), store).writing)
            except DigitpadError as error:
                yield Unreadable(page, str(error))
        elif isinstance(page, Unreadable):
            yield page
