"""Jobs that make a run out of others. It has seen whatever they saw."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from time import perf_counter

import numpy as np

from digitpad_engine.analysis.expectation import Evidence
from digitpad_engine.analysis.predictions import Predictions
from digitpad_engine.api.deriving import Combine, Teach
from digitpad_engine.arrays import DIGITS, Images, Labels, Rows
from digitpad_engine.data.copies import copies_within
from digitpad_engine.data.table import Copies, DigitTable
from digitpad_engine.errors import DigitpadError
from digitpad_engine.ink.styles import generate
from digitpad_engine.jobs import models
from digitpad_engine.jobs.dispatch import Context, handler
from digitpad_engine.jobs.sources import opened
from digitpad_engine.nets import devices, teaching
from digitpad_engine.nets.prediction import predict, restore
from digitpad_engine.plans.parts import Part, joined
from digitpad_engine.progress import Progress, Working, result_of, within
from digitpad_engine.runs.record import MAX_NETWORKS, Lesson, Record, now
from digitpad_engine.runs.run import Contents, Run
from digitpad_engine.runs.seen import (
    SeenPart,
    merged,
    part_from,
    parts_of,
    seen_rows,
    stored_images,
)
from digitpad_engine.runs.store import Store

LEARNT = 4  # samples of each digit, beyond which a third are held out
OLD_ROWS = 3_000  # from each table that the parent saw
STYLES = 12_000


@handler.register
def teach(request: Teach, context: Context) -> Iterator[Progress | Run]:
    store, parent, styles = context.store, request.parent, request.styles
    if not request.samples and not styles:
        raise DigitpadError("Give labelled samples to learn from, or --styles.")
    table = (
        (yield from within(0, 0.05, opened(store, request.samples))) if request.samples else None
    )
    labels = table.labels_for("teaching") if table else None
    start, parts, seen = perf_counter(), models.parts_in(parent), parts_of(parent)
    untaught, random = parts, np.random.default_rng(0)
    old_rows = STYLES if styles else OLD_ROWS
    stored = (
        stored_images(store, part.table, random.permutation(part.hashes)[:old_rows])
        for part in seen
    )
    old = [images for images in stored if images is not None]
    taught_rows: list[SeenPart] = []
    lesson, middle = Lesson("", None, styles), 0.8 if table else 0.95
    if parent.record.knows_styles or not sum(map(len, old)):  # or it would forget other writers
        old.append(generate(OLD_ROWS // 2, OLD_ROWS // 10, seed=1)[0])
    if styles:
        images, digits = generate(STYLES, 200, seed=0)
        new = images[digits < DIGITS], digits[digits < DIGITS]
        parts = yield from within(0.05, middle, _taught(parent, parts, *new, old, teaching.STYLES))
        old.append(random.permutation(new[0])[:OLD_ROWS])
    if table and labels is not None:
        copies = result_of(copies_within(table))
        learnt, held_out = _split(store, parent, table, copies)
        new, course = (table.images[learnt], labels[learnt]), teaching.course_for(len(learnt))
        begun = middle if styles else 0.05
        parts = yield from within(begun, 0.95, _taught(parent, parts, *new, old, course))
        taught_rows.append(part_from(table, learnt, copies.sketches))
        before, after = (_right(parent, each, table, held_out) for each in (untaught, parts))
        counts = (len(learnt), len(held_out), before, after)
        lesson = Lesson(table.summary.name, table.source, styles, *counts, table.summary.caveats)
        store.keep_table(table)
    taught = " and ".join(filter(None, (lesson.name, "styles" * styles)))
    record = replace(parent.record, name=f"{parent.record.name} + {taught}", origin="taught")
    # What a parent knew of styles is rehearsed, and so handed on.
    knows = styles or parent.record.knows_styles
    record = replace(record, lesson=lesson, knows_styles=knows)
    yield _saved(store, record, [parent], parts, taught_rows, start)


@handler.register
def combine(request: Combine, context: Context) -> Iterator[Run]:
    store, runs = context.store, list({run.folder: run for run in request.runs}.values())
    if len(runs) < 2:
        raise DigitpadError("Combining needs at least two different runs.")
    if sum(len(run.record.networks) for run in runs) > MAX_NETWORKS:
        raise DigitpadError(f"A run can hold at most {MAX_NETWORKS} networks or folds.")
    start, names = perf_counter(), [run.record.name for run in runs]
    name = " & ".join(names) if len(runs) == 2 else f"{names[0]} & {len(runs) - 1} others"
    record = replace(runs[0].record, name=name, origin="combined", lesson=None)
    record = replace(record, knows_styles=all(run.record.knows_styles for run in runs))
    parts = [part for run in runs for part in models.parts_in(run)]
    yield _saved(store, record, runs, parts, [], start)


def _taught(
    parent: Run,
    parts: list[Part],
    images: Images,
    labels: Labels,
    old: list[Images],
    course: teaching.Course,
) -> Working[list[Part]]:
    # A small table of earlier samples must come round often enough not to be forgotten.
    known = np.concatenate(
        [each.repeat(OLD_ROWS // 10 // len(each) + 1, 0) for each in old if len(each)]
    )
    marks, taught = pairwise(np.linspace(0, 1, len(parts) + 1).tolist()), []
    for part, span in zip(parts, marks, strict=True):
        work = teaching.teach(parent.id, part, images, labels, known, course)
        taught.append((yield from within(span[0], span[1], work)))
    return taught


def _split(store: Store, parent: Run, table: DigitTable, copies: Copies) -> tuple[Rows, Rows]:
    """Hold out every third of a digit's later samples, unless the parent has seen it."""
    labels, groups = table.labels_for("teaching"), copies.groups
    known = groups[result_of(seen_rows(store, parts_of(parent), table)).rows]
    firsts = np.sort(np.unique(groups, return_index=True)[1])
    spare = [firsts[labels[firsts] == digit][LEARNT::3] for digit in range(DIGITS)]
    is_held = np.isin(groups, np.setdiff1d(groups[np.concatenate(spare)], known))
    return np.flatnonzero(~is_held), np.flatnonzero(is_held)


