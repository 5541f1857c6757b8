"""A run of several networks keeps them all in one file of weights."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from digitpad_engine.arrays import Weights, with_prefix
from digitpad_engine.plans.layers import Architecture

SHARE = "share"


@dataclass(frozen=True, eq=False)
class Part:
    architecture: Architecture
    weights: Weights
    share: float = 1.0  # of the run's answer


def joined(parts: Sequence[Part]) -> Weights:
    if len(parts) == 1:
        return parts[0].weights
    weights: Weights = {}
    for place, part in enumerate(parts):
        share = np.array(part.share / sum(each.share for each in parts), np.float32)
        weights |= with_prefix(part.weights | {SHARE: share}, _prefix(place))
    return weights


def parted(architectures: Sequence[Architecture], weights: Weights) -> list[Part]:
    parts = []
    for place, architecture in enumerate(architectures):
        named = ((*name.rpartition("/"), array) for name, array in weights.items())
        own = {
            name: array for owner, slash, name, array in named if owner + slash == _prefix(place)
        }
        share = float(np.asarray(own.pop(SHARE, 1), float).sum())
        parts.append(Part(architecture, own, share))
    return parts


def _prefix(place: int) -> str:
    return f"{place}/" if place else ""
