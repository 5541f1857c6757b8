"""Inks a handwritten line."""

import cv2
import numpy as np
from numpy.random import Generator

from assets.training.reader.dice import chance
from assets.training.reader.handwriting import Line
from assets.training.reader.paper import clouds
from assets.training.reader.texts import label_of
from assets.training.reader.writing import UNIT, Darkness, Span, Writing
from digitpad_engine.ink.strokes import Points

# A pen's radius, in pixels.
THINNEST = 0.7
THICKEST = 3.8
# Shares of lines.
UNEVEN_PEN = 0.6
FAINT_POINTS = 0.35


def inked(random: Generator, line: Line) -> Writing:
    radius = float(np.clip(random.lognormal(0.36, 0.38), THINNEST, THICKEST))
    everything = np.vstack(line.characters + line.extras) * UNIT
    origin = everything.min(axis=0) - radius - 1
    width, height = (everything.max(axis=0) - origin + radius + 2).astype(int)
    characters = [points * UNIT - origin for points in line.characters]
    strokes = [points * UNIT - origin for points in line.extras]
    dots = []
    for character, points in zip(line.text, characters, strict=True):
        if character in ".:":
            dots.append(points)
        else:
            strokes.append(points)
    distance = _distance_to(np.vstack(strokes), height, width)
    if chance(random, UNEVEN_PEN):
        pressure = clouds(random, (height, width), random.uniform(7, 25)) - 0.5
        ink = (radius * (1 + random.uniform(0, 0.9) * pressure) + 0.5 - distance).clip(0, 1)
        ink *= 1 + random.uniform(0, 0.8) * (pressure - 0.5)
    else:
        ink = (radius + 0.5 - distance).clip(0, 1)
    if dots:
        reach = max(radius, 1.3) * random.uniform(1, 1.6) + 0.5
        strength = random.uniform(0.45, 0.8) if chance(random, FAINT_POINTS) else 1
        spots = (reach - _distance_to(np.vstack(dots), height, width)).clip(0, 1)
        ink = np.maximum(ink, spots * strength * ink.max())
    return Writing(ink, label_of(line.text), _spans(characters))


def _distance_to(points: Points, height: int, width: int) -> Darkness:
    page = np.ones((height, width), np.uint8)
    across, down = points.round().astype(int).T
    page[down, across] = 0
    return np.asarray(cv2.distanceTransform(page, cv2.DIST_L2, cv2.DIST_MASK_5))


def _spans(characters: list[Points]) -> tuple[Span, ...]:
    spans = []
    for place, points in enumerate(characters):
        if len(points):
            spans.append((points[:, 0].min(), points[:, 0].max()))
        else:  # a space
            spans.append((characters[place - 1][:, 0].max(), characters[place + 1][:, 0].min()))
    return tuple(spans)
