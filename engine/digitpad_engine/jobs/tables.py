"""Jobs that open data."""

import random
from collections.abc import Iterator
from dataclasses import replace
from functools import cache

import numpy as np

from digitpad_engine.analysis.examples import Example
from digitpad_engine.analysis.survey import survey_of
from digitpad_engine.api.tables import (
    Collect,
    EmptyTrash,
    OpenedTable,
    OpenTable,
    RandomDigit,
    SavedTable,
    SaveTable,
)
from digitpad_engine.data.copies import copies_within
from digitpad_engine.data.edits import DROPPED, Edits, Originals
from digitpad_engine.data.locating import files_behind, find_companion
from digitpad_engine.data.outputs import check_output
from digitpad_engine.data.reading import read_table
from digitpad_engine.data.source import Mnist, TableFile
from digitpad_engine.data.table import DigitTable
from digitpad_engine.data.writing import write_table
from digitpad_engine.errors import DigitpadError
from digitpad_engine.ink.samples import Sample, read_samples
from digitpad_engine.ink.stroke_file import STROKE_SUFFIXES
from digitpad_engine.jobs.dispatch import Context, handler
from digitpad_engine.jobs.sources import opened
from digitpad_engine.progress import Progress, within
from digitpad_engine.runs.run import Run

READING = 0.7  # the share of opening a table that reading it is taken to be
MAX_SAMPLES = 20_000


@handler.register
def open_table(request: OpenTable, context: Context) -> Iterator[Progress | OpenedTable]:
    source, test = request.source, None
    table = yield from within(0, READING, opened(context.store, source))
    copies = yield from within(READING, 1, copies_within(table))
    if isinstance(source, TableFile) and source.role == "train":
        test = find_companion(source.path, "test")
    yield OpenedTable(
        source,
        replace(table, copies=copies),
        survey_of(table, copies.groups),
        TableFile(test, "test") if test else None,
    )


@handler.register
def save_table(request: SaveTable, context: Context) -> Iterator[Progress | SavedTable]:
    store, source, output = context.store, request.source, request.output.absolute()
    inputs = source.inputs() if isinstance(source, Run) else files_behind(source.path)
    check_output(output, inputs, request.overwrite)
    if isinstance(source, Run):
        table = store.table_of(source)
    else:
        table = yield from within(0, 0.4, opened(store, source))
    if request.fingerprint not in (None, table.summary.fingerprint):
        raise DigitpadError(f"{table.summary.name} has changed since its rows were edited.")
    edited = Edits(table.summary.fingerprint, request.changes).applied(table.labels_for("saving"))
    if not (kept := edited != DROPPED).any():
        raise DigitpadError("Every row is dropped, so there is nothing to save.")
    earlier = store.notes.originals(table.summary.fingerprint)
    labels = edited[kept].view(np.uint8)
    originals = earlier.labels.applied(table.labels_for("saving"))[kept]
    saved = DigitTable.of(output.name, table.images[kept], labels)
    changed = [(int(row), int(originals[row])) for row in np.flatnonzero(labels != originals)]
    dropped = earlier.dropped + int((~kept).sum())
    if dropped or changed:
        # The file cannot say that it was edited, and a score on it must.
        undoing = Edits(saved.summary.fingerprint, tuple(changed))
        store.notes.keep_originals(Originals(undoing, dropped))
    yield from within(0.4, 1, write_table(output, saved.images, labels))
    yield SavedTable(output, saved.summary)


@handler.register
def collect(request: Collect, context: Context) -> Iterator[Progress | int]:
    table = yield from opened(context.store, request.source)
    labels = table.labels_for("a collection").tolist()
    if len(labels) + request.collection.count() > MAX_SAMPLES:
        raise DigitpadError(f"A collection holds at most {MAX_SAMPLES:,} samples.")
    is_strokes = (path := request.source.path).suffix.lower() in STROKE_SUFFIXES
    samples = read_samples(path) if is_strokes else list(map(Sample, table.images, labels))
    yield len(request.collection.add(samples))


@handler.register
def random_digit(request: RandomDigit, context: Context) -> Iterator[Example]:
    table = _mnist_test_rows()
    yield Example.of(table, random.randrange(table.summary.rows))


@handler.register
def empty_trash(request: EmptyTrash, context: Context) -> Iterator[None]:
    context.store.empty_trash()
    yield None


@cache
def _mnist_test_rows() -> DigitTable:
    return read_table(Mnist("test"))
