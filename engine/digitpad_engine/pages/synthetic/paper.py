"""Made-up paper: its rules, patterns and stains, as darkness from 0 to about 1."""

from itertools import pairwise

import cv2
import numpy as np
from numpy.random import Generator

from digitpad_engine.ink.strips import HEIGHT, Strip
from digitpad_engine.ink.strokes import Points


def clouds(random: Generator, width: int, size: float) -> Strip:
    """Return smooth noise from 0 to 1, in patches of about `size` pixels."""
    knots = random.random((int(HEIGHT / size) + 2, int(width / size) + 2), np.float32)
    return np.asarray(cv2.resize(knots, (width, HEIGHT)))


def rules(random: Generator, characters: list[Points], width: int, boxed: bool) -> Strip:
    """Return a cell's borders, a comb of boxes, or the lines of ruled or squared paper."""
    uniform = random.uniform
    y, x = np.indices((HEIGHT, width), np.float32) + 0.5
    points = np.vstack([*characters, [(width / 2, HEIGHT / 2)]])
    (left, top), (right, bottom) = points.min(axis=0), points.max(axis=0)
    across: list[float] = []
    down: list[float] = []
    strength, kind = uniform(0.15, 1.2), uniform()
    if boxed:
        gaps = [(a[:, 0].max(), b[:, 0].min()) for a, b in pairwise(characters)]
        across, kind = [top - uniform(0, 4), bottom + uniform(0, 4)], 0
        down = [left - uniform(1, 5), *(sum(gap) / 2 for gap in gaps), right + uniform(1, 5)]
        strength = uniform(0.4, 1.5)
    elif kind < 0.46:
        across = [
            uniform(-1, min(top + 1, 7)) if top > -2 else 0,
            HEIGHT - uniform(-1, max(0, min(HEIGHT - bottom + 3, 7))),
        ]
        room = max(0, width - right)
        down = [
            min(left - uniform(-0.5, 2), uniform(0, 8)),
            right + room * uniform(0, 1) ** 0.4 + 0.5,
        ]
        across, down = ([at for at in each if uniform() < 0.72] for each in (across, down))
    elif kind < 0.6:
        across = [bottom + uniform(-4, 3)]
    elif kind < 0.72:
        pitch, strength = 6 * 6 ** uniform(), uniform(0.1, 0.75)
        across = list(np.arange(uniform(0, pitch), HEIGHT, pitch))
        down = list(np.arange(uniform(0, pitch), width, pitch)) * (uniform() < 0.6)
    page = np.zeros((HEIGHT, width), np.float32)
    tilt, half = random.normal(0, 0.015), uniform(0.7, 1.4)
    closed = len(across) == 2 and kind < 0.46 and (boxed or uniform() < 0.6)
    faded = uniform(0, 1) if uniform() < 0.4 and not boxed else 1  # often only one way shows well
    for at in across:
        distance = np.abs(y - at - tilt * (x - width / 2))
        page = np.maximum(page, (half - distance).clip(0, 1) * uniform(0.4, 1) * faded)
    for at in down:
        distance = np.abs(x - at + (tilt + random.normal(0, 0.015)) * (y - HEIGHT / 2))
        line = (half * uniform(0.8, 1.3) - distance).clip(0, 1) * uniform(0.3, 1)
        page = np.maximum(page, line * ((y > across[0]) & (y < across[1])) if closed else line)
    wear = uniform(0, 1.2) * clouds(random, width, uniform(4, 14))
    return np.asarray(page * strength * (1 - wear).clip(0), np.float32)


def pattern(random: Generator, width: int) -> Strip:
    """Return a cheque's fine waves, with specks and stains."""
    uniform = random.uniform
    y, x = np.indices((HEIGHT, width), np.float32)
    page = uniform(0, 0.25) * clouds(random, width, uniform(3, 14)) ** 3
    for _ in range(random.choice([0, 1, 2], p=[0.6, 0.2, 0.2])):
        angle = random.normal(0, 0.25) if uniform() < 0.6 else uniform(0, np.pi)
        phase = x * np.sin(angle) + y * np.cos(angle) + uniform(0, 14) * clouds(random, width, 24)
        phase += uniform(0, 1.2) * np.sin(x / uniform(2, 8))
        page += uniform(0.04, 0.3) * (0.5 + 0.5 * np.sin(phase * uniform(1, 2.8))) ** 2
    if uniform() < 0.04:  # a printed screen of dots
        pitch = uniform(1.2, 2.4)
        page += uniform(0.1, 0.35) * (np.sin(x * pitch) * np.sin(y * pitch)).clip(0)
    for along in (x, y, y):  # a faint rule, out of focus or on the other side of the sheet
        if uniform() < 0.22:
            away = (along - uniform(0, along.max())) / uniform(0.8, 3)
            page += uniform(0.05, 0.3) * np.exp(-np.minimum(away**2, 20))
    for _ in range(random.poisson(0.5)):
        page[random.integers(HEIGHT), random.integers(width)] += uniform(0.1, 0.35)
    return np.asarray(page, np.float32)
