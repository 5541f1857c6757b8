"""Made-up paper: its rules, patterns and stains, as darkness from 0 to about 1."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from assets.training.reader.dice import chance
from assets.training.reader.writing import Darkness

# Shares of the papers of each kind.
LONE_BOX = 0.5
SQUARED = 0.6
DOTTED = 0.12
LEVEL_WAVES = 0.6
GHOST_RULE = 0.2

Shape = tuple[int, int]  # height and width


@dataclass(frozen=True)
class Extent:
    """Where the writing lies on a strip."""

    left: float
    top: float
    right: float
    bottom: float


def clouds(random: Generator, shape: Shape, size: float) -> Darkness:
    """Return smooth noise from 0 to 1, in patches of about `size` pixels."""
    height, width = shape
    knots = random.random((int(height / size) + 2, int(width / size) + 2), np.float32)
    return np.asarray(cv2.resize(knots, (width, height)))


def rules(random: Generator, shape: Shape, across: list[float], down: list[float]) -> Darkness:
    """Return straight lines, a little askew, at the given levels and places."""
    height, width = shape
    y, x = _grid(shape)
    page = np.zeros(shape, np.float32)
    tilt = random.normal(0, 0.015)
    half = random.uniform(0.7, 1.4)
    for level in across:
        distance = np.abs(y - level - tilt * (x - width / 2))
        page = np.maximum(page, (half - distance).clip(0, 1) * random.uniform(0.4, 1))
    for place in down:
        distance = np.abs(x - place + (tilt + random.normal(0, 0.015)) * (y - height / 2))
        page = np.maximum(page, (half - distance).clip(0, 1) * random.uniform(0.4, 1))
    return page


def borders(random: Generator, shape: Shape, extent: Extent, share: float) -> Darkness:
    """Return a cell's four rules, each of them with the given chance."""
    height, width = shape
    uniform = random.uniform
    top = uniform(-1, np.clip(extent.top + 1, 0, 6))
    bottom = height - uniform(-1, np.clip(height - extent.bottom + 3, 0, 6))
    left = min(extent.left - uniform(0, 2), uniform(0, 8))
    right = extent.right + max(0, width - extent.right) * random.random() ** 0.4 + 0.5
    across = [level for level in (top, bottom) if chance(random, share)]
    down = [place for place in (left, right) if chance(random, share)]
    page = rules(random, shape, across, down)
    if len(across) == 2 and chance(random, LONE_BOX):  # a box that stands alone
        page[: max(0, int(top) - 1)] = 0
        page[int(bottom) + 2 :] = 0
    return page


def squares(random: Generator, shape: Shape) -> Darkness:
    """Return the lines of ruled or squared paper."""
    height, width = shape
    pitch = random.uniform(9, 34)
    across = np.arange(random.uniform(0, pitch), height, pitch).tolist()
    down = np.arange(random.uniform(0, pitch), width, pitch).tolist()
    return rules(random, shape, across, down if chance(random, SQUARED) else [])


def worn(random: Generator, lines: Darkness) -> Darkness:
    """Leave what is left of rules when most of them has been erased."""
    patches = clouds(random, (len(lines), lines.shape[1]), random.uniform(3, 14))
    return np.asarray(lines * (5 * (patches - random.uniform(0.25, 0.7))).clip(0, 1))


def guilloche(random: Generator, shape: Shape) -> Darkness:
    """Return a cheque's fine waves, or its screen of dots."""
    uniform = random.uniform
    y, x = _grid(shape)
    if chance(random, DOTTED):
        pitch = uniform(1.2, 2.4)
        return np.asarray(uniform(0.1, 0.4) * (np.sin(x * pitch) * np.sin(y * pitch)).clip(0))
    page = np.zeros(shape, np.float32)
    for _ in range(random.integers(1, 3)):
        angle = random.normal(0, 0.25) if chance(random, LEVEL_WAVES) else uniform(0, np.pi)
        phase = x * float(np.sin(angle)) + y * float(np.cos(angle))
        phase += uniform(0, 16) * clouds(random, shape, 24)
        phase += uniform(0, 1.2) * np.sin(x / uniform(2, 8))
        lines = (0.5 + 0.5 * np.sin(phase * uniform(0.7, 2.4))) ** 3
        page = np.maximum(page, uniform(0.08, 0.42) * lines)
    return page


def stains(random: Generator, shape: Shape) -> Darkness:
    """Return mottling, specks, and rules that are out of focus or on the back of the sheet."""
    uniform = random.uniform
    height, width = shape
    y, x = _grid(shape)
    page = uniform(0, 0.25) * clouds(random, shape, uniform(3, 14)) ** 3
    for along in (x, y, y):
        if chance(random, GHOST_RULE):
            away = (along - uniform(0, along.max())) / uniform(0.8, 3)
            page += uniform(0.05, 0.25) * np.exp(-np.minimum(away**2, 20))
    for _ in range(random.poisson(0.5)):
        page[random.integers(height), random.integers(width)] += uniform(0.1, 0.35)
    return np.asarray(page, np.float32)


def _grid(shape: Shape) -> tuple[Darkness, Darkness]:
    height, width = shape
    y = np.arange(height, dtype=np.float32)[:, None] + 0.5
    x = np.arange(width, dtype=np.float32)[None] + 0.5
    return y, x
