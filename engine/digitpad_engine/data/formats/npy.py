"""Reads NumPy's arrays. An .npz is a zip of these."""

from math import prod
from tokenize import TokenError
from typing import IO

import numpy as np
from numpy.lib import format as npy

from digitpad_engine.arrays import DIGITS, PIXELS, SIDE, Labels
from digitpad_engine.data.formats.columns import unnamed_columns
from digitpad_engine.data.formats.numbers import Collector, Numbers, as_labels, refusal
from digitpad_engine.data.table import RawTable, check_row_count, check_size
from digitpad_engine.errors import DigitpadError

MAGIC = npy.MAGIC_PREFIX
CHUNK_ROWS = 1_000


def holds_images(name: str, stream: IO[bytes]) -> bool:
    return prod(_shape(name, stream)[1:]) > DIGITS


def read_images(name: str, stream: IO[bytes]) -> RawTable:
    shape = _shape(name, stream)
    if tuple(side for side in shape[1:] if side != 1) not in (
        (SIDE, SIDE),
        (PIXELS,),
        (PIXELS + 1,),
    ):
        raise DigitpadError(
            f"{name} holds an array of shape {shape}. Digitpad needs (rows, 28, 28) or (rows, 784)."
        )
    numbers, collector = _array(name, stream).reshape(shape[0], prod(shape[1:])), Collector()
    order = list(range(PIXELS))
    if numbers.shape[1] > PIXELS and len(numbers):
        ends = numbers[:: len(numbers) // CHUNK_ROWS + 1].astype(str).tolist()
        order = unnamed_columns(name, ends, (), indexed=False).numeric
    for start in range(0, len(numbers), CHUNK_ROWS):
        chunk = numbers[start : start + CHUNK_ROWS].take(order, axis=1)
        collector.add(chunk, refusal(name, chunk, start))
    return RawTable(collector.images(), collector.labels())


def read_labels(name: str, stream: IO[bytes], rows: int) -> Labels:
    if _shape(name, stream) not in ((rows,), (rows, 1), (rows, DIGITS)):
        raise DigitpadError(f"{name} does not hold one label for each of the {rows:,} images.")
    numbers = _array(name, stream).reshape(rows, -1)
    if numbers.shape[1] == DIGITS:  # one-hot
        return np.asarray(numbers.argmax(axis=1), np.uint8)
    return as_labels(numbers[:, 0], refusal(name, numbers, 0))


def _shape(name: str, stream: IO[bytes]) -> tuple[int, ...]:
    """Read the header alone, so that the limits hold before any memory is taken."""
    stream.seek(0)
    try:
        newer = npy.read_magic(stream) > (1, 0)
        shape, _, kind = (npy.read_array_header_2_0 if newer else npy.read_array_header_1_0)(stream)
    except (ValueError, SyntaxError, TokenError, TypeError) as error:
        raise DigitpadError(f"{name} is damaged or cut off.") from error
    if kind.kind not in "biuf":
        raise DigitpadError(
            f"{name} holds text or pickled objects, which are not read. Save it with "
            ".astype('uint8')."
        )
    check_row_count(name, shape[0] if shape else 0)
    check_size(name, prod(shape) * kind.itemsize)
    return shape


def _array(name: str, stream: IO[bytes]) -> Numbers:
    stream.seek(0)
    try:
        array = np.load(stream, allow_pickle=False)
    except ValueError as error:
        raise DigitpadError(f"{name} is damaged or cut off.") from error
    stream.read(1)  # reaching the end makes a zip verify its checksum
    return np.asarray(array.view(np.uint8) if array.dtype == bool else array)
