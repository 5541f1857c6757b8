"""Pen strokes that are no characters: rings, underlines, links and strikings out."""

import numpy as np
from numpy.random import Generator

from assets.training.reader.dice import chance, weighted
from assets.training.reader.writing import UNIT
from digitpad_engine.ink.strokes import Points, smooth_path

# Shares of the strokes of each kind.
DOUBLE_UNDERLINE = 0.2
DOUBLE_SLASH = 0.4
UPRIGHT_SCRIBBLE = 0.5

LONE_DIGIT = 1.4  # heights: a striking that is narrower crosses only one digit
SPACING = 0.7 / UNIT  # between points, so that the thinnest pen leaves no gaps


def stroke(*points: tuple[float, float]) -> Points:
    return smooth_path(np.array(points, np.float64), SPACING)


def bowed(random: Generator, start: tuple[float, float], end: tuple[float, float]) -> Points:
    """Return a line that a hand meant to be straight."""
    x, y = np.add(start, end) / 2 + random.normal(0, 0.035, 2)
    return stroke(start, (x, y), end)


def ring(random: Generator, around: Points) -> Points:
    low, high = around.min(axis=0), around.max(axis=0)
    radii = (high - low) / 2 * random.uniform(1.1, 1.35) + random.uniform(0.12, 0.4, 2)
    radii[0] = max(radii[0], radii[1] * random.uniform(0.75, 1.1))
    along = np.linspace(0, random.uniform(0.9, 1.2), 16)
    angles = 2 * np.pi * (along + random.random())
    reach = 1 + random.normal(0, 0.1) * (along - 0.5) + random.normal(0, 0.02, len(along))
    points = np.stack([np.cos(angles), np.sin(angles)], axis=1) * reach[:, None] * radii
    points[:, 0] -= random.normal(0.1, 0.12) * points[:, 1]
    return smooth_path(points + (low + high) / 2 + random.normal(0, 0.07, 2), SPACING)


def underline(random: Generator, under: Points) -> Points:
    left = under[:, 0].min() - random.uniform(-0.1, 0.6)
    right = under[:, 0].max() + random.uniform(0, 0.6)
    level = random.uniform(1.02, 1.35)
    rise = random.normal(0.04, 0.08)
    line = bowed(random, (left, level + rise), (right, level - rise))
    if chance(random, DOUBLE_UNDERLINE):
        return np.vstack([line, line + np.array([random.normal(0, 0.1), 0.17])])
    return line


def link(random: Generator, first: Points, second: Points, digit: str) -> Points:
    """Carry the pen from where a digit ends to the top of the next."""
    downwards = {"0": -1.0, "5": -2.0, "8": -1.0, "2": 1.0, "1": 2.0}.get(digit, 0.0)
    start = first[(first @ (1, downwards)).argmax()]
    end = second[(second @ (random.uniform(-0.2, 0.8), 1)).argmin()]
    along = np.linspace(0, 1, 60)[:, None]
    sag = np.array([0, random.normal(0.1, 0.2)])
    return np.asarray(start + (end - start) * along + sag * along * (1 - along))


def striking(random: Generator, over: Points) -> Points:
    uniform = random.uniform
    left = over[:, 0].min() - uniform(0.1, 0.35)
    right = over[:, 0].max() + uniform(0.1, 0.35)

    def across(start: float, end: float) -> Points:
        jitter = random.normal(0, 0.07, 4)
        first = (left + jitter[0], start + jitter[1])
        return bowed(random, first, (right + jitter[2], end + jitter[3]))

    match weighted(random, {"line": 3, "lines": 3, "slash": 2, "cross": 1.5, "scribble": 4}):
        case "line":
            return across(uniform(0.42, 0.68), uniform(0.32, 0.58))
        case "lines":
            rise = random.normal(0.08, 0.12)
            levels = np.linspace(uniform(0.2, 0.4), uniform(0.6, 0.8), random.integers(2, 5))
            return np.vstack([across(level + rise, level - rise) for level in levels])
        case "slash":
            line = across(uniform(0.8, 1.2), uniform(-0.2, 0.2))
            # One slash through a lone digit is also how a 0 is written.
            if right - left < LONE_DIGIT or chance(random, DOUBLE_SLASH):
                return np.vstack([line, across(uniform(1.1, 1.3), uniform(0.2, 0.4))])
            return line
        case "cross":
            return np.vstack([across(1.05, -0.05), across(-0.05, 1.05)])
        case _:
            return _scribble(random, left, right)


def _scribble(random: Generator, left: float, right: float) -> Points:
    width = right - left
    if chance(random, UPRIGHT_SCRIBBLE):  # up and down
        turns = int(width * random.uniform(4, 11)) + 3
        sides = np.arange(turns) % 2
        x = np.linspace(left, right, turns) - sides * random.uniform(-0.1, 0.5)
        y = 0.5 + (sides - 0.5) * random.uniform(0.6, 1.1)
    else:  # to and fro
        turns = int(random.integers(4, 13))
        sides = np.arange(turns) % 2
        x = left + sides * width
        y = np.linspace(0.15, 0.9, turns) - sides * random.uniform(0, 0.3)
    return smooth_path(np.stack([x, y], axis=1) + random.normal(0, 0.07, (turns, 2)), SPACING)
