"""A run: one trained model, as a folder of JSON and safetensors files."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, fields, replace
from pathlib import Path

from safetensors import SafetensorError
from safetensors.numpy import load, save

from engine.analysis.answers import percent
from engine.analysis.predictions import Predictions
from engine.arrays import DIGITS, SIDE, Hashes, Weights
from engine.data.table import TableSummary
from engine.errors import DigitpadError, explained
from engine.files import ASSETS, written_whole
from engine.nets.layers import Architecture
from engine.nets.settings import Settings
from engine.progress import CurvePoint
from engine.runs.records import decode

FORMAT = 1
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
    refit_of: str | None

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
        with _reading(folder, "run.json") as data:
            stored = json.loads(data)
            if stored["format"] > FORMAT:
                raise DigitpadError(f"Run {folder.name} needs a newer version of Digitpad.")
            return cls(folder.absolute(), decode(Record, stored))

    @property
    def id(self) -> str:
        return self.folder.name

    @property
    def builtin(self) -> bool:
        return self.folder.parent == BUILTIN_RUNS

    def weights(self) -> Weights:
        with _reading(self.folder, "weights.safetensors") as data:
            return load(data)

    def history(self) -> list[CurvePoint]:
        with _reading(self.folder, "history.json") as data:
            history: list[CurvePoint] = decode(list[CurvePoint], json.loads(data))
            return history

    def validation(self) -> Predictions:
        with _reading(self.folder, "validation.safetensors") as data:
            stored = Predictions(**load(data))
            rows = len(stored.rows)
            shapes = (stored.images.shape, stored.labels.shape, stored.probabilities.shape)
            if shapes != ((rows, SIDE, SIDE), (rows,), (rows, DIGITS)):
                raise ValueError("its arrays do not match")
            return stored

    def training_hashes(self) -> Hashes:
        with _reading(self.folder, "trained-on.safetensors") as data:
            return load(data)["hashes"]

    def renamed(self, name: str) -> "Run":
        if not (name := " ".join(name.split())):
            raise DigitpadError("A run's name cannot be empty.")
        run = Run(self.folder, replace(self.record, name=name))
        _write(run.folder, {"run.json": _encoded(run.record)})
        return run


def write_run(folder: Path, record: Record, contents: Contents) -> None:
    validation = contents.validation
    arrays = {field.name: getattr(validation, field.name) for field in fields(validation)}
    files = {
        "weights.safetensors": save(contents.weights),
        "history.json": json.dumps([asdict(point) for point in contents.history]).encode(),
        "validation.safetensors": save(arrays),
        "trained-on.safetensors": save({"hashes": contents.training_hashes}),
        "run.json": _encoded(record),
    }
    _write(folder, files)


def _encoded(record: Record) -> bytes:
    return json.dumps({"format": FORMAT, **asdict(record)}, indent=1).encode()


def _write(folder: Path, files: dict[str, bytes]) -> None:
    for name, data in files.items():
        with written_whole(folder / name) as file:
            file.write(data)


@contextmanager
def _reading(folder: Path, name: str) -> Iterator[bytes]:
    try:
        with explained(f"read {name} of run {folder.name}"):
            yield (folder / name).read_bytes()
    except (ValueError, TypeError, KeyError, RecursionError, SafetensorError) as error:
        raise DigitpadError(f"Run {folder.name} has a damaged {name}: {error}.") from error
