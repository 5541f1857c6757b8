"""Jobs that read pictures."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from digitpad_engine.api.pages import (
    SUFFIXES,
    ListPages,
    Page,
    PageReading,
    Preview,
    ReadDigitFolders,
    ReadPage,
    ShowPage,
    Unreadable,
)
from digitpad_engine.arrays import DIGITS, SIDE
from digitpad_engine.data.locating import digit_folders
from digitpad_engine.data.table import MAX_ROWS, DigitTable
from digitpad_engine.errors import DigitpadError
from digitpad_engine.files import files_in
from digitpad_engine.jobs.dispatch import Context, handler
from digitpad_engine.jobs.models import judge
from digitpad_engine.nets import devices
from digitpad_engine.progress import Progress
from digitpad_engine.reading import page
from digitpad_engine.reading.files import MAX_PAGES, count_pages, decode_page
from digitpad_engine.reading.one_digit import digit_in

PREVIEW_SIDE = 2_000  # pixels


@handler.register
def list_pages(request: ListPages, context: Context) -> Iterator[Page | Unreadable]:
    for given in request.sources:
        sources: list[Path | bytes] = [given]
        if isinstance(given, Path) and given.is_dir():
            try:
                sources = [*_pictures_in(given, MAX_PAGES)]
                if not sources:
                    raise DigitpadError(f"{given} holds no pictures.")
            except DigitpadError as error:
                sources = []
                yield Unreadable(Page(given), str(error))
        for source in sources:
            try:
                count = count_pages(source)
            except DigitpadError as error:
                yield Unreadable(Page(source), str(error))
            else:
                yield from (Page(source, index, count) for index in range(count))


@handler.register
def read_page(request: ReadPage, context: Context) -> Iterator[PageReading]:
    (width, _), colours = decode_page(request.page.source, request.page.index)
    scale = width / colours.shape[1]
    with devices.threads(1):  # a few digits are too little to share out
        writing, turns = page.read_page(colours, scale, judge, request.turns)
    yield PageReading(writing, turns)


@handler.register
def show_page(request: ShowPage, context: Context) -> Iterator[Preview]:
    yield Preview(*decode_page(request.page.source, request.page.index, PREVIEW_SIDE))


@handler.register
def read_digit_folders(
    request: ReadDigitFolders, context: Context
) -> Iterator[Progress | DigitTable]:
    files = [
        (digit, path)
        for digit, folder in digit_folders(request.folder).items()
        for path in _pictures_in(folder, MAX_ROWS // DIGITS)
    ]
    if not files:
        raise DigitpadError(f"The digits' folders in {request.folder} hold no pictures.")
    images = np.empty((len(files), SIDE, SIDE), np.uint8)
    for place, (_, path) in enumerate(files):
        with devices.threads(1):
            images[place] = digit_in(decode_page(path)[1], judge)
        if place % 20 == 0:
            yield Progress(place / len(files))
    yield DigitTable.of(request.folder.name, images, np.array([n for n, _ in files], np.uint8))


def _pictures_in(folder: Path, limit: int) -> list[Path]:
    pictures = files_in(folder, SUFFIXES)
    if len(pictures) > limit:
        raise DigitpadError(f"{folder} holds more than {limit:,} pictures, which is the limit.")
    return pictures
