"""Jobs that apply a run to a table. Both take account of the images that it trained on."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from engine.analysis.answers import percent
from engine.analysis.predictions import Predictions
from engine.arrays import Images, Probabilities
from engine.data.sources import read_table
from engine.data.table import DigitTable
from engine.errors import DigitpadError
from engine.files import free_name
from engine.nets.settings import DeviceChoice
from engine.runs.run import Run

MAX_SEEN_SHARE = 0.01


class SeenTestImagesError(DigitpadError):
    """The model trained on the images that it is asked to submit answers for."""


@dataclass(frozen=True)
class Evaluation:
    data: str
    seen_rows: int
    predictions: Predictions


@dataclass(frozen=True)
class Submitted:
    file: Path
    rows: int
    seen_rows: int


def prepare() -> Iterator[None]:
    """Load the libraries that these jobs need, ahead of the click."""
    import engine.data.submission
    import engine.nets.prediction  # noqa: F401

    yield None


def evaluate(run: Run, path: Path | None, device: DeviceChoice) -> Iterator[Evaluation]:
    table = read_table(path, "train" if path else "test")
    labels = table.labels_for("scoring")
    rows = np.flatnonzero(~_seen(run, table))
    images = table.images[rows]
    predictions = Predictions(images, labels[rows], rows, _predict(run, images, device))
    yield Evaluation(table.summary.name, table.summary.rows - len(rows), predictions)


def submit(
    run: Run, test: Path, output: Path | None, allow_seen: bool, device: DeviceChoice
) -> Iterator[Submitted]:
    from engine.data import submission

    output = output or free_name(Path("submission.csv"))
    submission.check_destination(output)
    table = read_table(test, "test")
    ids = submission.image_ids(table)
    rows, seen = table.summary.rows, int(_seen(run, table).sum())
    if seen > MAX_SEEN_SHARE * rows and not allow_seen:
        raise SeenTestImagesError(
            f"{run.record.name} trained on {seen:,} of the {rows:,} images in "
            f"{table.summary.name} ({percent(seen / rows, 1)}), so its score would be false. "
            "Kaggle's test images all come from MNIST: train on Kaggle's train.csv instead."
        )
    digits = _predict(run, table.images, device).argmax(axis=1).astype(np.uint8)
    submission.write_submission(output, ids, digits)
    yield Submitted(output.absolute(), rows, seen)


def _seen(run: Run, table: DigitTable) -> NDArray[np.bool_]:
    return np.isin(table.hashes, run.training_hashes())


def _predict(run: Run, images: Images, choice: DeviceChoice) -> Probabilities:
    from engine.nets import devices, prediction

    with devices.memory_explained("Close other programs, or choose the CPU."):
        network = prediction.restore(run.record.architecture, run.weights(), devices.choose(choice))
        return prediction.predict(network, images)
