"""Works out which columns of a table hold the pixels, the label and the id."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice

import numpy as np

from digitpad_engine.arrays import DIGITS, PIXELS, SIDE
from digitpad_engine.data.formats.numbers import Collector
from digitpad_engine.data.table import RawTable
from digitpad_engine.errors import DigitpadError

LABEL_NAMES = ("label", "class", "labels", "target", "digit", "y")
MAX_IGNORED = 10  # columns that are named in a message
ID_NAMES = ("imageid", "id")


@dataclass(frozen=True)
class Columns:
    names: list[str]  # as messages show them
    pixels: list[int]  # in image order
    label: int | None = None
    id: int | None = None
    named: bool = False

    @property
    def numeric(self) -> list[int]:
        """The pixels, then the label if there is one."""
        return self.pixels if self.label is None else [*self.pixels, self.label]

    def table(self, collector: Collector, ids: list[str]) -> RawTable:
        used = {*self.numeric, self.id}
        ignored = [name[:30] for place, name in enumerate(self.names) if place not in used and name]
        return RawTable(
            collector.images(),
            collector.labels(),
            np.array(ids) if ids else None,
            "" if self.id is None else self.names[self.id],
            tuple(ignored[:MAX_IGNORED]) if self.named else (),
        )


def is_number(cell: str) -> bool:
    return bool(re.fullmatch(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?", cell))


def is_header(cells: list[str]) -> bool:
    if sum(bool(cell) and not is_number(cell) for cell in cells) > len(cells) / 2:
        return True
    # pandas numbers unnamed columns, and no image holds every number up to 783.
    return set(cells) >= {str(number) for number in range(1, PIXELS)}


def is_bare_numbering(cells: list[str]) -> bool:
    """Whether a header only counts 785 columns, and so does not say which is the label."""
    names = cells[cells[0] == "" :]
    prefix = names[0].rstrip("01")
    return any(names == [f"{prefix}{start + n}" for n in range(PIXELS + 1)] for start in (0, 1))


def named_columns(file: str, header: list[str], rows: list[list[str]]) -> Columns:
    if len(rows) > 1 and len(rows[0]) == len(header) + 1 and _starts_with_index(rows):
        header = ["", *header]  # R leaves its row names out of the header
    keys = [re.sub(r"[\s_.#-]", "", name).lower() for name in header]
    families: dict[str, list[tuple[int, int]]] = defaultdict(list)
    for position, key in enumerate(keys):
        if grid := re.fullmatch(r"(\d\d?)x(\d\d?)", key):
            families["1x1"].append(((int(grid[1]) - 1) * SIDE + int(grid[2]), position))
        elif numbered := re.fullmatch(r"(\D*)(\d{1,9})", key):
            families[numbered[1]].append((int(numbered[2]), position))
    pixels = max(map(sorted, families.values()), key=len) if families else []
    numbers = [number for number, _ in pixels]
    if numbers not in (list(range(PIXELS)), list(range(1, PIXELS + 1))):
        raise DigitpadError(
            f"The header of {file} names {len(set(numbers))} different pixels in "
            f"{len(numbers)} columns. It needs pixel0 to pixel783, each once."
        )

    def only(names: tuple[str, ...]) -> int | None:
        found = [position for position, key in enumerate(keys) if key in names]
        if len(found) > 1:
            both = " and ".join(header[position] for position in found)
            raise DigitpadError(f"{file} has the columns {both}. Keep only one of them.")
        return found[0] if found else None

    id_column = only(ID_NAMES[:1]) if ID_NAMES[0] in keys else only(ID_NAMES[1:])
    label = only(LABEL_NAMES[:2]) if set(LABEL_NAMES[:2]) & set(keys) else only(LABEL_NAMES)
    return Columns(header, [position for _, position in pixels], label, id_column, named=True)


def unnamed_columns(
    file: str, rows: list[list[str]], later: Iterable[list[str]], indexed: bool
) -> Columns:
    """Lay out a table with no header, from its first rows and if need be from later ones."""
    names = [str(position + 1) for position in range(len(rows[0]))]
    places = list(range(indexed or _starts_with_index(rows), len(names)))
    if len(places) not in (PIXELS, PIXELS + 1):
        raise DigitpadError(
            f"{file} has no header and {len(names):,} columns. A digit table has 784 pixels a row, "
            "with or without a label; any other column needs a header that names it."
        )
    # An image's corners are blank, and nine labels in ten are not zero.
    ends = (places[0], places[-1])
    first, last = (_rows_not_zero(rows, end) for end in ends)
    if len(places) == PIXELS:
        if max(first, last) > len(rows) / 2 and not min(first, last):
            raise DigitpadError(
                f"{file} has no header, and seems to hold a label and only 783 pixels a row. "
                "Check that no column is missing."
            )
        return Columns(names, places)
    if not first + last:  # a table sorted by label begins with its zeros
        telling = (row for row in later if any(_rows_not_zero([row], end) for end in ends))
        rows = list(islice(telling, len(rows)))
        first, last = (_rows_not_zero(rows, end) for end in ends)
    if first > 2 * last:
        return Columns(names, places[1:], label=places[0])
    if last > 2 * first:
        return Columns(names, places[:-1], label=places[-1])
    raise DigitpadError(
        f"{file} has no header, and the label could be its first column or its last. "
        "Add a header, such as label,pixel0,…,pixel783."
    )


def _starts_with_index(rows: list[list[str]]) -> bool:
    counts = ([str(number) for number in range(start, start + len(rows))] for start in (0, 1))
    # Ten rows or fewer that count upwards may be one example of each digit.
    could_be_labels = len(rows) <= DIGITS and len(rows[0]) <= PIXELS + 1
    return [row[0] for row in rows] in counts and not could_be_labels


def _rows_not_zero(rows: list[list[str]], column: int) -> int:
    return sum(bool(re.search("[1-9]", row[column])) for row in rows if column < len(row))
