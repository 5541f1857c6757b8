"""Writes Kaggle's submission file."""

import re
from pathlib import Path

import pandas as pd

from engine.arrays import Labels
from engine.data.table import MAX_ID, DigitTable
from engine.errors import DigitpadError, explained
from engine.files import written_whole

DECIMAL = r"^\d+([.,]\d+([eE]\+?\d\d?)?|[eE]\+\d\d?)$"


def check_destination(path: Path) -> None:
    """Refuse to replace anything but an earlier submission or an empty file."""
    with explained(f"write {path}"):
        path.absolute().parent.stat()
        if not path.exists():
            return
        if not path.is_file():
            raise DigitpadError(f"{path} is not a file. Give the submission a file name.")
        with path.open("rb") as file:
            head = file.read(1024)
    if head and not re.match(rb"\W*ImageId\W+Label\W*[\r\n]", head, re.IGNORECASE):
        raise DigitpadError(
            f"{path.name} exists and is not a submission, so it was left alone. "
            "Choose another name."
        )


def image_ids(table: DigitTable) -> list[str]:
    if table.ids is None:
        return [str(row + 1) for row in range(table.summary.rows)]
    ids = pd.Series(table.ids).str.replace(DECIMAL, _whole, regex=True)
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


def write_submission(path: Path, ids: list[str], digits: Labels) -> None:
    with written_whole(path) as file:
        submission = pd.DataFrame({"ImageId": ids, "Label": digits})
        submission.to_csv(file, index=False, lineterminator="\n")
