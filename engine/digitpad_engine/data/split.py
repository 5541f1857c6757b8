"""Holds rows out for validation. An image and its copies always fall on one side."""

import numpy as np
from numpy.typing import NDArray

from digitpad_engine.arrays import Labels, Rows
from digitpad_engine.errors import DigitpadError

CROWDED = 0.2  # a group with more than this share of its digit's rows is never held out


def split_rows(labels: Labels, groups: Rows, share: float, seed: int) -> tuple[Rows, Rows]:
    """Return training and validation rows, seeded and stratified."""
    rows = np.arange(len(labels))
    if not share:
        return rows, rows[:0]
    places, group_of_row = _places(labels, groups, seed)
    held_out = np.zeros(len(places), bool)
    count = min(max(1, round(share * len(places))), len(places) - 1)
    held_out[np.argsort(places, kind="stable")[:count]] = True
    return rows[~held_out[group_of_row]], rows[held_out[group_of_row]]


def fold_rows(labels: Labels, groups: Rows, folds: int, seed: int) -> list[tuple[Rows, Rows]]:
    """Return training and validation rows for each fold, so that each row is held out once."""
    _, first, group_of_row = np.unique(groups, return_index=True, return_inverse=True)
    if len(first) < 2 * folds:
        raise DigitpadError(f"{len(first):,} different images are too few for {folds} folds.")
    dealt = np.lexsort((_places(labels, groups, seed)[0], labels[first]))
    fold_of_row = (np.argsort(dealt) % folds)[group_of_row]
    return [
        (np.flatnonzero(fold_of_row != fold), np.flatnonzero(fold_of_row == fold))
        for fold in range(folds)
    ]


def _places(labels: Labels, groups: Rows, seed: int) -> tuple[NDArray[np.float64], Rows]:
    """Give each group its place, from 0 to 1, in a shuffle of its own digit.

    Taking the lowest places then takes the same share of every digit.
    """
    _, first, group_of_row, sizes = np.unique(groups, True, True, True)
    random = np.random.default_rng(seed)
    places = np.empty(len(first))
    for digit in np.unique(labels[first]):
        members = labels[first] == digit
        own = sizes[members]
        is_crowded = (own > CROWDED * own.sum()) & (own > 5 * np.median(own))
        places[members] = (random.permutation(len(own)) + 0.5) / len(own) + is_crowded
    return places, group_of_row
