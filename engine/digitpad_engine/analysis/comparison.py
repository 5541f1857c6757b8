"""Two models on the same images."""

from __future__ import annotations

from dataclasses import dataclass
from math import exp, lgamma, log

import numpy as np

from digitpad_engine.analysis.predictions import Predictions
from digitpad_engine.arrays import Rows

SIGNIFICANT = 0.05


@dataclass(frozen=True, eq=False)
class Comparison:
    sides: tuple[Predictions, Predictions]
    wrong_alone: tuple[Rows, Rows]  # for each side, the places that only it got wrong
    p_value: float
    notes: tuple[str, ...]  # on what may raise the scores

    @classmethod
    def of(cls, first: Predictions, second: Predictions, notes: tuple[str, ...] = ()) -> Comparison:
        wrong = first.mistakes(), second.mistakes()
        alone = wrong[0][~np.isin(*wrong)], wrong[1][~np.isin(wrong[1], wrong[0])]
        # McNemar's exact test: were the models equal, each such image would be a coin's toss.
        fewer, more = sorted(map(len, alone))
        p_value = min(1.0, 2 * _at_most(fewer, fewer + more)) if more else 1.0
        return cls((first, second), alone, p_value, notes)

    @property
    def better(self) -> int | None:
        """The side that is better by more than chance, if either is."""
        if self.p_value >= SIGNIFICANT:
            return None
        return int(len(self.wrong_alone[1]) < len(self.wrong_alone[0]))


def _at_most(heads: int, tosses: int) -> float:
    # SciPy has this, but the window imports comparisons, and SciPy would slow its start.
    ways = (lgamma(tosses + 1) - lgamma(n + 1) - lgamma(tosses - n + 1) for n in range(heads + 1))
    return sum(exp(each - tosses * log(2)) for each in ways)
