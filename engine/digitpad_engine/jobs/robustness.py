"""The job that measures how runs bear changed images."""

from collections.abc import Iterator
from functools import cache, partial

import numpy as np

from digitpad_engine.api.robustness import MeasureRobustness, Point, Robustness
from digitpad_engine.arrays import Images, Labels, Rows
from digitpad_engine.data.source import Mnist
from digitpad_engine.data.table import DigitTable
from digitpad_engine.errors import DigitpadError
from digitpad_engine.ink.changes import CHANGES, Changes
from digitpad_engine.jobs import models
from digitpad_engine.jobs.dispatch import Context, handler
from digitpad_engine.jobs.sources import opened
from digitpad_engine.nets.changing import changed
from digitpad_engine.nets.network import Classifier
from digitpad_engine.nets.prediction import predict
from digitpad_engine.progress import Progress, Working, result_of, within
from digitpad_engine.runs.seen import unseen_by
from digitpad_engine.runs.store import Store

ROWS = 1_000


@handler.register
def measure(request: MeasureRobustness, context: Context) -> Iterator[Progress | Robustness]:
    store, runs = context.store, request.runs
    table, rows = yield from within(0, 0.2, _unseen(store, request))
    if not len(rows):
        raise DigitpadError(f"There is no score: no row of {table.summary.name} is surely unseen.")
    rows = np.sort(np.random.default_rng(0).permutation(rows)[:ROWS])
    labels = table.labels_for("scoring")[rows]
    points: list[list[Point]] = [[] for _ in runs]
    steps = [(change, amount) for change, scale in CHANGES.items() for amount in scale.amounts]
    for place, run in enumerate(runs):
        images = table.images[rows]
        score = cache(partial(_accuracy, models.load(run, request.device), images, labels))
        for done, (change, amount) in enumerate(steps):
            points[place].append(Point(change, amount, score(Changes(**{change: amount}))))
            yield Progress(0.2 + 0.8 * (place + done / len(steps)) / len(runs))
    yield Robustness(table.summary.name, len(rows), points, table.summary.caveats)


def _accuracy(network: Classifier, images: Images, labels: Labels, changes: Changes) -> float:
    answers = predict(network, changed(images, changes, all_ways=True))
    return float((answers.argmax(axis=1) == labels).mean())


def _unseen(store: Store, request: MeasureRobustness) -> Working[tuple[DigitTable, Rows]]:
    first, *others = request.runs
    if not request.source and first.record.folds == 1 and len(first.validation().rows):
        table = first.validation_table()
        if len(rows := result_of(unseen_by(store, others, table))):
            return table, rows
    table = yield from opened(store, request.source or Mnist("test"))
    return table, result_of(unseen_by(store, request.runs, table))
