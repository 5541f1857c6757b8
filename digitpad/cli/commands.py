"""The commands: each starts a job and hands its events to a printer."""

import io
import signal
import sys
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import msgspec
import typer
from typer import Argument, Option

from digitpad.cli import improving, tables
from digitpad.cli.arguments import (
    Device,
    Json,
    Overwrite,
    RunReference,
    events_of,
    find_run,
    find_source,
)
from digitpad.cli.printing import Printer, harmless
from digitpad.text.spreadsheet import as_csv, of_pages
from digitpad_engine.api.files import ReadFiles
from digitpad_engine.api.scoring import Evaluate, SeenTestImagesError, Submit
from digitpad_engine.api.training import Train
from digitpad_engine.data.outputs import OutputExistsError, check_output
from digitpad_engine.errors import DigitpadError
from digitpad_engine.files import written_whole
from digitpad_engine.jobs.dispatch import perform
from digitpad_engine.plans.recipes import Choices
from digitpad_engine.plans.settings import Model, RecipeName, parse_widths
from digitpad_engine.progress import Control, Progress
from digitpad_engine.runs.drafts import UnsavedRunError
from digitpad_engine.runs.store import Store

commands = typer.Typer(
    help="Handwritten digits: train, score and submit. With no command, opens the window.",
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)


@commands.command()
def train(
    data: Annotated[Path | None, Argument(help="Default: MNIST's training rows.")] = None,
    model: Model = Choices.model,
    recipe: RecipeName = Choices.recipe,
    plan: Annotated[
        str | None, Option(metavar="RUN", help="Follow this run's plan, not a recipe.")
    ] = None,
    validation: Annotated[float | None, Option(help="Share of the rows to hold out.")] = None,
    seed: int | None = None,
    split_seed: Annotated[int | None, Option(help="Holds other rows out.")] = None,
    folds: Annotated[int | None, Option(min=2, help="Cross-validate, and average them.")] = None,
    seeds: Annotated[int, Option(help="Train this many runs, counting the seed up.")] = 1,
    rows: Annotated[int | None, Option(help="Learn from only this many rows.")] = None,
    device: Device = "auto",
    refit: Annotated[bool, Option("--refit", help="Then train again on every row.")] = False,
    epochs: int | None = None,
    batch_size: int | None = None,
    learning_rate: float | None = None,
    widths: Annotated[str | None, Option(help="Layer widths, such as 64,32.")] = None,
    dropout: float | None = None,
    augmentation: Annotated[float | None, Option(help="Warp strength; 0 is none.")] = None,
    styles: Annotated[bool, Option("--styles", help="Also learn handwriting styles.")] = False,
    json: Json = False,
) -> None:
    """Train a model and save it as a run. Ctrl+C keeps the model so far."""
    options = {
        "validation": validation,
        "seed": seed,
        "split_seed": split_seed,
        "folds": folds,
        "rows": rows,
        "styles": styles or None,
        "epochs": epochs,
        "batch_size": batch_size,
        "learning_rate": learning_rate,
        "widths": None if widths is None else parse_widths(widths),
        "dropout": dropout,
        "augmentation": augmentation,
    }
    chosen = {name: value for name, value in options.items() if value is not None}
    stored = find_run(plan).record.plan if plan else None
    if plan and not stored:
        raise DigitpadError(f"Run {plan} was not trained from the start, so it has no plan.")
    request, control = (
        Train(find_source(data), Choices(model, recipe, chosen, stored), device, refit, seeds),
        Control(),
    )
    events = perform(request, Store.default(), control)
    Printer(json).training(_stoppable(events, control))


@commands.command()
def runs(json: Json = False) -> None:
    """List the runs."""
    Printer(json).runs(Store.default().listing())


@commands.command()
def evaluate(
    run: RunReference,
    data: Annotated[Path | None, Argument(help="Default: MNIST's test rows.")] = None,
    device: Device = "auto",
    json: Json = False,
) -> None:
    """Score a run on the rows of a labelled table that it did not train on."""
    Printer(json).evaluation(events_of(Evaluate(find_run(run), find_source(data, "test"), device)))


@commands.command()
def submit(
    run: RunReference,
    test: Annotated[Path, Argument(help="Kaggle's test.csv.")],
    output: Annotated[Path | None, Option("--output", "-o", help="Default: a free name.")] = None,
    probabilities: Annotated[
        Path | None, Option(metavar="FILE", help="Also write all ten probabilities.")
    ] = None,
    allow_seen: Annotated[
        bool, Option("--allow-seen", help="Even if the run trained on the test images.")
    ] = False,
    overwrite: Overwrite = False,
    device: Device = "auto",
    json: Json = False,
) -> None:
    """Write a Kaggle submission."""
    source = msgspec.structs.replace(find_source(test), role="test")
    request = Submit(find_run(run), source, output, allow_seen, device, probabilities, overwrite)
    try:
        Printer(json).submitted(events_of(request))
    except SeenTestImagesError as error:
        raise DigitpadError(f"{error} To write the file anyway, add --allow-seen.") from error


@commands.command()
def read(
    paths: Annotated[list[Path], Argument(help="Pictures, PDFs, folders, or strokes as .jsonl.")],
    output: Annotated[
        Path | None, Option("--output", "-o", help="Also write the rows as CSV.")
    ] = None,
    run: Annotated[str | None, Option(help="Give this run's own answers for the digits.")] = None,
    overwrite: Overwrite = False,
    json: Json = False,
) -> None:
    """Read handwritten numbers, in their rows and columns."""
    request = ReadFiles(tuple(paths), find_run(run) if run else None)
    if output:
        check_output(output, request.inputs(), overwrite)
    pages, failed = Printer(json).readings(events_of(request))
    if output and pages:
        check_output(output, request.inputs(), overwrite)  # a long stack takes minutes
        with written_whole(output) as file:
            file.write(as_csv(of_pages(pages)))
    if failed:
        raise typer.Exit(2)


for command in (*tables.COMMANDS, *improving.COMMANDS):
    commands.command()(command)


def _stoppable[Event](events: Iterator[Event], control: Control) -> Iterator[Event]:
    """Once training is under way, let the first Ctrl+C stop it and a second abandon it."""

    def stop(*_: object) -> None:
        control.stop()
        signal.signal(signal.SIGINT, usual)

    for started in events:
        if not isinstance(started, Progress):
            break
    usual = signal.signal(signal.SIGINT, stop)
    try:
        yield started
        yield from events
    finally:
        signal.signal(signal.SIGINT, usual)


def _remedy(error: DigitpadError) -> str:
    if isinstance(error, OutputExistsError):
        return " Choose another name, or add --overwrite."
    if isinstance(error, UnsavedRunError):
        return _saved_elsewhere(error)
    return ""


def _saved_elsewhere(error: UnsavedRunError) -> str:
    for folder in (Path.cwd(), Path(tempfile.gettempdir())):
        with suppress(DigitpadError):
            return f" The run is in {error.save_in(folder).folder} instead."
    return ""


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # Windows pipes cannot spell every name
    try:
        commands(prog_name="digitpad")
    except DigitpadError as error:
        print(harmless(f"{error}{_remedy(error)}"), file=sys.stderr)
        sys.exit(2)
    except MemoryError:
        print("The computer ran out of memory.", file=sys.stderr)
        sys.exit(2)
