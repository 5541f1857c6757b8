"""Opening data, and tidying the store."""

from dataclasses import dataclass
from pathlib import Path

from digitpad_engine.analysis.examples import Example
from digitpad_engine.analysis.survey import Survey
from digitpad_engine.api.request import Request
from digitpad_engine.data.edits import Change
from digitpad_engine.data.source import Source, TableFile
from digitpad_engine.data.table import DigitTable, TableSummary
from digitpad_engine.runs.collections import Collection
from digitpad_engine.runs.run import Run


@dataclass(frozen=True, eq=False)
class OpenedTable:
    source: Source
    table: DigitTable
    survey: Survey
    test: TableFile | None  # the test table that was found beside a training table


@dataclass(frozen=True)
class OpenTable(Request[OpenedTable]):
    source: Source


@dataclass(frozen=True)
class SavedTable:
    file: Path
    summary: TableSummary


@dataclass(frozen=True)
class SaveTable(Request[SavedTable]):
    """Write a table, with some changes, as Kaggle's train.csv."""

    source: Source | Run  # a run stands for the table that it trained on
    output: Path
    changes: tuple[Change, ...] = ()
    fingerprint: str | None = None  # of the table that the changes were made to
    overwrite: bool = False


@dataclass(frozen=True)
class Collect(Request[int]):
    """Add a labelled table's rows to a collection, and say how many were new."""

    collection: Collection
    source: Source


@dataclass(frozen=True)
class RandomDigit(Request[Example]):
    """Fetch one of MNIST's test rows."""


@dataclass(frozen=True)
class EmptyTrash(Request[None]):
    pass
