"""Cells for a spreadsheet, in which text stays text."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from html import escape

PLAIN_NUMBER = r"-?(0|[1-9]\d{0,14})([.,]\d*[1-9])?"  # which a spreadsheet shows as it was written

type Rows = Sequence[Sequence[object]]


def as_csv(rows: Iterable[Sequence[object]]) -> bytes:
    text = _joined(rows, ",")
    # Excel needs the mark for anything but ASCII.
    return text.encode("ascii" if text.isascii() else "utf-8-sig", "replace")


def as_tabs(rows: Rows) -> str:
    return _joined(rows, "\t").replace("\r\n", "\n").removesuffix("\n")


def as_html(rows: Rows) -> str:
    """Spreadsheets prefer this on the clipboard, and it can tell them to keep 007 and 3/4."""

    def cell(text: str) -> str:
        as_text = ' style="mso-number-format:\'\\@\'" sdnum="0;0;@"'
        return f"<td{'' if re.fullmatch(PLAIN_NUMBER, text) else as_text}>{escape(text)}</td>"

    lines = ("".join(cell(str(_inert(each))) for each in row) for row in rows)
    return "<table>" + "".join(f"<tr>{line}</tr>" for line in lines) + "</table>"


def of_pages(pages: Sequence[tuple[str, Rows]]) -> list[Sequence[object]]:
    """With several pages, each row begins with the name of its own."""
    return [[name, *row] if len(pages) > 1 else row for name, rows in pages for row in rows]


def _joined(rows: Iterable[Sequence[object]], separator: str) -> str:
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(map(_inert, row) for row in rows)
    return text.getvalue()


def _inert(cell: object) -> object:
    """A leading apostrophe keeps a spreadsheet from running text as a formula."""
    is_formula = (
        isinstance(cell, str)
        and re.match(r"\s*[=+\-@]", cell)
        and not re.fullmatch(r"-|[-+]\d*[.,]?\d+([.,]\d+)*", cell)
    )
    return f"'{cell}" if is_formula else cell
