"""From probabilities to an answer in words."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import floor

import numpy as np

from engine.arrays import Probabilities


@dataclass(frozen=True)
class Answer:
    digit: int
    confidence: float

    @classmethod
    def of(cls, probabilities: Probabilities) -> "Answer":
        return cls(int(probabilities.argmax()), float(probabilities.max()))


def disagree(opinions: Sequence[Probabilities]) -> bool:
    return len({int(np.argmax(opinion)) for opinion in opinions}) > 1


def percent(share: float, decimals: int = 2) -> str:
    """Format a share, never rounding one that falls short up to 100%."""
    scale = 10**decimals
    rounded = floor(share * 100 * scale + 0.5)
    return f"{min(rounded, 100 * scale - (share < 1)) / scale:.{decimals}f}%"
