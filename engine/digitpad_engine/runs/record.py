"""What a run says about itself, in run.json."""

import json
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec

from digitpad_engine.analysis.answers import percent
from digitpad_engine.analysis.expectation import Evidence
from digitpad_engine.arrays import Amount, Count, Share
from digitpad_engine.data.source import Source
from digitpad_engine.data.table import Fingerprint, TableSummary
from digitpad_engine.plans.layers import Architecture
from digitpad_engine.plans.plan import Plan
from digitpad_engine.plans.settings import Model
from digitpad_engine.plans.summary import steps_of
from digitpad_engine.runs.migrations import FORMAT, migrated

MAX_NETWORKS = 32

type Origin = Literal["trained", "refitted", "taught", "combined"]


@dataclass(frozen=True)
class SeenTable:
    """The next `rows` of a run's trained-on.safetensors came from this table."""

    name: str
    fingerprint: Fingerprint
    rows: Count


@dataclass(frozen=True)
class Lesson:
    """What a run was taught, and how it and its parent do on the samples that were held out."""

    name: str  # of the samples, or empty if there were none
    source: Source | None
    styles: bool
    rows: Count = 0
    held_out: Count = 0
    right_before: Count = 0
    right_after: Count = 0
    caveats: tuple[str, ...] = ()  # of its table


@dataclass(frozen=True)
class Record:
    name: str
    created: str  # ISO 8601, in UTC
    origin: Origin
    parents: tuple[str, ...]  # their ids
    model: Model
    networks: Annotated[
        tuple[Architecture, ...], msgspec.Meta(min_length=1, max_length=MAX_NETWORKS)
    ]
    plan: Plan | None  # None for a run that was not trained from a random start
    source: Source | None
    data: TableSummary
    seen: tuple[SeenTable, ...]  # by this run and by all its ancestors
    device: str
    device_kind: Literal["cpu", "cuda"]
    training_rows: Count
    train_seconds: float
    stopped: bool
    validation_accuracy: Share | None  # for a refitted run, its parent's
    validation_rows: Count  # likewise
    evidence: Evidence | None = None  # likewise
    snapshots: tuple[Amount, ...] = ()  # the epochs whose weights are kept
    lesson: Lesson | None = None
    test_score: tuple[Share, Count] | None = None  # a built-in run's, on MNIST's test rows
    knows_styles: bool = False  # from its own training or from its ancestors'

    @property
    def folds(self) -> int:
        return self.plan.settings.folds if self.plan else 1

    @property
    def caveats(self) -> tuple[str, ...]:
        """What its scores must admit."""
        validated = self.data.caveats if self.validation_accuracy is not None else ()
        return validated + (self.lesson.caveats if self.lesson and self.lesson.held_out else ())

    @property
    def is_from_few_rows(self) -> bool:
        """Whether `--rows` kept it from some of its table's training rows."""
        limit = self.plan.settings.rows if self.plan else 0
        return 0 < limit < self.data.rows - self.validation_rows

    @property
    def refit_of(self) -> str | None:
        return next(iter(self.parents), None) if self.origin == "refitted" else None

    @property
    def score(self) -> str:
        if self.test_score:
            return f"{percent(self.test_score[0])} of {self.test_score[1]:,} test rows"
        if self.validation_accuracy is None:
            return "no validation"
        score = f"{percent(self.validation_accuracy)} of {self.validation_rows:,} rows"
        return score + (" (parent run's)" if self.refit_of else ", out of fold" * (self.folds > 1))


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds")


def encode(record: Record) -> bytes:
    return as_json({"format": FORMAT, **msgspec.to_builtins(record, enc_hook=str)})


def decode(stored: bytes) -> Record:
    """Read any released format, or raise ValueError."""
    current = as_json(migrated(json.loads(stored)))
    record = msgspec.json.decode(current, type=Record, dec_hook=lambda _, text: Path(text))
    for architecture in (*record.networks, *([record.plan.architecture] if record.plan else [])):
        steps_of(architecture)
    if record.validation_accuracy is not None and not record.validation_rows:
        raise ValueError("its score is of no rows")
    return record


def as_json(fields: dict[str, Any]) -> bytes:
    # A file's name need not be valid Unicode, and msgspec's own encoder would refuse it.
    return json.dumps(fields, indent=1, ensure_ascii=False).encode(errors="replace")
