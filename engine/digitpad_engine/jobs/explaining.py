"""Jobs that say why a run gave its answer."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache
from math import ceil

import numpy as np
from numpy.typing import NDArray

from digitpad_engine.analysis.examples import Example
from digitpad_engine.analysis.predictions import Predictions
from digitpad_engine.api.explaining import (
    Explain,
    Explanation,
    FindLookAlikes,
    InspectUnit,
    LookAlikes,
    MapDigits,
    StageAnswers,
    UnitView,
)
from digitpad_engine.data.reading import read_table
from digitpad_engine.data.source import Mnist
from digitpad_engine.jobs.dispatch import Context, handler
from digitpad_engine.jobs.models import load, network_of
from digitpad_engine.nets import insight
from digitpad_engine.nets.prediction import predict
from digitpad_engine.plans.blocks import Block, blocks_of
from digitpad_engine.runs.run import Run
from digitpad_engine.runs.store import Store

LOOK_ALIKES = 12
SLICE = 3_000  # training rows looked at in one job, so that other jobs get their turn
MAX_SEARCHED = 100_000  # rows, which keeps an index within about 50 MB
EXCITING = 6_000  # training rows among which a unit's favourites are found
MAPPED = 5_000
BORROWED = 1_500  # of MNIST's test rows, for a run that has no validation


@handler.register
def explain(request: Explain, context: Context) -> Iterator[Explanation]:
    image, digit = request.image, request.digit
    yield Explanation(image, digit, insight.evidence(network_of(request.run), image, digit))


@handler.register
def inspect_unit(request: InspectUnit, context: Context) -> Iterator[UnitView]:
    run, unit = request.run, request.unit
    block = blocks_of(run.record.networks[0])[request.block]
    yield UnitView(weights := insight.filter_of(network_of(run), block, unit), [])
    if not run.is_live:
        index = _index(context.store, run)
        best = np.argsort(-_excitement(index, run, block)[:, unit], kind="stable")[:LOOK_ALIKES]
        yield UnitView(weights, [Example.of(index.table, row) for row in index.rows[best]])


@lru_cache(maxsize=2)
def _excitement(index: _Index, run: Run, block: Block) -> NDArray[np.float16]:
    return insight.excitement(network_of(run), block, index.table.images[index.rows[:EXCITING]])


@handler.register
def map_digits(request: MapDigits, context: Context) -> Iterator[Predictions | StageAnswers]:
    run = request.run
    if len((shown := run.validation()).rows):
        shown = shown.of_rows(np.arange(0, len(shown.rows), ceil(len(shown.rows) / MAPPED)))
    else:
        table = read_table(Mnist("test"))
        rows = np.flatnonzero(~run.has_seen(table.hashes))[:BORROWED]
        images, labels = table.images[rows], table.labels_for("scoring")[rows]
        shown = Predictions(
            table.summary.name, images, labels, rows, predict(network_of(run), images)
        )
    yield shown
    for stage in range(len(run.record.snapshots)):
        yield StageAnswers(stage, predict(load(run.at(stage), "cpu"), shown.images))


@handler.register
def look_alikes(request: FindLookAlikes, context: Context) -> Iterator[LookAlikes]:
    index, network, image = (
        _index(context.store, request.run),
        network_of(request.run),
        request.image,
    )
    if len(more := index.rows[len(index.slices) * SLICE :][:SLICE]):
        index.slices.append(insight.features(network, index.table.images[more]))
    wanted = insight.features(network, image[None])[0]
    likeness = np.concatenate([insight.likeness(known, wanted) for known in index.slices])
    nearest = index.rows[np.argsort(-likeness)[:LOOK_ALIKES]]
    yield LookAlikes(
        [Example.of(index.table, row) for row in nearest], len(likeness), len(index.rows)
    )


class _Index:
    def __init__(self, store: Store, run: Run) -> None:
        self.table = store.table_of(run)
        rows = np.flatnonzero(run.has_seen(self.table.hashes))
        self.rows = rows[:: ceil(len(rows) / MAX_SEARCHED) or 1]
        self.slices: list[NDArray[np.float16]] = []


_index = lru_cache(maxsize=2)(_Index)
