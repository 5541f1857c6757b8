"""A run: one trained model, as a folder of JSON and safetensors files."""

import stat
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec
import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open
from safetensors.numpy import load_file, save

from engine.analysis.predictions import Predictions
from engine.arrays import DIGITS, SIDE, Hashes, Weights
from engine.errors import DigitpadError, explained
from engine.files import ASSETS, moved, written_whole
from engine.progress import CurvePoint
from engine.runs.migrations import NewerFormatError
from engine.runs.record import Record, decode, encode

MAX_BYTES = {".json": 10**7, ".safetensors": 4 * 10**9}
VALIDATION = {
    "images": ("uint8", (SIDE, SIDE)),
    "labels": ("uint8", ()),
    "rows": ("int64", ()),
    "probabilities": ("float32", (DIGITS,)),
}
BUILTIN_RUNS = ASSETS / "runs"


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
            return cls(folder.absolute(), decode(path.read_bytes()))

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
            return msgspec.json.decode(path.read_bytes(), type=list[CurvePoint])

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
            if (seen.dtype.name, seen.shape) != (
                "uint64",
                (sum(table.rows for table in self.record.seen),),
            ):
                raise ValueError("it does not list every training row")
            return seen

    def has_seen(self, hashes: Hashes) -> NDArray[np.bool_]:
        return np.isin(hashes, self.training_hashes())

    def renamed(self, name: str) -> "Run":
        if not (name := " ".join(name.split())):
            raise DigitpadError("A run's name cannot be empty.")
        run = Run(self.folder, replace(self.record, name=name))
        with written_whole(run.folder / "run.json") as file:
            file.write(encode(run.record))
        return run


def write_run(folder: Path, record: Record, contents: Contents) -> Run:
    """Write a new run under a hidden name first, so that a half-written one is never listed."""
    arrays = {name: getattr(contents.validation, name) for name in VALIDATION}
    files = {
        "weights.safetensors": save(contents.weights),
        "history.json": msgspec.json.encode(contents.history),
        "validation.safetensors": save(arrays),
        "trained-on.safetensors": save({"hashes": contents.training_hashes}),
        "run.json": encode(record),
    }
    with (
        explained(f"save the run in {folder.parent}"),
        TemporaryDirectory(prefix=".", dir=folder.parent, ignore_cleanup_errors=True) as scratch,
    ):
        (whole := Path(scratch, "run")).mkdir()
        for name, data in files.items():
            with written_whole(whole / name) as file:
                file.write(data)
        return Run(moved(whole, folder).absolute(), record)


@contextmanager
def _reading(folder: Path, name: str) -> Iterator[Path]:
    try:
        with explained(f"read {name} of run {folder.name}"):
            status = (path := folder / name).stat()
            if not stat.S_ISREG(status.st_mode) or status.st_size > MAX_BYTES[path.suffix]:
                raise ValueError("it is too large, or not a file")
            yield path
    except NewerFormatError:
        raise DigitpadError(f"Run {folder.name} needs a newer version of Digitpad.") from None
    except (
        ValueError,
        TypeError,
        LookupError,
        AttributeError,
        RecursionError,
        SafetensorError,
    ) as error:
        raise DigitpadError(f"Run {folder.name} has a damaged {name}: {error}.") from error
