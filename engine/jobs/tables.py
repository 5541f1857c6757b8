"""Jobs that open data."""

import random
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from engine.analysis.examples import Example
from engine.analysis.survey import Survey, survey_of
from engine.data.locating import Role, find_companion
from engine.data.reading import read_table, stream_table
from engine.data.table import DigitTable


@dataclass(frozen=True, eq=False)
class OpenedTable:
    table: DigitTable
    survey: Survey
    test_path: Path | None


def open_table(path: Path | None, role: Role) -> Iterator[float | OpenedTable]:
    """Yield the share read so far, and last the table."""
    for event in stream_table(path, role):
        if isinstance(event, DigitTable):
            test_path = find_companion(path, "test") if path and role == "train" else None
            yield OpenedTable(event, survey_of(event), test_path)
        else:
            yield event


def random_test_digit() -> Iterator[Example]:
    table = _mnist_test_rows()
    yield Example.of(table, random.randrange(table.summary.rows))


@cache
def _mnist_test_rows() -> DigitTable:
    return read_table(None, "test")
