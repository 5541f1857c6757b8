"""The random choices that all generators make."""

from collections.abc import Mapping, Sequence

from numpy.random import Generator


def chance(random: Generator, probability: float) -> bool:
    return random.random() < probability


def one_of[Item](random: Generator, items: Sequence[Item]) -> Item:
    return items[int(random.random() * len(items))]


def weighted[Item](random: Generator, weights: Mapping[Item, float]) -> Item:
    left = random.random() * sum(weights.values())
    for item, weight in weights.items():
        left -= weight
        if left <= 0:
            return item
    return next(iter(weights))
