"""Reads IDX, the format that MNIST is published in."""

import struct
from typing import IO

import numpy as np

from digitpad_engine.arrays import DIGITS, PIXELS, SIDE, Images, Labels
from digitpad_engine.data.table import check_row_count
from digitpad_engine.errors import DigitpadError

IMAGES_MAGIC = b"\0\0\x08\x03"
LABELS_MAGIC = b"\0\0\x08\x01"
WIDE_LABELS_MAGIC = b"\0\0\x0c\x02"  # QMNIST's: each row of integers starts with the label
MAX_LABEL_COLUMNS = 64


def read_images(name: str, stream: IO[bytes]) -> Images:
    _, rows, height, width = struct.unpack(">4I", _take(name, stream, 16))
    if (height, width) != (SIDE, SIDE):
        raise DigitpadError(f"{name} holds {width}×{height} images, and Digitpad needs 28×28.")
    check_row_count(name, rows)
    pixels = _take(name, stream, rows * PIXELS)
    if stream.read(1):  # reaching the end also makes gzip verify its checksum
        raise DigitpadError(f"{name} is damaged: it goes on after its {rows:,} images.")
    return np.frombuffer(pixels, np.uint8).reshape(rows, SIDE, SIDE)


def read_labels(name: str, stream: IO[bytes], rows: int) -> Labels:
    magic, count = struct.unpack(">4sI", _take(name, stream, 8))
    if magic not in (LABELS_MAGIC, WIDE_LABELS_MAGIC) or count != rows:
        raise DigitpadError(f"{name} does not hold one label for each of the {rows:,} images.")
    if magic == LABELS_MAGIC:
        labels = np.frombuffer(_take(name, stream, rows), np.uint8)
    else:
        columns = min(max(1, int.from_bytes(_take(name, stream, 4))), MAX_LABEL_COLUMNS)
        labels = np.frombuffer(_take(name, stream, 4 * rows * columns), ">u4")[::columns]
    if stream.read(1):
        raise DigitpadError(f"{name} is damaged: it goes on after its {rows:,} labels.")
    if (labels >= DIGITS).any():
        raise DigitpadError(f"{name} holds the label {labels.max()}; labels go from 0 to 9.")
    return labels.astype(np.uint8)


def _take(name: str, stream: IO[bytes], size: int) -> bytes:
    data = stream.read(size)
    if len(data) < size:
        raise DigitpadError(f"{name} is cut off. Download it again.")
    return data
