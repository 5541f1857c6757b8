"""A strip: one line of writing at a fixed height, as the line reader takes it."""

import numpy as np
from numpy.typing import NDArray

HEIGHT = 32
FRAME = 4  # pixels along a strip for each answer of the reader; its width is a multiple of this
# After CTC's blank come digits and signs. "=" is any other mark, "?" one letter, a space parts two
# numbers, "#" is a whole struck-out value, and "A" a lone capital A.
ALPHABET = "_0123456789.,-/=?:+<>%()½¼¾ #A"
FAINTEST = 14  # grey levels: less contrast than this is not stretched, or blank paper would speak

type Strip = NDArray[np.float32]  # (HEIGHT, width), 0 for paper and 1 for the darkest ink
type Frames = NDArray[np.float32]  # (frames, characters): probabilities


def stretched(grey: NDArray[np.uint8]) -> Strip:
    """Turn dark writing on light paper into a strip of the same size."""
    darkest, paper = np.partition(grey.ravel(), (3, middle := grey.size * 3 // 5))[[3, middle]]
    contrast = max(float(paper) - float(darkest), FAINTEST)
    return np.asarray((np.float32(paper) - grey) / np.float32(contrast)).clip(-1, 1.2)
