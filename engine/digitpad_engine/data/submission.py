"""Writes Kaggle's submission file."""

import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from digitpad_engine.arrays import DIGITS, Labels, Probabilities
from digitpad_engine.data.formats.columns import LABEL_NAMES
from digitpad_engine.data.formats.text import as_text
from digitpad_engine.data.locating import sample_submission
from digitpad_engine.data.source import TableFile
from digitpad_engine.data.table import MAX_ID, MAX_ROWS, DigitTable, Ids
from digitpad_engine.errors import DigitpadError, explained
from digitpad_engine.files import written_whole

DECIMAL = r"^\d+([.,]\d+([eE]\+?\d\d?)?|[eE]\+\d\d?)$"
ANSWER = r'"?[\w.-]+"?[,;]"?\d"?\s*'  # a line of a submission


@dataclass(frozen=True)
class Form:
    header: tuple[str, str]
    ids: list[str]

    @property
    def wide_header(self) -> tuple[str, ...]:
        return (self.header[0], *map(str, range(DIGITS)))


def form_for(table: DigitTable) -> Form:
    """Follow the contest's own example, where it lies beside the test table."""
    usual = ("id", "label") if table.id_name.lower() == "id" else ("ImageId", "Label")
    sample, rows = _sample(table), table.summary.rows
    # A folder of downloads may hold another contest's example.
    if sample is None or not (len(sample) == rows or sample.columns[1].lower() in LABEL_NAMES):
        return Form(usual, _ids(table, table.ids))
    own = sample.iloc[:, 0].to_numpy() if table.ids is None and len(sample) == rows else table.ids
    return Form((sample.columns[0], sample.columns[1]), _ids(table, own))


def is_submission(path: Path, form: Form) -> bool:
    """Whether a file holds an earlier submission, and nothing else."""
    headers = ([name.lower() for name in form.header], ["imageid", "label"])
    with explained(f"read {path}"):
        if not path.is_file():
            return False
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            if re.findall(r"\w+", file.readline(1024).lower()) not in headers:
                return False
            return all(re.fullmatch(ANSWER, line) for line in file if line.strip())


def _sample(table: DigitTable) -> pd.DataFrame | None:
    if not isinstance(table.source, TableFile):
        return None
    with sample_submission(table.source.path, table.source.role) as file, suppress(ValueError):
        if file:
            with as_text(file) as text:
                sample = pd.read_csv(text, dtype=str, na_filter=False, nrows=MAX_ROWS)
            if len(sample.columns) == 2 and all(
                re.fullmatch(r"\w+", name) for name in sample.columns
            ):
                return sample
    return None


def _ids(table: DigitTable, own: Ids | None) -> list[str]:
    if own is None:
        return [str(row + 1) for row in range(table.summary.rows)]
    ids = pd.Series(own).str.replace(DECIMAL, _whole, regex=True)
    # Anything but a plain word could run as a formula when the file is opened in a spreadsheet.
    faults = {"is not a number or a plain word": ~ids.str.fullmatch(r"\w[\w.-]*")}
    faults[f"is longer than {MAX_ID} characters"] = ids.str.len() > MAX_ID
    faults["is used twice"] = ids.duplicated()
    for fault, rows in faults.items():
        if rows.any():
            row = int(rows.argmax())
            raise DigitpadError(
                f"{table.summary.name}, row {row + 1:,}: the id {ids[row][:30]!r} {fault}. "
                "Correct it, or remove the id column to number the rows from 1."
            )
    return ids.tolist()


def _whole(number: re.Match[str]) -> str:
    """Spell 100.0, 1.0e2 and 1e+02 as 100."""
    value = float(number[0].replace(",", "."))
    return f"{value:.0f}" if value.is_integer() else number[0]


def write_submission(path: Path, form: Form, digits: Labels) -> None:
    with written_whole(path) as file:
        submission = pd.DataFrame(dict(zip(form.header, (form.ids, digits), strict=True)))
        submission.to_csv(file, index=False, lineterminator="\n")


def write_probabilities(path: Path, form: Form, probabilities: Probabilities) -> None:
    name, *digits = form.wide_header
    with written_whole(path) as file:
        table = pd.DataFrame(probabilities, pd.Index(form.ids, name=name), digits)
        table.to_csv(file, lineterminator="\n")
