"""Jobs that apply runs to a table. All take account of the images that a run trained on."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from engine.analysis.answers import percent
from engine.analysis.comparison import Comparison
from engine.analysis.examples import Example
from engine.analysis.predictions import Predictions
from engine.api.scoring import Compare, Evaluate, Evaluation, SeenTestImagesError, Submit, Submitted
from engine.arrays import DIGITS, Images, Probabilities
from engine.data import submission
from engine.data.reading import stream_table
from engine.data.source import Mnist, Source
from engine.data.table import hash_images
from engine.files import free_name
from engine.jobs import models
from engine.jobs.dispatch import Context, handler
from engine.nets import devices, prediction
from engine.plans.settings import DeviceChoice
from engine.progress import Progress, Working, within
from engine.runs.run import Run

MAX_SEEN_SHARE = 0.01
LEAST_CERTAIN = 24
READING = 0.4  # the share of a job that reading its table is taken to be
SLICE = 4_096  # rows predicted between two reports


@handler.register
def evaluate(request: Evaluate, context: Context) -> Iterator[Progress | Evaluation]:
    (predictions,), seen = yield from _on_unseen_rows([request.run], request.source, request.device)
    yield Evaluation.of(predictions, seen)


@handler.register
def compare(request: Compare, context: Context) -> Iterator[Progress | Comparison]:
    first, second, device = request.first, request.second, request.device
    if request.source is None:
        own = first.validation()
        if (kept := ~second.has_seen(hash_images(own.images))).any():
            own = own.of_rows(kept)
            (theirs,) = yield from _predict([second], own.images, device)
            yield Comparison.of(own, replace(own, probabilities=theirs))
            return
    sides, _ = yield from _on_unseen_rows([first, second], request.source or Mnist("test"), device)
    yield Comparison.of(*sides)


@handler.register
def submit(request: Submit, context: Context) -> Iterator[Progress | Submitted]:
    run, output = request.run, request.output or free_name(Path("submission.csv"))
    submission.check_destination(output)
    table = yield from within(0, READING, stream_table(request.test))
    ids = submission.image_ids(table)
    rows, seen = table.summary.rows, int(run.has_seen(table.hashes).sum())
    inflated = seen > MAX_SEEN_SHARE * rows
    if inflated and not request.allow_seen:
        raise SeenTestImagesError(
            f"{run.record.name} trained on {seen:,} of the {rows:,} images in "
            f"{table.summary.name} ({percent(seen / rows, 1)}), so its score would be false. "
            "Kaggle's test images all come from MNIST: train on Kaggle's train.csv instead."
        )
    (probabilities,) = yield from within(READING, 1, _predict([run], table.images, request.device))
    digits = probabilities.argmax(axis=1).astype(np.uint8)
    submission.write_submission(output, ids, digits)
    unsure = np.argsort(probabilities.max(axis=1))[:LEAST_CERTAIN]
    examples = [Example.of(table, row, probabilities[row]) for row in unsure]
    counts = np.bincount(digits, minlength=DIGITS).tolist()
    yield Submitted(run, output.absolute(), rows, seen, inflated, counts, examples)


def _on_unseen_rows(
    runs: Sequence[Run], source: Source, device: DeviceChoice
) -> Working[tuple[list[Predictions], int]]:
    table = yield from within(0, READING, stream_table(source))
    labels = table.labels_for("scoring")
    rows = np.flatnonzero(~np.any([run.has_seen(table.hashes) for run in runs], axis=0))
    images, name = table.images[rows], table.summary.name
    opinions = yield from within(READING, 1, _predict(runs, images, device))
    answers = [Predictions(name, images, labels[rows], rows, each) for each in opinions]
    return answers, table.summary.rows - len(rows)


def _predict(
    runs: Sequence[Run], images: Images, device: DeviceChoice
) -> Working[list[Probabilities]]:
    opinions = [np.empty((len(images), DIGITS), np.float32) for _ in runs]
    with devices.memory_explained("Close other programs, or choose the CPU."):
        networks = [models.load(run, device) for run in runs]
        for start in range(0, len(images), SLICE):
            rows = slice(start, min(start + SLICE, len(images)))
            for network, opinion in zip(networks, opinions, strict=True):
                opinion[rows] = prediction.predict(network, images[rows])
            yield Progress(rows.stop / len(images))
    return opinions
