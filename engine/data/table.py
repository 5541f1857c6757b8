"""A table of digits in memory."""

import hashlib
from dataclasses import dataclass

import numpy as np

from engine.arrays import DIGITS, Hashes, Images, Labels
from engine.errors import DigitpadError

MAX_ROWS = 2_000_000


@dataclass(frozen=True)
class TableSummary:
    name: str
    rows: int
    label_counts: tuple[int, ...] | None
    fingerprint: str

    @property
    def labelled(self) -> bool:
        return self.label_counts is not None

    def require_labels(self, purpose: str) -> None:
        if not self.labelled:
            raise DigitpadError(
                f"{self.name} has no column named label, so it cannot be used for {purpose}. "
                "Kaggle's test.csv is like that: the labels are in train.csv."
            )


@dataclass(frozen=True)
class DigitTable:
    summary: TableSummary
    images: Images
    labels: Labels | None
    hashes: Hashes
    ids: list[str] | None = None

    @classmethod
    def of(
        cls, name: str, images: Images, labels: Labels | None, ids: list[str] | None = None
    ) -> "DigitTable":
        hashes = _hash_images(images)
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


def _hash_images(images: Images) -> Hashes:
    # Runs store these to recognise their training images, so the function can never change.
    digests = (hashlib.sha256(image.tobytes()).digest()[:8] for image in images)
    return np.frombuffer(b"".join(digests), "<u8")
