"""Holds rows out for validation."""

import numpy as np

from engine.arrays import Hashes, Labels, Rows


def split_rows(labels: Labels, hashes: Hashes, share: float, seed: int) -> tuple[Rows, Rows]:
    """Return training and validation rows: seeded, stratified, and with no image on both sides."""
    rows = np.arange(len(labels))
    if not share:
        return rows, rows[:0]
    _, first, image_of_row = np.unique(hashes, return_index=True, return_inverse=True)
    # Each image gets its place, from 0 to 1, in a shuffle of its own digit. Taking the lowest
    # places then takes the same share of every digit, and exactly the number asked for.
    random = np.random.default_rng(seed)
    place = np.empty(len(first))
    for digit in np.unique(labels[first]):
        members = labels[first] == digit
        count = members.sum()
        place[members] = (random.permutation(count) + 0.5) / count
    held_out = np.zeros(len(first), bool)
    count = min(max(1, round(share * len(first))), len(first) - 1)
    held_out[np.argsort(place, kind="stable")[:count]] = True
    return rows[~held_out[image_of_row]], rows[held_out[image_of_row]]
