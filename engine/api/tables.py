"""Opening data, and tidying the store."""

from dataclasses import dataclass

from engine.analysis.examples import Example
from engine.analysis.survey import Survey
from engine.api.request import Request
from engine.data.source import Source, TableFile
from engine.data.table import DigitTable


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
class RandomDigit(Request[Example]):
    """Fetch one of MNIST's test rows."""


@dataclass(frozen=True)
class EmptyTrash(Request[None]):
    pass
