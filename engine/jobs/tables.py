"""Jobs that open data."""

import random
from collections.abc import Iterator
from functools import cache

from engine.analysis.examples import Example
from engine.analysis.survey import survey_of
from engine.api.tables import EmptyTrash, OpenedTable, OpenTable, RandomDigit
from engine.data.locating import find_companion
from engine.data.reading import read_table, stream_table
from engine.data.source import Mnist, TableFile
from engine.data.table import DigitTable
from engine.jobs.dispatch import Context, handler
from engine.progress import Progress


@handler.register
def open_table(request: OpenTable, context: Context) -> Iterator[Progress | OpenedTable]:
    source, test = request.source, None
    table = yield from stream_table(source)
    if isinstance(source, TableFile) and source.role == "train":
        test = find_companion(source.path, "test")
    yield OpenedTable(source, table, survey_of(table), TableFile(test, "test") if test else None)


@handler.register
def random_digit(request: RandomDigit, context: Context) -> Iterator[Example]:
    table = _mnist_test_rows()
    yield Example.of(table, random.randrange(table.summary.rows))


@handler.register
def empty_trash(request: EmptyTrash, context: Context) -> Iterator[None]:
    context.store.empty_trash()
    yield None


@cache
def _mnist_test_rows() -> DigitTable:
    return read_table(Mnist("test"))
