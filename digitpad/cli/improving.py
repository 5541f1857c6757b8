"""Commands that build on runs, test them, and take them away."""

from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from digitpad.cli.arguments import (
    RUN_HELP,
    Device,
    Json,
    Overwrite,
    RunReference,
    events_of,
    find_run,
    find_source,
)
from digitpad.cli.printing import Printer
from digitpad.text import tables
from digitpad_engine.api.deriving import Combine, Teach
from digitpad_engine.api.exporting import ExportModel
from digitpad_engine.api.robustness import MeasureRobustness
from digitpad_engine.errors import DigitpadError
from digitpad_engine.files import free_name
from digitpad_engine.runs.store import Store


def teach(
    run: RunReference,
    data: Annotated[Path | None, Argument(help="Labelled samples, or a collection.")] = None,
    styles: Annotated[bool, Option("--styles", help="Teach common handwriting styles.")] = False,
    json: Json = False,
) -> None:
    """Make a new run that has also learnt some handwriting."""
    request, printer = (
        Teach(find_run(run), find_source(data) if data else None, styles),
        Printer(json),
    )
    printer.saved(printer.outcome("Teaching", events_of(request)))


def combine(
    runs: Annotated[list[str], Argument(metavar="RUN RUN...", help=RUN_HELP)], json: Json = False
) -> None:
    """Make one run that averages several."""
    request, printer = Combine(tuple(map(find_run, runs))), Printer(json)
    printer.saved(printer.outcome("Combining", events_of(request)))


def export(
    run: RunReference,
    output: Annotated[Path | None, Option("--output", "-o", help="Default: a free name.")] = None,
    overwrite: Overwrite = False,
    json: Json = False,
) -> None:
    """Write a run as one ONNX file."""
    found, printer = find_run(run), Printer(json)
    request = ExportModel(found, output or free_name(Path(f"{found.id}.onnx")), overwrite)
    file = printer.outcome("Exporting", events_of(request))
    printer.say({"file": str(file)}, f"Wrote {file}")


def robustness(
    run: RunReference,
    data: Annotated[Path | None, Argument(help="Default: its validation rows.")] = None,
    device: Device = "auto",
    json: Json = False,
) -> None:
    """Score a run on unseen rows that are shifted, turned, zoomed, thickened and made noisy."""
    request = MeasureRobustness((find_run(run),), find_source(data) if data else None, device)
    printer = Printer(json)
    found = printer.outcome("Measuring", events_of(request))
    for point in found.points[0]:
        printer.say(asdict(point) | {"rows": found.rows, "notes": found.notes})
    if not json:
        printer.say({}, f"Accuracy on {found.rows:,} unseen rows of {found.source}", *found.notes)
    printer.grid(tables.robustness(found, [request.runs[0].record.name]))


def submissions(
    leaderboard: Annotated[
        str | None, Option(metavar="SCORE", help="Note the latest submission's score.")
    ] = None,
    file: Annotated[Path | None, Option(help="The score is that of this file's latest.")] = None,
    json: Json = False,
) -> None:
    """List the submissions that were written, the newest first."""
    notes, printer = Store.default().notes, Printer(json)
    if leaderboard is not None:
        log = notes.submissions().entries
        keys = [key for key in log if not file or Path(log[key].file).resolve() == file.resolve()]
        if not keys:
            raise DigitpadError("There is no such submission in the log.")
        notes.set_leaderboard(keys[0], leaderboard)
    listed = notes.submissions()
    entries = list(listed.entries.values())
    for entry in entries:
        printer.say(asdict(entry))
    printer.grid(tables.submissions(entries))
    printer.problems(listed.problems)


COMMANDS: tuple[Callable[..., None], ...] = (teach, combine, export, robustness, submissions)
