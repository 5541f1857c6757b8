"""Jobs that apply runs to a table. All take account of the images that a run trained on."""

from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from engine.analysis.answers import percent
from engine.analysis.comparison import Comparison
from engine.analysis.examples import Example
from engine.analysis.predictions import Predictions
from engine.analysis.scores import Scores, scores_of
from engine.arrays import DIGITS, Images, Probabilities
from engine.data.locating import Role
from engine.data.reading import stream_table
from engine.data.table import DigitTable, hash_images
from engine.errors import DigitpadError
from engine.files import free_name
from engine.plans.settings import DeviceChoice
from engine.runs.run import Run

MAX_SEEN_SHARE = 0.01
LEAST_CERTAIN = 24
READING = 0.4  # the share of a job that reading its table is taken to be
SLICE = 4_096  # rows predicted between two reports


class SeenTestImagesError(DigitpadError):
    """The model trained on the images that it is asked to submit answers for."""


@dataclass(frozen=True)
class Evaluation:
    predictions: Predictions
    scores: Scores | None  # None where no row is left to score
    seen_rows: int = 0

    @classmethod
    def of(cls, predictions: Predictions, seen_rows: int = 0) -> "Evaluation":
        return cls(predictions, scores_of(predictions), seen_rows)


@dataclass(frozen=True)
class Submitted:
    run: Run
    file: Path
    rows: int
    seen_rows: int
    inflated: bool  # whether so many were seen that its score will be false
    digit_counts: list[int]
    least_certain: list[Example]

    @property
    def digit_shares(self) -> Probabilities:
        return np.divide(self.digit_counts, self.rows).astype(np.float32)


def prepare() -> Iterator[None]:
    """Load the libraries that the file worker needs, ahead of the click."""
    import engine.data.submission
    import engine.ink.picture_file
    import engine.nets.prediction  # noqa: F401

    yield None


def evaluate(run: Run, path: Path | None, device: DeviceChoice) -> Iterator[float | Evaluation]:
    """Score a run on a labelled table, or on MNIST's test rows for None."""
    (predictions,), seen_rows = yield from _on_unseen_rows([run], path, device)
    yield Evaluation.of(predictions, seen_rows)


def compare(
    first: Run, second: Run, path: Path | None, prefer_validation: bool, device: DeviceChoice
) -> Iterator[float | Comparison]:
    """Compare on what neither run trained on, of the first's validation rows or of a table."""
    if prefer_validation:
        own = first.validation()
        if (kept := ~second.has_seen(hash_images(own.images))).any():
            own = own.of_rows(kept)
            (theirs,) = yield from _predict([second], own.images, device, done=0.0)
            yield Comparison.of(own, replace(own, probabilities=theirs))
            return
    sides, _ = yield from _on_unseen_rows([first, second], path, device)
    yield Comparison.of(*sides)


def submit(
    run: Run, test: Path, output: Path | None, allow_seen: bool, device: DeviceChoice
) -> Iterator[float | Submitted]:
    from engine.data import submission

    output = output or free_name(Path("submission.csv"))
    submission.check_destination(output)
    table = yield from _read(test, "test")
    ids = submission.image_ids(table)
    rows, seen = table.summary.rows, int(run.has_seen(table.hashes).sum())
    inflated = seen > MAX_SEEN_SHARE * rows
    if inflated and not allow_seen:
        raise SeenTestImagesError(
            f"{run.record.name} trained on {seen:,} of the {rows:,} images in "
            f"{table.summary.name} ({percent(seen / rows, 1)}), so its score would be false. "
            "Kaggle's test images all come from MNIST: train on Kaggle's train.csv instead."
        )
    (probabilities,) = yield from _predict([run], table.images, device)
    digits = probabilities.argmax(axis=1).astype(np.uint8)
    submission.write_submission(output, ids, digits)
    unsure = np.argsort(probabilities.max(axis=1))[:LEAST_CERTAIN]
    examples = [Example.of(table, row, probabilities[row]) for row in unsure]
    counts = np.bincount(digits, minlength=DIGITS).tolist()
    yield Submitted(run, output.absolute(), rows, seen, inflated, counts, examples)


def _on_unseen_rows(
    runs: Sequence[Run], path: Path | None, device: DeviceChoice
) -> Generator[float, None, tuple[list[Predictions], int]]:
    table = yield from _read(path, "train" if path else "test")
    labels = table.labels_for("scoring")
    rows = np.flatnonzero(~np.any([run.has_seen(table.hashes) for run in runs], axis=0))
    images, name = table.images[rows], table.summary.name
    opinions = yield from _predict(runs, images, device)
    answers = [Predictions(name, images, labels[rows], rows, each) for each in opinions]
    return answers, table.summary.rows - len(rows)


def _read(path: Path | None, role: Role) -> Generator[float, None, DigitTable]:
    events = stream_table(path, role)
    while not isinstance(event := next(events), DigitTable):
        yield READING * event
    return event


def _predict(
    runs: Sequence[Run], images: Images, choice: DeviceChoice, done: float = READING
) -> Generator[float, None, list[Probabilities]]:
    """Return each run's probabilities, and take the share done from `done` to 1 on the way."""
    from engine.nets import devices, prediction

    device = devices.choose(choice)
    opinions = [np.empty((len(images), DIGITS), np.float32) for _ in runs]
    with devices.memory_explained("Close other programs, or choose the CPU."):
        networks = [
            prediction.restore(run.id, run.record.architecture, run.weights(), device)
            for run in runs
        ]
        for start in range(0, len(images), SLICE):
            rows = slice(start, min(start + SLICE, len(images)))
            for network, opinion in zip(networks, opinions, strict=True):
                opinion[rows] = prediction.predict(network, images[rows])
            yield done + (1 - done) * rows.stop / len(images)
    return opinions
