"""Places answers on a disc, where each digit pulls from the rim as hard as it is believed.

Nothing is fitted, so every run and every snapshot of one is laid out alike.
"""

import numpy as np
from numpy.typing import NDArray

from digitpad_engine.arrays import DIGITS, Probabilities

AROUND = (0, 6, 5, 3, 8, 2, 1, 7, 9, 4)  # digits that are often confused are neighbours
SOFTENING = 0.3  # a power of the probabilities, or every sure answer would be one point

ANCHORS = -1j * np.exp(2j * np.pi * np.argsort(AROUND) / DIGITS)


def places_of(probabilities: Probabilities) -> NDArray[np.complex128]:
    pulls = probabilities**SOFTENING
    return np.asarray(pulls @ ANCHORS / pulls.sum(axis=-1))
