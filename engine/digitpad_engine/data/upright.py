"""Brings a table's images to MNIST's way round: light ink on dark paper, standing upright."""

import gzip
from functools import cache

import numpy as np

from digitpad_engine.arrays import SIDE, Images
from digitpad_engine.data.sketches import Vectors, sketches_of, transposed, unit_vectors
from digitpad_engine.errors import DigitpadError
from digitpad_engine.files import ASSETS

SAMPLE = 300
EXAMPLES = 2_000  # of MNIST's, to compare with
# The usual distance to the nearest of those: about 0.09 for our digits, and 0.2 for Kannada's.
FAMILIAR = 0.16


def is_inverted(name: str, images: Images) -> bool:
    # Paper is told by the corners, a little way in, as a scan may have a dark border.
    near = [1, 2, 3, 24, 25, 26]
    corners = images[:, np.c_[near], near].reshape(len(images), -1)
    paper, middle = corners.mean(axis=1), images[:, 13:15].mean(axis=(1, 2))
    rows = (corners.min(axis=1) > np.maximum(40, 0.6 * paper)) & (paper > middle)
    if rows.mean() > 0.01 and (paper < 40).mean() > 0.01:
        raise DigitpadError(
            f"{name} mixes light ink on dark paper, first in row "
            f"{(paper < 40).argmax() + 1:,}, with "
            f"dark ink on light paper, first in row {rows.argmax() + 1:,}. Make them all one kind."
        )
    return bool(rows.mean() > 0.01)


def inverted(images: Images) -> Images:
    """Make the paper 0, whatever its grey."""
    paper = int(np.median(images[:: len(images) // SAMPLE + 1]))
    shades = np.rint((paper - np.arange(256)).clip(0) * 255 / max(paper, 1))
    return np.asarray(shades.astype(np.uint8)[images])


def is_transposed(images: Images) -> bool:
    sample = images[:: len(images) // SAMPLE + 1]
    squares = (np.arange(SIDE) - (SIDE - 1) / 2) ** 2
    if sample.sum(axis=(0, 2)) @ squares >= sample.sum(axis=(0, 1)) @ squares:
        return False  # taller than wide, as digits are
    vectors = unit_vectors(sketches_of(sample[sample.any(axis=(1, 2))]))
    as_is, turned = (
        1 - (each @ _examples().T).max(axis=1) for each in (vectors, transposed(vectors))
    )
    return bool(
        (turned < as_is).mean() > 0.7 and np.median(turned) < min(FAMILIAR, 0.7 * np.median(as_is))
    )


@cache
def _examples() -> Vectors:
    with gzip.open(ASSETS / "mnist" / "train-images-idx3-ubyte.gz") as file:
        pixels = np.frombuffer(file.read(16 + EXAMPLES * SIDE * SIDE), np.uint8, offset=16)
    return unit_vectors(sketches_of(pixels.reshape(-1, SIDE, SIDE)))