def _right(parent: Run, parts: list[Part], table: DigitTable, rows: Rows) -> int:
    answers = predict(restore(parent.id, parts, devices.CPU), table.images[rows])
    return int((answers.argmax(axis=1) == table.labels_for("scoring")[rows]).sum())


def _unseen_validation(
    store: Store, parents: Sequence[Run], more: list[SeenPart]
) -> tuple[Run, Predictions]:
    """Return the most validation rows of any one parent that nothing in the lineage has seen."""
    options = []
    for owner in parents:
        table = owner.validation_table()
        unseen = ~owner.has_seen(table.hashes)  # with folds, it has learnt them all
        if unseen.any():
            # Its own split has seen to the copies among its own rows.
            others = parts_of(*(parent for parent in parents if parent is not owner))
            unseen &= result_of(seen_rows(store, [*others, *more], table)).unseen
        options.append((owner, owner.validation().of_rows(np.flatnonzero(unseen))))
        if len(unseen) and unseen.all():
            break
    return max(options, key=lambda option: len(option[1].rows))


def _saved(
    store: Store,
    record: Record,
    parents: Sequence[Run],
    parts: list[Part],
    taught_rows: list[SeenPart],
    start: float,
) -> Run:
    seen = merged([*parts_of(*parents), *taught_rows])
    owner, validation = _unseen_validation(store, parents, taught_rows)
    answers = predict(restore(owner.id, parts, devices.CPU), validation.images)
    validation, rows = replace(validation, probabilities=answers), len(answers)
    before = owner.record.evidence
    share = before.independent / owner.record.validation_rows if before else 1
    record = replace(
        record,
        name=store.unused_name(record.name),
        created=now(),
        parents=tuple(run.id for run in parents),
        networks=tuple(part.architecture for part in parts),
        plan=None,
        source=owner.record.source,
        data=owner.record.data,
        seen=tuple(part.table for part in seen),
        device=devices.name_of(devices.CPU),
        device_kind="cpu",
        training_rows=sum(part.table.rows for part in seen),
        train_seconds=perf_counter() - start,
        stopped=False,
        validation_accuracy=validation.accuracy,
        validation_rows=rows,
        evidence=Evidence.of(validation, max(1, round(rows * share))) if rows else None,
        snapshots=(),
        test_score=None,
    )
    hashes = np.concatenate([part.hashes for part in seen])
    sketches = np.concatenate([part.sketches for part in seen])
    with store.draft(f"{record.model}-{record.origin}") as draft:
        return draft.finish(record, Contents(joined(parts), [], validation, hashes, sketches))
