"""Jobs that make a run."""

from collections.abc import Generator, Iterator
from datetime import UTC, datetime
from time import perf_counter

import numpy as np

from engine.analysis.expectation import Evidence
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
from engine.data.copies import copies_within
from engine.data.reading import MNIST, read_table
from engine.data.sketches import sketches_of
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
    plan = request.choices.plan(request.data, device.type == "cuda")
    with devices.released(device):
        seconds = training.estimate_seconds(plan, request.data.rows, device)
    yield Estimate(seconds)


@handler.register
def train(request: Train, context: Context) -> Iterator[Event]:
    data, choices = request.data, request.choices
    # Bad settings fail before a long read.
    if not choices.plan(MNIST).settings.validation and request.then_refit:
        raise DigitpadError("Refitting needs a validation share above 0, for a score to go by.")
    table = data if isinstance(data, DigitTable) else read_table(data)
    _check_table(table)
    plan = choices.plan(table.summary, devices.choose(request.device).type == "cuda")
    run = yield from _make_run(context, table, plan, request.device, None)
    if request.then_refit and not context.control.stopped:
        yield from refit(Refit(run, request.device), context)


@handler.register
def refit(request: Refit, context: Context) -> Iterator[Event]:
    parent = request.parent
    plan, epochs = parent.record.plan, best_epoch(parent.history())
    if plan is None or not plan.settings.validation:
        raise DigitpadError(f"{parent.record.name} has no rows held out to refit on.")
    # A rate that decays needs its whole course. Only a constant one can stop anywhere.
    if plan.method.schedule != "constant" or epochs is None:
        epochs = plan.settings.epochs
    table = context.store.table_of(parent)
    choices = Choices(changes={"epochs": epochs, "validation": 0.0}, stored=plan)
    yield from _make_run(context, table, choices.plan(table.summary), request.device, parent)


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
    name = store.unused_name(stem)

    def described(outcome: training.Outcome) -> tuple[Record, Contents]:
        seconds = perf_counter() - start - outcome.paused_seconds
        validation = Predictions(
            table.summary.name,
            table.images[held_out],
            labels[held_out],
            held_out,
            outcome.validation_probabilities,
        )
        evidence = (
            Evidence.of(validation, len(np.unique(groups[held_out]))) if len(held_out) else None
        )
        accuracy, rows = validation.accuracy, len(held_out)
        if parent and not outcome.stopped:  # a refit that was stopped has not earned the score
            evidence, rows = parent.evidence(), parent.record.validation_rows
            accuracy = parent.record.validation_accuracy
        record = Record(
            name=name,
            created=datetime.now(UTC).isoformat(timespec="milliseconds"),
            origin="refitted" if parent else "trained",
            parents=(parent.id,) if parent else (),
            model=settings.model,
            networks=(plan.architecture,),
            plan=plan,
            source=table.source,
            data=table.summary,
            seen=(
                SeenTable(
                    table.summary.name,
                    table.summary.fingerprint,
                    len(trained),
                    table.summary.binary,
                ),
            ),
            device_kind="cuda" if device.type == "cuda" else "cpu",
            device=devices.name_of(device),
            training_rows=len(trained),
            train_seconds=seconds,
            stopped=outcome.stopped,
            validation_accuracy=accuracy,
            validation_rows=rows,
            evidence=evidence,
        )
        seen = (table.hashes[trained], sketches[trained])
        return record, Contents(outcome.weights, outcome.history, validation, *seen)

    with store.draft(f"{settings.model}-{settings.recipe}") as draft, devices.released(device):
        start = perf_counter()
        copies = table.copies
        if not copies and settings.validation:
            copies = yield from copies_within(table)
        sketches = copies.sketches if copies else sketches_of(table.images)
        groups = copies.groups if copies else np.arange(len(labels))
        trained, held_out = split_rows(labels, groups, settings.validation, settings.split_seed)
        yield Started(name, plan, table.summary, devices.name_of(device), len(held_out))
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
