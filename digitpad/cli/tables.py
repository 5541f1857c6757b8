"""Commands that look at, gather and edit tables."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from digitpad.cli.arguments import Json, Overwrite, events_of, find_source
from digitpad.cli.printing import Printer
from digitpad.text.wording import counted
from digitpad_engine.api.tables import Collect, OpenTable, SaveTable
from digitpad_engine.data.edits import DROPPED, Change
from digitpad_engine.errors import DigitpadError
from digitpad_engine.runs.collections import Collection
from digitpad_engine.runs.store import Store

Data = Annotated[Path, Argument(help="A table, labelled strokes, or folders named 0 to 9.")]


def inspect(
    data: Annotated[Path | None, Argument(help="A table. Default: the built-in MNIST.")] = None,
    json: Json = False,
) -> None:
    """Check a table, and say what it holds."""
    Printer(json).table(events_of(OpenTable(find_source(data))))


def collect(name: str, data: Data, json: Json = False) -> None:
    """Add labelled digits to a collection, which is made if it is new."""
    collection, printer = Collection.named(Store.default().home, name), Printer(json)
    added = printer.outcome("Reading", events_of(Collect(collection, find_source(data))))
    rows = collection.count()
    printer.say(
        {"collection": collection.name, "added": added, "rows": rows},
        f"Added {counted(added, 'sample')}: {collection.name} has {rows:,}.",
    )


def collections(json: Json = False) -> None:
    """List the collections."""
    for each in Store.default().collections():
        Printer(json).say(
            {"collection": each.name, "file": str(each.path), "rows": each.count()},
            f"{each.name}: {counted(each.count(), 'sample')}",
        )


def relabel(
    data: Data,
    output: Annotated[Path, Option("--output", "-o", help="A new CSV file.")],
    changes: Annotated[
        list[str] | None, Argument(metavar="[ROW=DIGIT|ROW=drop]...", help="Rows count from 1.")
    ] = None,
    overwrite: Overwrite = False,
    json: Json = False,
) -> None:
    """Save a table as a Kaggle-style CSV, with some rows relabelled or dropped."""
    edits, printer = tuple(dict(map(_change, changes or ())).items()), Printer(json)
    request = SaveTable(find_source(data), output, edits, overwrite=overwrite)
    saved = printer.outcome("Saving", events_of(request))
    printer.say(
        {"file": str(saved.file), "rows": saved.summary.rows},
        f"Wrote {counted(saved.summary.rows, 'row')} to {saved.file}",
    )


def _change(text: str) -> Change:
    if not (found := re.fullmatch(r"([0-9]{1,9})=([0-9]|drop)", text)):
        raise DigitpadError(f"{text!r} is not a change, such as 12=7 or 40=drop.")
    return int(found[1]) - 1, DROPPED if found[2] == "drop" else int(found[2])


COMMANDS: tuple[Callable[..., None], ...] = (inspect, collect, collections, relabel)
