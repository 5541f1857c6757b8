"""Jobs that open data."""

import random
from collections.abc import Iterator
from dataclasses import replace
from functools import cache

from engine.analysis.examples import Example
from engine.analysis.survey import survey_of
from engine.api.tables import EmptyTrash, OpenedTable, OpenTable, RandomDigit
from engine.data.copies import copies_within
from engine.data.locating import find_companion
from engine.data.reading import read_table, stream_table
from engine.data.source import Mnist, TableFile
from engine.data.table import DigitTable
from engine.jobs.dispatch import Context, handler
from engine.progress import Progress, within

READING = 0.7  # the share of opening a table that reading it is taken to be


@handler.register
def open_table(request: OpenTable, context: Context) -> Iterator[Progress | OpenedTable]:
    source, test = request.source, None
    table = yield from within(0, READING, stream_table(source))
    copies = yield from within(READING, 1, copies_within(table))
    if isinstance(source, TableFile) and source.role == "train":
        test = find_companion(source.path, "test")
    yield OpenedTable(
        source,
        replace(table, copies=copies),
        survey_of(table, copies.groups),
        TableFile(test, "test") if test else None,
    )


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
