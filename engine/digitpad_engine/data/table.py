"""A table of digits in memory."""

from __future__ import annotations

import hashlib
import re
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from msgspec import Meta
from numpy.typing import NDArray

from digitpad_engine.arrays import DIGITS, PIXELS, Count, Hashes, Images, Labels, Rows
from digitpad_engine.data.source import Source
from digitpad_engine.errors import DigitpadError

MAX_ROWS = 1_500_000
MAX_ID = 64  # characters
MAX_BYTES = 8 * 10**9  # unpacked
LOPSIDED = 3  # times as many of one digit as of another

type Ids = NDArray[np.str_]
type Fingerprint = Annotated[str, Meta(pattern=r"^[0-9a-f]{32}\Z")]  # it becomes a file's name


@dataclass(frozen=True)
class TableSummary:
    name: str
    rows: Count
    label_counts: tuple[Count, ...] | None
    fingerprint: Fingerprint
    turned: bool = False  # from lying on their side, as EMNIST stores them
    inverted: bool = False  # from dark ink on light paper
    ignored: tuple[str, ...] = ()  # the columns that were not read
    relabelled: Count = 0  # rows, if the table was saved with edits
    dropped: Count = 0

    @property
    def labelled(self) -> bool:
        return self.label_counts is not None

    @property
    def missing_digits(self) -> list[int]:
        return [digit for digit, count in enumerate(self.label_counts or ()) if not count]

    @property
    def lopsided(self) -> bool:
        counts = [count for count in self.label_counts or (1,) if count]
        return max(counts) > LOPSIDED * min(counts)

    @property
    def caveats(self) -> tuple[str, ...]:
        """What a score on these rows must admit."""
        said = []
        if self.relabelled:
            said.append(
                f"{self.name} is a table that was saved with {self.relabelled:,} of its rows "
                "relabelled. Any that were made to agree with a model raise the score."
            )
        if self.dropped:
            said.append(
                f"{self.name} lacks {self.dropped:,} of its rows, dropped when it was saved. "
                "Any that a model got wrong raise the score."
            )
        return tuple(said)

    def require_labels(self, purpose: str) -> None:
        if self.labelled:
            return
        advice = "Kaggle's test.csv is like that: the labels are in train.csv."
        if self.ignored:
            advice = (
                f"These were ignored: {', '.join(self.ignored)}. Rename the right one to label."
            )
        elif not re.search(r"\.(csv|tsv|txt|parquet)", self.name, re.IGNORECASE):
            advice = (
                "For an array of images, put the labels beside it, as y_train is beside x_train."
            )
        raise DigitpadError(
            f"{self.name} has no column named label, so it cannot be used for {purpose}. {advice}"
        )


@dataclass(frozen=True, eq=False)
class Copies:
    sketches: NDArray[np.int8]
    groups: Rows  # for each row, a number that it shares with its copies alone


@dataclass(frozen=True, eq=False)
class DigitTable:
    summary: TableSummary
    images: Images
    labels: Labels | None
    hashes: Hashes
    ids: Ids | None = None
    source: Source | None = None  # None for a table that was made in memory
    id_name: str = ""  # the heading of the ids
    copies: Copies | None = None  # once they have been looked for

    @classmethod
    def of(cls, name: str, images: Images, labels: Labels | None) -> DigitTable:
        hashes = hash_images(images)
        fingerprint = hashlib.sha256(hashes.tobytes())
        counts = None
        if labels is not None:
            fingerprint.update(labels.tobytes())
            counts = tuple(np.bincount(labels, minlength=DIGITS).tolist())
        summary = TableSummary(name, len(images), counts, fingerprint.hexdigest()[:32])
        return cls(summary, images, labels, hashes)

    def images_with(self, hashes: Hashes) -> Images:
        order = np.argsort(self.hashes)
        places = np.searchsorted(self.hashes, hashes, sorter=order).clip(max=len(order) - 1)
        return np.asarray(self.images[order[places]])

    def labels_for(self, purpose: str) -> Labels:
        self.summary.require_labels(purpose)
        assert self.labels is not None
        return self.labels


@dataclass(frozen=True, eq=False)
class RawTable:
    """A table as its file holds it, before it is turned upright."""

    images: Images
    labels: Labels | None = None
    ids: Ids | None = None
    id_name: str = ""
    ignored: tuple[str, ...] = ()


def check_row_count(name: str, rows: int) -> None:
    if rows > MAX_ROWS:
        raise DigitpadError(f"{name} has more than {MAX_ROWS:,} rows, which is the limit.")


def check_size(name: str, size: int) -> None:
    if size > MAX_BYTES:
        raise DigitpadError(
            f"{name} unpacks to more than {MAX_BYTES // 10**9} GB, which is the limit."
        )


def hash_images(images: Images) -> Hashes:
    # Runs store these to recognise their training images, so the function can never change.
    pixels = np.ascontiguousarray(images).ravel().data
    starts = range(0, len(pixels), PIXELS)
    digests = [hashlib.sha256(pixels[at : at + PIXELS]).digest()[:8] for at in starts]
    return np.frombuffer(b"".join(digests), "<u8")
