"""Jobs that read handwriting. The canvas and `digitpad read` share `read`."""

from collections.abc import Iterator, Sequence
from functools import cache, partial

import numpy as np

from engine.api.reading import FileReading, OpenPicture, Page, Read, ReadFiles, Reading
from engine.ink.grouping import Digit, Judge, find_lines, judged
from engine.ink.mnist_form import refitted
from engine.ink.picture import Picture
from engine.ink.picture_file import read_picture
from engine.ink.stroke_file import STROKE_SUFFIXES, read_drawings
from engine.jobs.dispatch import Context, handler
from engine.jobs.models import network_of
from engine.nets.prediction import predict, predict_and_judge
from engine.runs.run import BUILTIN_RUNS, Run


@handler.register
def open_picture(request: OpenPicture, context: Context) -> Iterator[Picture]:
    yield read_picture(request.source)


@handler.register
def read(request: Read, context: Context) -> Iterator[Reading]:
    # They are loaded even for no ink, as the first stroke must not wait.
    networks, judge = list(map(network_of, request.runs)), network_of(_judge())
    reading = Reading(_find(request.page, partial(predict_and_judge, judge)), [])
    if digits := reading.digits:
        images = np.stack([digit.image for digit in digits])
        known = np.stack([digit.probabilities for digit in digits])
        reading.opinions.extend(
            known if each is judge else predict(each, images) for each in networks
        )
    yield reading


@handler.register
def read_files(request: ReadFiles, context: Context) -> Iterator[FileReading]:
    for path in request.paths:
        pages: Sequence[tuple[Page, object]]
        if path.suffix.lower() in STROKE_SUFFIXES:
            pages = read_drawings(path)
        else:
            pages = [(read_picture(path), None)]
        for page, label in pages:
            yield FileReading(path, label, next(read(Read(page, (request.run,)), context)))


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
