"""A strip: one line of writing at a fixed height, as the line reader takes it."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

HEIGHT = 32
FRAME = 4  # pixels along a strip for each answer of the reader; its width is a multiple of this
# After CTC's blank come the digits, the signs, "=" for any other mark, and "?" for a letter.
ALPHABET = "_0123456789.,-/=?"
FAINTEST = 14  # grey levels: less contrast than this is not stretched, or blank paper would speak

type Strip = NDArray[np.float32]  # (HEIGHT, width), 0 for paper and 1 for the darkest ink
type Frames = NDArray[np.float32]  # (frames, characters): probabilities
type Features = NDArray[np.floating]  # (frames, 120): what the text recogniser makes of a strip


def stretched(grey: NDArray[np.uint8]) -> Strip:
    """Turn dark writing on light paper into a strip of the same size."""
    darkest, paper = np.partition(grey.ravel(), (3, middle := grey.size * 3 // 5))[[3, middle]]
    contrast = max(float(paper) - float(darkest), FAINTEST)
    return np.asarray((np.float32(paper) - grey) / np.float32(contrast)).clip(-1, 1.2)


@dataclass(frozen=True, eq=False)
class StripReading:
    frames: Frames
    ink: Strip  # the chance that each pixel is writing, and not paper, a rule or a stain
    owners: Strip  # for each pixel, how far along the strip its character's centre is


@dataclass(frozen=True)
class Sample:
    """A strip to learn from."""

    strip: Strip
    text: str
    centres: list[float]  # of the characters, in pixels along the strip
    ink: Strip  # how much of each pixel the characters cover
    owners: Strip  # the centre of the character that each inked pixel belongs to


type LineReader = Callable[[list[Strip]], list[StripReading]]
