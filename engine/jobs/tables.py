"""Jobs that open data."""

import random
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from engine.arrays import Images
from engine.data.sources import find_test_table, read_table
from engine.data.stash import StashedTable
from engine.data.table import DigitTable, TableSummary


@dataclass(frozen=True)
class OpenedTable:
    path: Path
    stash: StashedTable
    test_path: Path | None


@dataclass(frozen=True, eq=False)
class Sample:
    image: Images
    label: int
    row: int  # from 1


def inspect(path: Path | None) -> Iterator[TableSummary]:
    yield read_table(path, "train").summary


def open_for_training(path: Path, scratch: Path) -> Iterator[OpenedTable]:
    table = read_table(path, "train")
    table.summary.require_labels("training")
    yield OpenedTable(path, StashedTable.of(table, scratch), find_test_table(path))


def random_test_digit() -> Iterator[Sample]:
    table = _mnist_test_rows()
    row = random.randrange(table.summary.rows)
    yield Sample(table.images[row], int(table.labels_for("examples")[row]), row + 1)


@cache
def _mnist_test_rows() -> DigitTable:
    return read_table(None, "test")
