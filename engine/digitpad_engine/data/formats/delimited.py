"""Reads a digit table from delimited text, checking every cell."""

import csv
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice, tee
from typing import IO, NamedTuple, NoReturn

import numpy as np

from digitpad_engine.arrays import PIXELS
from digitpad_engine.data.formats import columns as layout
from digitpad_engine.data.formats.numbers import Collector, Numbers
from digitpad_engine.data.formats.plain_numbers import parse_plain
from digitpad_engine.data.formats.text import as_text
from digitpad_engine.data.table import MAX_ID, RawTable, check_row_count, check_size
from digitpad_engine.errors import DigitpadError

MAX_LINE = 100_000
MAX_TITLE_LINES = 20
MAX_LOOK_AHEAD = 50_000  # rows, in search of a label that is not 0
CHUNK_ROWS = 100  # few enough for the cache


class Line(NamedTuple):
    number: int
    text: str


def read_text_table(name: str, stream: IO[bytes]) -> Iterator[int | RawTable]:
    """Yield the number of the last line read, again and again, and last the table."""
    # Freeing one large block makes glibc keep its heap between chunks, instead of giving it back
    # and faulting it in again each time, which takes as long as the parsing.
    np.empty(2**24, np.uint8)
    with as_text(stream) as text:
        lines = _lines(name, text)
        first, separator = _first_row(name, lines)
        if separator == " ":  # numpy.savetxt's, perhaps padded into columns
            lines = (_unpadded(line) for line in lines)
        cells = _cells(first.text, separator)
        header = layout.is_header(cells)
        chunk = list(islice(lines if header else chain([first], lines), CHUNK_ROWS))
        if not chunk:
            raise DigitpadError(f"{name} has a header but no rows.")
        rows = [_cells(line.text, separator) for line in chunk]
        if header and not layout.is_bare_numbering(cells):
            columns = layout.named_columns(name, cells, rows)
        else:
            lines, ahead = tee(lines)
            later = (line.text.split(separator) for line in islice(ahead, MAX_LOOK_AHEAD))
            columns = layout.unnamed_columns(name, rows, later, indexed=header and not cells[0])
            del ahead, later  # or tee would keep every line for them
        body = _Body(name, separator, columns)
        while chunk:
            body.add(chunk)
            yield chunk[-1].number
            chunk = list(islice(lines, CHUNK_ROWS))
    yield body.table()


def _lines(name: str, text: IO[str]) -> Iterator[Line]:
    size = 0
    for number, line in enumerate(iter(partial(text.readline, MAX_LINE + 1), ""), 1):
        if len(line) > MAX_LINE:
            raise DigitpadError(
                f"{name}, line {number:,}: longer than {MAX_LINE:,} characters, which is the limit."
            )
        check_row_count(name, number - MAX_TITLE_LINES)
        check_size(name, size := size + len(line))
        if line.strip('\ufeff\x1a,;" \t\n'):
            yield Line(number, line.lstrip("\ufeff").rstrip(" \n"))


def _unpadded(line: Line) -> Line:
    return Line(line.number, " ".join(line.text.removeprefix("#").split()))


def _split(text: str, separator: str) -> list[str]:
    cells = next(csv.reader([text], delimiter=separator, skipinitialspace=True))
    return [cell.strip() for cell in cells]


def _cells(text: str, separator: str) -> list[str]:
    return _split(text.rstrip(separator), separator)


def _first_row(name: str, lines: Iterator[Line]) -> tuple[Line, str]:
    """Skip any title, and return the table's first line and its separator."""
    line = None
    for line in islice(lines, MAX_TITLE_LINES):
        # Commas come last, because beside another separator they are decimal marks.
        counts = {mark: min(line.text.count(mark), PIXELS - 1) for mark in "\t;,"}
        separator = max(counts, key=counts.__getitem__)
        if len(line.text.split()) > 2 * counts[separator] + 2:
            line, separator = _unpadded(line), " "
        filled = [cell.lower() for cell in _cells(line.text, separator) if cell]
        if filled in (["imageid", "label"], ["id", "label"]):
            raise DigitpadError(f"{name} is a submission: it has no images. Use train or test.csv.")
        # A damaged row must not pass for a title, or every row after it would shift.
        fewest = 20 if separator == " " else 3  # a title may hold a date
        if len(filled) > 100 or sum(map(layout.is_number, filled)) > max(fewest, len(filled) / 2):
            return line, separator
    if line is None:
        raise DigitpadError(f"{name} is empty.")
    raise DigitpadError(
        f"{name} is not a digit table: that has 784 pixels on each line, "
        "separated by commas, semicolons, tabs or spaces."
    )


@dataclass
class _Body:
    """Collects the rows of a table, a chunk at a time."""

    name: str
    separator: str
    columns: layout.Columns

    def __post_init__(self) -> None:
        self.numeric = np.array(self.columns.numeric)
        self.collector = Collector()
        self.ids: list[str] = []

    def add(self, lines: list[Line]) -> None:
        def refuse(row: int, place: int, rule: str) -> NoReturn:
            self._refuse(lines[row], self.columns.numeric[place], rule)

        self.collector.add(self._parse(lines), refuse)
        if self.columns.id is not None:
            self.ids += [
                _split(line.text, self.separator)[self.columns.id][: MAX_ID + 1] for line in lines
            ]

    def table(self) -> RawTable:
        return self.columns.table(self.collector, self.ids)

    def _check_width(self, line: Line) -> None:
        width = len(self.columns.names)
        extra = line.text.count(self.separator) + 1 - width
        if '"' not in line.text and extra >= 0 and line.text.endswith(self.separator * extra):
            return
        if line.text.count('"') % 2:
            raise DigitpadError(f"{self.name}, line {line.number:,}: a quote is never closed.")
        cells = _split(line.text, self.separator)
        if len(cells) < width or any(cells[width:]):
            cause = "The file may be cut off" if len(cells) < width else "Remove the extra ones"
            raise DigitpadError(
                f"{self.name}, line {line.number:,}: {len(cells):,} values "
                f"where the table has {width:,} columns. {cause}."
            )

    def _parse(self, lines: list[Line]) -> Numbers:
        texts = [line.text for line in lines]
        if (plain := parse_plain(texts, self.separator, len(self.columns.names))) is not None:
            return plain.take(self.numeric, axis=1)
        for line in lines:
            self._check_width(line)
        if self.separator != ",":
            texts = [text.replace(",", ".") for text in texts]
        for kind in (np.int16, np.float64):  # integers parse much faster
            with suppress(ValueError):
                numbers = np.loadtxt(
                    texts,
                    kind,
                    comments=None,
                    delimiter=self.separator,
                    quotechar='"',
                    usecols=self.columns.numeric,
                    ndmin=2,
                )
                if len(numbers) == len(lines):  # odd quoting can make numpy join lines
                    return numbers
        return np.array([self._parse_slowly(line) for line in lines])

    def _parse_slowly(self, line: Line) -> list[float]:
        """Read what numpy does not, such as a quoted decimal comma, or name the cell at fault."""
        cells = _split(line.text, self.separator)
        for column in self.columns.numeric:
            if not layout.is_number(cells[column]):
                self._refuse(line, column, "every pixel and label needs a number")
        return [float(cells[column].replace(",", ".")) for column in self.columns.numeric]

    def _refuse(self, line: Line, column: int, rule: str) -> NoReturn:
        cell = _split(line.text, self.separator)[column][:30]
        raise DigitpadError(
            f"{self.name}, line {line.number:,}, column {self.columns.names[column]}: "
            f"found {repr(cell) if cell else 'an empty cell'}, but {rule}."
        )
