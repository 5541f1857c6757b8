"""Names for the arrays that pass between the parts."""

import numpy as np
from numpy.typing import NDArray

SIDE = 28
PIXELS = SIDE * SIDE
DIGITS = 10
NOT_A_DIGIT = 10  # the label of an eleventh output, which runs trained on styles have

Images = NDArray[np.uint8]  # (..., 28, 28), from 0 (paper) to 255 (ink)
Labels = NDArray[np.uint8]  # (rows,)
Rows = NDArray[np.int64]  # positions in a table, from 0
Hashes = NDArray[np.uint64]  # one for each image
Probabilities = NDArray[np.float32]  # (..., 10)
Weights = dict[str, NDArray[np.generic]]
