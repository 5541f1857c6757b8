"""Jobs that make a run."""

from collections.abc import Generator, Iterator
from dataclasses import replace
from math import ceil

import numpy as np

from digitpad_engine.api.training import (
    Devices,
    Estimate,
    EstimateTime,
    FindDevices,
    Live,
    Refit,
    Started,
    Train,
    TrainingEvent,
)
from digitpad_engine.arrays import Images, Labels, Rows
from digitpad_engine.data.copies import copies_within
from digitpad_engine.data.edits import DROPPED
from digitpad_engine.data.reading import MNIST
from digitpad_engine.data.sketches import sketches_of
from digitpad_engine.data.split import fold_rows, split_rows
from digitpad_engine.data.table import Copies, DigitTable
from digitpad_engine.errors import DigitpadError
from digitpad_engine.jobs.dispatch import Context, handler
from digitpad_engine.jobs.recording import Recorder
from digitpad_engine.jobs.sources import opened
from digitpad_engine.nets import devices, training
from digitpad_engine.plans.plan import Plan
from digitpad_engine.plans.recipes import Choices, name_of
from digitpad_engine.plans.settings import MAX_SEEDS, DeviceChoice
from digitpad_engine.progress import Progress, TrainingProgress, best_epoch, result_of
from digitpad_engine.runs.run import Run

MIN_ROWS = 10

type Event = Progress | TrainingEvent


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
    settings = choices.plan(MNIST).settings
    if request.then_refit and not settings.validation:
        raise DigitpadError("Refitting needs a validation share above 0, and no folds.")
    if not 1 <= request.seeds <= MAX_SEEDS:
        raise DigitpadError(f"The number of seeds must be from 1 to {MAX_SEEDS}.")
    table = data if isinstance(data, DigitTable) else result_of(opened(context.store, data))
    _check_table(table)
    for seed in range(settings.seed, settings.seed + request.seeds):
        seeded = replace(choices, changes={**choices.changes, "seed": seed})
        plan = seeded.plan(table.summary, devices.choose(request.device).type == "cuda")
        run = yield from _make_run(context, table, plan, request.device, None)
        if request.then_refit and not context.control.stopped:
            yield from refit(Refit(run, request.device), context)
        if context.control.stopped:
            return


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
    if parent.record.is_from_few_rows:
        # Few rows get many epochs to make up their steps, and the whole table needs no more steps.
        usual = Choices(plan.settings.model, plan.settings.recipe).plan(table.summary).settings
        as_many_steps = ceil(epochs * parent.record.training_rows / table.summary.rows)
        epochs = min(epochs, max(as_many_steps, usual.epochs))
    choices = Choices(changes={"epochs": epochs, "validation": 0.0, "rows": 0}, stored=plan)
    yield from _make_run(context, table, choices.plan(table.summary), request.device, parent)


def _check_table(table: DigitTable) -> None:
    table.summary.require_labels("training")
    if table.summary.rows < MIN_ROWS:
        raise DigitpadError(
            f"{table.summary.name} is too small: training needs {MIN_ROWS} rows or more."
        )


def _splits(table: DigitTable, groups: Rows, plan: Plan) -> list[tuple[Rows, Rows]]:
    """Return each fold's training and validation rows. Edits never move a row between them."""
    settings, labels = plan.settings, table.labels_for("scoring")
    if settings.folds > 1:
        splits = fold_rows(labels, groups, settings.folds, settings.split_seed)
    else:
        splits = [split_rows(labels, groups, settings.validation, settings.split_seed)]
    if plan.edits:
        kept = plan.edits.applied(labels) != DROPPED
        splits = [(trained[kept[trained]], held_out) for trained, held_out in splits]
    for place, (trained, held_out) in enumerate(splits):
        if not len(trained):
            raise DigitpadError("Every training row is dropped, so there is nothing to learn.")
        if 0 < settings.rows < len(trained):
            share = settings.rows / len(trained)
            _, few = split_rows(labels[trained], trained, share, settings.split_seed)
            splits[place] = (trained[few], held_out)
    return splits


def _lesson(table: DigitTable, trained: Rows, plan: Plan) -> tuple[Images, Labels, Rows]:
    """Return the images, labels and rows to learn from, any generated ones coming last."""
    images, labels = table.images, table.labels_for("training").copy()
    if plan.edits:
        labels[trained] = plan.edits.applied(labels)[trained]
    if not plan.settings.styles:
        return images, labels, trained
    from digitpad_engine.ink.styles import generate  # SciPy would slow the start of every training

    more_images, more_labels = generate(*plan.generated_rows(len(trained)), plan.settings.seed)
    more_rows = len(images) + np.arange(len(more_images))
    return np.r_[images, more_images], np.r_[labels, more_labels], np.r_[trained, more_rows]


def _make_run(
    context: Context, table: DigitTable, plan: Plan, choice: DeviceChoice, parent: Run | None
) -> Generator[Event, None, Run]:
    store, settings, device = context.store, plan.settings, devices.choose(choice)
    is_cuda = device.type == "cuda"
    stem = f"{parent.record.name}, refitted" if parent else name_of(plan, table.summary, is_cuda)
    name, device_name = store.unused_name(stem, table.summary), devices.name_of(device)
    with store.draft(f"{settings.model}-{settings.recipe}") as draft, devices.released(device):
        recorder = Recorder(name, table, plan, parent, device_name, is_cuda)
        copies = table.copies
        if not copies and (settings.validation or settings.folds > 1):
            copies = yield from copies_within(table)
        copies = copies or Copies(sketches_of(table.images), np.arange(table.summary.rows))
        for fold, (trained, held_out) in enumerate(_splits(table, copies.groups, plan)):
            yield Started(name, plan, table.summary, device_name, len(held_out), fold)
            own = replace(plan, settings=replace(settings, seed=settings.seed + fold * 1_000))
            lesson = _lesson(table, trained, own)
            for event in training.train(own, *lesson, held_out, device, context.control):
                match event:
                    case training.Moment():
                        if event.kept and not fold:
                            recorder.keep_snapshot(event)
                        if live := draft.show(recorder.beginning, event.weights):
                            yield Live(live, event.epoch)
                    case training.Outcome():
                        recorder.note(fold, trained, held_out, event)
                        # A later fold is worth keeping only whole, and the last one ends the run.
                        is_due = fold < settings.folds - 1 if event.final else fold == 0
                        if is_due:
                            draft.keep(*recorder.described(copies, final=False))
                            store.keep_table(table)
                    case TrainingProgress():
                        yield _of_all_folds(event, fold, settings.folds)
                    case _:
                        yield event
            if context.control.stopped:
                break
        run = draft.finish(*recorder.described(copies, final=True))
    yield run
    store.keep_table(table)
    return run


def _of_all_folds(progress: TrainingProgress, fold: int, folds: int) -> TrainingProgress:
    each = progress.seconds_left / (1 - progress.fraction)
    left = progress.seconds_left + (folds - fold - 1) * each
    return replace(progress, fraction=(fold + progress.fraction) / folds, seconds_left=left)
