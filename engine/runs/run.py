"""A run: one trained model, as a folder of JSON and safetensors files."""

import json
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open
from safetensors.numpy import load_file, save

from engine.analysis.answers import percent
from engine.analysis.predictions import Predictions
from engine.arrays import DIGITS, SIDE, Hashes, Weights
from engine.data.table import TableSummary
from engine.errors import DigitpadError, explained
from engine.files import ASSETS, written_whole
from engine.plans.layers import Architecture
from engine.plans.settings import Settings
from engine.plans.summary import steps_of
from engine.progress import CurvePoint
from engine.runs.records import decode

FORMAT = 1
MAX_BYTES = {".json": 10**7, ".safetensors": 4 * 10**9}
VALIDATION = {
    "images": ("uint8", (SIDE, SIDE)),
    "labels": ("uint8", ()),
    "rows": ("int64", ()),
    "probabilities": ("float32", (DIGITS,)),
}
BUILTIN_RUNS = ASSETS / "runs"


@dataclass(frozen=True)
class Record:
    name: str
    created: str  # ISO 8601, in UTC
    settings: Settings
    architecture: Architecture
    data: TableSummary
    device: str
    training_rows: int
    train_seconds: float
    stopped: bool
    validation_accuracy: float | None  # for a refitted run, its parent's
    validation_rows: int  # likewise
    refit_of: str | None
    arguments: tuple[str, ...]  # for `digitpad train` to make it again

    @property
    def score(self) -> str:
        if self.validation_accuracy is None:
            return "no validation"
        return percent(self.validation_accuracy) + (" (parent run's)" if self.refit_of else "")


@dataclass(frozen=True)
class Contents:
    weights: Weights
    history: list[CurvePoint]
    validation: Predictions
    training_hashes: Hashes


@dataclass(frozen=True)
class Run:
    folder: Path
    record: Record

    @classmethod
    def open(cls, folder: Path) -> "Run":
        with _reading(folder, "run.json") as path:
            stored = json.loads(path.read_bytes())
            if stored["format"] > FORMAT:
                raise DigitpadError(f"Run {folder.name} needs a newer version of Digitpad.")
            record: Record = decode(Record, stored)
            steps_of(record.architecture)
            if not record.data.fingerprint.isalnum():  # it becomes a file's name
                raise ValueError("its fingerprint is not one")
            if record.validation_accuracy is not None and not (
                0 <= record.validation_accuracy <= 1 <= record.validation_rows
            ):
                raise ValueError("its score is not one")
            return cls(folder.absolute(), record)

    @property
    def id(self) -> str:
        return self.folder.name

    @property
    def builtin(self) -> bool:
        return self.folder.parent == BUILTIN_RUNS

    def check_files(self) -> None:
        """Find a missing or cut-off file without reading it."""
        for name in ("weights", "validation", "trained-on"):
            with _reading(self.folder, f"{name}.safetensors") as path:
                safe_open(path, "numpy")

    def weights(self) -> Weights:
        with _reading(self.folder, "weights.safetensors") as path:
            return load_file(path)

    def history(self) -> list[CurvePoint]:
        with _reading(self.folder, "history.json") as path:
            history: list[CurvePoint] = decode(list[CurvePoint], json.loads(path.read_bytes()))
            if any(
                max(each.training_accuracy, each.validation_accuracy or 0) > 1 for each in history
            ):
                raise ValueError("an accuracy is above 100%")
            return history

    def validation(self) -> Predictions:
        with _reading(self.folder, "validation.safetensors") as path:
            arrays = load_file(path)
            for name, (kind, shape) in VALIDATION.items():
                if (arrays[name].dtype.name, arrays[name].shape) != (
                    kind,
                    (len(arrays["rows"]), *shape),
                ):
                    raise ValueError(f"its {name} do not fit")
            shares = arrays["probabilities"]
            if (arrays["labels"] >= DIGITS).any() or not ((shares >= 0) & (shares <= 1)).all():
                raise ValueError("it holds values out of range")
            return Predictions(self.record.data.name, **arrays)

    def training_hashes(self) -> Hashes:
        with _reading(self.folder, "trained-on.safetensors") as path:
            seen = load_file(path)["hashes"]
            if (seen.dtype.name, seen.shape) != ("uint64", (self.record.training_rows,)):
                raise ValueError("it does not list every training row")
            return seen

    def has_seen(self, hashes: Hashes) -> NDArray[np.bool_]:
        return np.isin(hashes, self.training_hashes())

    def renamed(self, name: str) -> "Run":
        if not (name := " ".join(name.split())):
            raise DigitpadError("A run's name cannot be empty.")
        run = Run(self.folder, replace(self.record, name=name))
        with written_whole(run.folder / "run.json") as file:
            file.write(_encoded(run.record))
        return run


def write_run(folder: Path, record: Record, contents: Contents) -> Run:
    """Write a new run under a hidden name first, so that a half-written one is never listed."""
    arrays = {name: getattr(contents.validation, name) for name in VALIDATION}
    files = {
        "weights.safetensors": save(contents.weights),
        "history.json": json.dumps([asdict(point) for point in contents.history]).encode(),
        "validation.safetensors": save(arrays),
        "trained-on.safetensors": save({"hashes": contents.training_hashes}),
        "run.json": _encoded(record),
    }
    with (
        explained(f"save the run in {folder.parent}"),
        TemporaryDirectory(prefix=".", dir=folder.parent) as scratch,
    ):
        (whole := Path(scratch, "run")).mkdir()
        for name, data in files.items():
            with written_whole(whole / name) as file:
                file.write(data)
        return Run(whole.rename(folder).absolute(), record)


def _encoded(record: Record) -> bytes:
    return json.dumps({"format": FORMAT, **asdict(record)}, indent=1).encode()


@contextmanager
def _reading(folder: Path, name: str) -> Iterator[Path]:
    try:
        with explained(f"read {name} of run {folder.name}"):
            status = (path := folder / name).stat()
            if not stat.S_ISREG(status.st_mode) or status.st_size > MAX_BYTES[path.suffix]:
                raise ValueError("it is too large, or not a file")
            yield path
    except (
        ValueError,
        TypeError,
        KeyError,
        AttributeError,
        RecursionError,
        SafetensorError,
    ) as error:
        raise DigitpadError(f"Run {folder.name} has a damaged {name}: {error}.") from error
