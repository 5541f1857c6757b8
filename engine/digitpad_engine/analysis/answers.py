"""From probabilities to an answer in words."""

from __future__ import annotations

from dataclasses import dataclass
from math import floor

from digitpad_engine.arrays import Probabilities


@dataclass(frozen=True)
class Answer:
    digit: int
    confidence: float

    @classmethod
    def of(cls, probabilities: Probabilities) -> Answer:
        return cls(int(probabilities.argmax()), float(probabilities.max()))


def percent(share: float, decimals: int = 2) -> str:
    """Format a share, never rounding one that falls short up to 100%."""
    scale = 10**decimals
    rounded = floor(share * 100 * scale + 0.5)
    return f"{min(rounded, 100 * scale - (share < 1)) / scale:.{decimals}f}%"
