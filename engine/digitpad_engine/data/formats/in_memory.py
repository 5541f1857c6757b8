"""Turns a program's array into images. No image's greys depend on the others, or on the type."""

import numpy as np
from numpy.typing import ArrayLike

from digitpad_engine.arrays import PIXELS, SIDE, Images
from digitpad_engine.data.formats.numbers import OVERSHOOT, Numbers
from digitpad_engine.errors import DigitpadError

CHUNK_ROWS = 1_000
EXPECTED = "Expected numbers of shape (n, 28, 28) or (n, 784)"


def as_images(array: ArrayLike) -> Images:
    try:
        numbers = np.asarray(array)
    except ValueError as error:
        raise DigitpadError(f"{EXPECTED}, but the images or their rows differ in size.") from error
    except (TypeError, RuntimeError) as error:  # as from a tensor that is on a GPU
        raise DigitpadError(f"{EXPECTED}. {error}") from error
    if numbers.shape[1:] not in ((SIDE, SIDE), (PIXELS,)) or numbers.dtype.kind not in "buif":
        raise DigitpadError(f"{EXPECTED}, not {numbers.dtype} of shape {numbers.shape}.")
    rows = numbers.reshape(-1, PIXELS)
    greys = np.empty(rows.shape, np.uint8)
    for start in range(0, len(rows), CHUNK_ROWS):
        chunk = slice(start, start + CHUNK_ROWS)
        greys[chunk] = _greys(rows[chunk].astype(np.float32), start)
    return greys.reshape(-1, SIDE, SIDE)


def _greys(pixels: Numbers, first_row: int) -> Numbers:
    _refuse(~np.isfinite(pixels).all(axis=1), first_row, "holds a value that is not a number")
    peak = pixels.max(axis=1, keepdims=True)
    # Standardised images have paper below zero. It is the commonest value, and so the median.
    is_standardised = (pixels < 0).mean(axis=1) > 0.5
    paper = np.zeros_like(peak)
    paper[is_standardised] = np.median(pixels[is_standardised], axis=1, keepdims=True)
    ink = np.where(peak < 1 + OVERSHOOT, np.float32(1), np.float32(255))
    ink[is_standardised] = np.maximum(peak, paper + 1)[is_standardised]
    shares = (pixels - paper) / (ink - paper)
    # Only resampling, which leaves fractions, rings past paper and ink.
    is_whole = (pixels == pixels.round()).all(axis=1, keepdims=True)
    slack = np.where(is_whole, 0, OVERSHOOT)
    is_outside = ((shares < -slack) | (shares > 1 + slack)).any(axis=1)
    _refuse(is_outside, first_row, "has pixels that go neither from 0 to 255 nor from 0 to 1")
    return np.asarray(np.rint(shares * 255).clip(0, 255))


def _refuse(is_bad: Numbers, first_row: int, fault: str) -> None:
    if is_bad.any():
        raise DigitpadError(f"The image at index {first_row + is_bad.argmax():,} {fault}.")
