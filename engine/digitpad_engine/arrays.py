"""Names for the arrays and numbers that pass between the parts."""

from typing import Annotated

import numpy as np
from msgspec import Meta
from numpy.typing import NDArray

SIDE = 28
PIXELS = SIDE * SIDE
DIGITS = 10
NOT_A_DIGIT = 10  # the label of an eleventh output, which runs trained on styles have

type Images = NDArray[np.uint8]  # (..., 28, 28), from 0 (paper) to 255 (ink)
type Labels = NDArray[np.uint8]  # (rows,)
type Rows = NDArray[np.int64]  # positions in a table, from 0
type Pairs = NDArray[np.int64]  # (2, pairs): a row that was asked about, and a known row
type Hashes = NDArray[np.uint64]  # one for each image
type Probabilities = NDArray[np.float32]  # (..., 10)
type Weights = dict[str, NDArray[np.generic]]

# The bounds are checked when a stored file is decoded.
type Share = Annotated[float, Meta(ge=0, le=1)]
type Amount = Annotated[float, Meta(ge=0, le=1e12)]
type Count = Annotated[int, Meta(ge=0, le=10**12)]


def with_prefix(weights: Weights, prefix: str) -> Weights:
    return {prefix + name: array for name, array in weights.items()}


def runs_of(flags: NDArray[np.bool_]) -> NDArray[np.intp]:
    """Return the start and the end of each run of true values, a row for each."""
    return np.flatnonzero(np.diff(flags, prepend=False, append=False)).reshape(-1, 2)
