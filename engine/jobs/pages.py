"""Jobs that read pictures."""

from collections.abc import Iterator
from pathlib import Path

from engine.api.pages import (
    SUFFIXES,
    ListPages,
    Page,
    PageReading,
    Preview,
    ReadPage,
    ShowPage,
    Unreadable,
)
from engine.errors import DigitpadError
from engine.files import files_in
from engine.jobs.dispatch import Context, handler
from engine.jobs.models import judge
from engine.nets import devices
from engine.nets.line_reading import read_strips
from engine.pages import page
from engine.pages.files import MAX_PAGES, count_pages, decode_page


@handler.register
def list_pages(request: ListPages, context: Context) -> Iterator[Page | Unreadable]:
    for given in request.sources:
        sources: list[Path | bytes] = [given]
        if isinstance(given, Path) and given.is_dir():
            try:
                sources = [*files_in(given, SUFFIXES, MAX_PAGES)]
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
    with devices.threads(1):  # strips are too small to share out
        writing, turns = page.read_page(colours, read_strips, judge, request.turns)
    scale = width / colours.shape[1]
    yield PageReading(
        writing.reboxed(
            lambda box: (box[0] * scale, box[1] * scale, box[2] * scale, box[3] * scale)
        ),
        turns,
    )


@handler.register
def show_page(request: ShowPage, context: Context) -> Iterator[Preview]:
    yield Preview(*decode_page(request.page.source, request.page.index))
