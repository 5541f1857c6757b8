"""A table of digits in memory."""

import hashlib
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from msgspec import Meta
from numpy.typing import NDArray

from engine.arrays import DIGITS, PIXELS, Count, Hashes, Images, Labels
from engine.data.source import Source
from engine.errors import DigitpadError

MAX_ROWS = 1_500_000
MAX_ID = 64  # characters
MAX_BYTES = 8 * 10**9  # unpacked

Ids = NDArray[np.str_]
Fingerprint = Annotated[str, Meta(pattern=r"^[0-9a-f]{32}\Z")]  # it becomes a file's name


@dataclass(frozen=True)
class TableSummary:
    name: str
    rows: Count
    label_counts: tuple[Count, ...] | None
    fingerprint: Fingerprint

    @property
    def labelled(self) -> bool:
        return self.label_counts is not None

    def require_labels(self, purpose: str) -> None:
        if not self.labelled:
            raise DigitpadError(
                f"{self.name} has no column named label, so it cannot be used for {purpose}. "
                "Kaggle's test.csv is like that: the labels are in train.csv."
            )


@dataclass(frozen=True, eq=False)
class DigitTable:
    summary: TableSummary
    images: Images
    labels: Labels | None
    hashes: Hashes
    ids: Ids | None = None
    source: Source | None = None  # None for a table that was made in memory

    @classmethod
    def of(
        cls, name: str, images: Images, labels: Labels | None, ids: Ids | None = None
    ) -> "DigitTable":
        hashes = hash_images(images)
        fingerprint = hashlib.sha256(hashes.tobytes())
        counts = None
        if labels is not None:
            fingerprint.update(labels.tobytes())
            counts = tuple(np.bincount(labels, minlength=DIGITS).tolist())
        summary = TableSummary(name, len(images), counts, fingerprint.hexdigest()[:32])
        return cls(summary, images, labels, hashes, ids)

    def labels_for(self, purpose: str) -> Labels:
        self.summary.require_labels(purpose)
        assert self.labels is not None
        return self.labels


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
