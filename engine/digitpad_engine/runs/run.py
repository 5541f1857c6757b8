"""A run: one trained model, as a folder of JSON and safetensors files."""

from __future__ import annotations

import stat
from collections import ChainMap
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open
from safetensors.numpy import load, load_file, save

from digitpad_engine.analysis.diagnosis import Diagnosis, diagnose
from digitpad_engine.analysis.predictions import Predictions
from digitpad_engine.arrays import DIGITS, SIDE, Hashes, Weights, with_prefix
from digitpad_engine.data.locating import files_behind
from digitpad_engine.data.sketches import LENGTH, Sketches
from digitpad_engine.data.table import DigitTable
from digitpad_engine.errors import DigitpadError, explained
from digitpad_engine.files import ASSETS, moved, written_whole
from digitpad_engine.progress import CurvePoint
from digitpad_engine.runs.migrations import NewerFormatError
from digitpad_engine.runs.record import Record, decode, encode

MAX_BYTES = {".json": 10**7, ".safetensors": 4 * 10**9}
VALIDATION = {
    "images": ("uint8", (SIDE, SIDE)),
    "labels": ("uint8", ()),
    "rows": ("int64", ()),
    "probabilities": ("float32", (DIGITS,)),
}
LIVE_WEIGHTS = "live.safetensors"
BUILTIN_RUNS = ASSETS / "runs"


@dataclass(frozen=True)
class Contents:
    weights: Weights
    history: list[CurvePoint]
    validation: Predictions
    training_hashes: Hashes
    training_sketches: Sketches
    snapshots: Sequence[Weights] = ()


@dataclass(frozen=True)
class Run:
    folder: Path
    record: Record
    # The place of one of its snapshots. Below 0, it counts the moments of a training under way.
    stage: int | None = None

    @classmethod
    def open(cls, folder: Path) -> Run:
        with reading(folder, "run.json") as path:
            return cls(folder.absolute(), decode(path.read_bytes()))

    @property
    def id(self) -> str:
        return self.folder.name

    @property
    def builtin(self) -> bool:
        return self.folder.parent == BUILTIN_RUNS

    def inputs(self) -> list[Path]:
        """Return its own folder, and the files that it learnt from."""
        record = self.record
        sources = (record.source, record.lesson.source if record.lesson else None)
        tables = [path for source in sources if source for path in files_behind(source.path)]
        return [self.folder, *tables]

    def check_files(self) -> None:
        """Find a missing or cut-off file without reading it."""
        for name in ("weights", "validation", "trained-on"):
            with reading(self.folder, f"{name}.safetensors") as path:
                safe_open(path, "numpy")

    @property
    def is_live(self) -> bool:
        return self.stage is not None and self.stage < 0

    def at(self, stage: int | None) -> Run:
        """Return the run as it was at a snapshot. Of several folds, that is the first."""
        if stage is None:
            return self
        return Run(self.folder, replace(self.record, networks=self.record.networks[:1]), stage)

    def weights(self) -> Weights:
        if self.is_live:
            with reading(self.folder, LIVE_WEIGHTS) as path:
                return load(path.read_bytes())  # Windows could not replace a mapped file
        if self.stage is not None:
            with reading(self.folder, "snapshots.safetensors") as path:
                file: Any = safe_open(path, "numpy")
                names = (name for name in list(file.keys()) if name.startswith(f"{self.stage}/"))
                return {name.partition("/")[2]: file.get_tensor(name) for name in names}
        with reading(self.folder, "weights.safetensors") as path:
            return load_file(path)

    def history(self) -> list[CurvePoint]:
        with reading(self.folder, "history.json") as path:
            return msgspec.json.decode(path.read_bytes(), type=list[CurvePoint])

    def validation(self) -> Predictions:
        with reading(self.folder, "validation.safetensors") as path:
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

    def validation_table(self) -> DigitTable:
        validation, data = self.validation(), self.record.data
        table = DigitTable.of(data.name, validation.images, validation.labels)
        summary = replace(table.summary, relabelled=data.relabelled, dropped=data.dropped)
        return replace(table, summary=summary)

    def training_hashes(self) -> Hashes:
        with reading(self.folder, "trained-on.safetensors") as path:
            seen = load_file(path)["hashes"]
            if (seen.dtype.name, seen.shape) != (
                "uint64",
                (sum(table.rows for table in self.record.seen),),
            ):
                raise ValueError("it does not list every training row")
            return seen

    def training_sketches(self) -> Sketches:
        """Return one for each hash. The built-in runs leave theirs out, and give zeros."""
        with reading(self.folder, "trained-on.safetensors") as path:
            shape = (sum(table.rows for table in self.record.seen), LENGTH)
            sketches = load_file(path).get("sketches")
            if sketches is None:
                return np.zeros((len(self.training_hashes()), LENGTH), np.int8)
            if (sketches.dtype.name, sketches.shape) != ("int8", shape):
                raise ValueError("its sketches do not fit")
            return sketches

    def has_sketches(self) -> bool:
        with reading(self.folder, "trained-on.safetensors") as path:
            file: Any = safe_open(path, "numpy")
            return "sketches" in list(file.keys())

    def contents(self) -> Contents:
        seen = (self.training_hashes(), self.training_sketches())
        snapshots = [self.at(stage).weights() for stage in range(len(self.record.snapshots))]
        return Contents(self.weights(), self.history(), self.validation(), *seen, snapshots)

    def diagnosis(self) -> Diagnosis | None:
        record, history = self.record, self.history()
        if not record.plan or not history or not record.data.labelled:
            return None
        rows = 0 if record.refit_of else record.validation_rows
        return diagnose(record.plan, record.data, history, rows, record.device_kind == "cuda")

    def has_seen(self, hashes: Hashes) -> NDArray[np.bool_]:
        return np.isin(hashes, self.training_hashes())

    def renamed(self, name: str) -> Run:
        if not (name := " ".join(name.split())):
            raise DigitpadError("A run's name cannot be empty.")
        run = Run(self.folder, replace(self.record, name=name))
        with written_whole(run.folder / "run.json") as file:
            file.write(encode(run.record))
        return run


def write_run(folder: Path, record: Record, contents: Contents) -> Run:
    """Write a new run under a hidden name first, so that a half-written one is never listed."""
    arrays = {name: getattr(contents.validation, name) for name in VALIDATION}
    seen: Weights = {"hashes": contents.training_hashes, "sketches": contents.training_sketches}
    files = {
        "weights.safetensors": save(contents.weights),
        "history.json": msgspec.json.encode(contents.history),
        "validation.safetensors": save(arrays),
        "trained-on.safetensors": save(seen),
        "run.json": encode(record),
    }
    if contents.snapshots:
        stages = (with_prefix(each, f"{n}/") for n, each in enumerate(contents.snapshots))
        files["snapshots.safetensors"] = save(dict(ChainMap(*stages)))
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
def reading(folder: Path, name: str) -> Iterator[Path]:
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
