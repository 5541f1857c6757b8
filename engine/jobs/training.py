"""Jobs that make a run."""

from collections.abc import Generator, Iterator
from datetime import UTC, datetime
from time import perf_counter

import numpy as np

from engine.analysis.predictions import Predictions
from engine.api.training import (
    Devices,
    Estimate,
    EstimateTime,
    FindDevices,
    Refit,
    Started,
    Train,
    TrainingEvent,
)
from engine.arrays import Images, Labels, Rows
from engine.data.reading import read_table
from engine.data.split import split_rows
from engine.data.table import DigitTable
from engine.errors import DigitpadError
from engine.ink.styles import generate
from engine.jobs.dispatch import Context, handler
from engine.nets import devices, training
from engine.plans.plan import Plan
from engine.plans.recipes import Choices
from engine.plans.settings import DeviceChoice
from engine.progress import Progress, best_epoch
from engine.runs.record import Record, SeenTable
from engine.runs.run import Contents, Run

MIN_ROWS = 10

Event = Progress | TrainingEvent


@handler.register
def find_devices(request: FindDevices, context: Context) -> Iterator[Devices]:
    obstacle = devices.cuda_obstacle()
    cuda = None if obstacle else devices.name_of(devices.choose("cuda"))
    yield Devices(devices.name_of(devices.CPU), cuda, obstacle)


@handler.register
def estimate(request: EstimateTime, context: Context) -> Iterator[Estimate]:
    device = devices.choose(request.device)
    plan = request.choices.plan(request.rows, device.type == "cuda")
    with devices.released(device):
        seconds = training.estimate_seconds(plan, request.rows, device)
    yield Estimate(seconds)


@handler.register
def train(request: Train, context: Context) -> Iterator[Event]:
    data, choices = request.data, request.choices
    # Bad settings fail before a long read.
    if not choices.plan(rows=1).settings.validation and request.then_refit:
        raise DigitpadError("Refitting needs a validation share above 0, to find the best epoch.")
    table = data if isinstance(data, DigitTable) else read_table(data)
    _check_table(table)
    plan = choices.plan(table.summary.rows, devices.choose(request.device).type == "cuda")
    run = yield from _make_run(context, table, plan, request.device, None)
    if request.then_refit and not context.control.stopped:
        yield from refit(Refit(run, request.device), context)


@handler.register
def refit(request: Refit, context: Context) -> Iterator[Event]:
    parent = request.parent
    epochs = best_epoch(parent.history())
    if epochs is None or parent.record.plan is None:
        raise DigitpadError(f"{parent.record.name} has no validated epoch to refit from.")
    table = context.store.table_of(parent)
    choices = Choices(changes={"epochs": epochs, "validation": 0.0}, stored=parent.record.plan)
    yield from _make_run(context, table, choices.plan(table.summary.rows), request.device, parent)


def _check_table(table: DigitTable) -> None:
    table.summary.require_labels("training")
    if table.summary.rows < MIN_ROWS:
        raise DigitpadError(
            f"{table.summary.name} is too small: training needs {MIN_ROWS} rows or more."
        )


def _lesson(images: Images, labels: Labels, rows: Rows, plan: Plan) -> tuple[Images, Labels, Rows]:
    """Return the images, labels and rows to learn from, any generated ones coming last."""
    if not plan.settings.styles:
        return images, labels, rows
    more_images, more_labels = generate(*plan.generated_rows(len(rows)), plan.settings.seed)
    more_rows = len(images) + np.arange(len(more_images))
    return np.r_[images, more_images], np.r_[labels, more_labels], np.r_[rows, more_rows]


def _make_run(
    context: Context, table: DigitTable, plan: Plan, choice: DeviceChoice, parent: Run | None
) -> Generator[Event, None, Run]:
    store, settings = context.store, plan.settings
    labels, device = table.labels_for("training"), devices.choose(choice)
    stem = (
        f"{parent.record.name}, refitted"
        if parent
        else f"{settings.model.upper()} {settings.recipe}"
    )
    started = Started(store.unused_name(stem), plan, table.summary.name, devices.name_of(device))

    def described(outcome: training.Outcome) -> tuple[Record, Contents]:
        seconds = perf_counter() - start - outcome.paused_seconds
        validation = Predictions(
            table.summary.name,
            table.images[held_out],
            labels[held_out],
            held_out,
            outcome.validation_probabilities,
        )
        # A refit that was stopped halfway has not earned its parent's score.
        inherited = parent.record.validation_accuracy if parent and not outcome.stopped else None
        record = Record(
            name=started.name,
            created=datetime.now(UTC).isoformat(timespec="milliseconds"),
            origin="refitted" if parent else "trained",
            parents=(parent.id,) if parent else (),
            model=settings.model,
            networks=(plan.architecture,),
            plan=plan,
            source=table.source,
            data=table.summary,
            seen=(SeenTable(table.summary.name, table.summary.fingerprint, len(trained)),),
            device_kind="cuda" if device.type == "cuda" else "cpu",
            device=started.device,
            training_rows=len(trained),
            train_seconds=seconds,
            stopped=outcome.stopped,
            validation_accuracy=inherited if parent else validation.accuracy,
            validation_rows=parent.record.validation_rows if parent else len(held_out),
        )
        hashes = np.sort(table.hashes[trained])
        return record, Contents(outcome.weights, outcome.history, validation, hashes)

    with store.draft(f"{settings.model}-{settings.recipe}") as draft, devices.released(device):
        yield started
        start = perf_counter()
        trained, held_out = split_rows(labels, table.hashes, settings.validation, settings.seed)
        lesson = _lesson(table.images, labels, trained, plan)
        for event in training.train(plan, *lesson, held_out, device, context.control):
            if not isinstance(event, training.Outcome):
                yield event
            elif event.final:
                run = draft.finish(*described(event))
            else:
                draft.keep(*described(event))
                store.keep_table(table)
    yield run
    store.keep_table(table)
    return run
