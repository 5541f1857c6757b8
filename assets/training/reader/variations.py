"""Varies real pictures, so that the reader never sees one the same way twice."""

import cv2
import numpy as np
from numpy.random import Generator

from assets.training.reader.camera import photographed
from assets.training.reader.corpus import Picture
from assets.training.reader.dice import chance
from assets.training.reader.layout import NARROWEST, Photo
from assets.training.reader.writing import UNIT, Grey, Writing, cropped
from digitpad_engine.ink.strips import HEIGHT, stretched

# Shares of lines.
THICKENED = 0.35
POOR_PHOTO = 0.1


def lone_digit(random: Generator, picture: Picture) -> Writing:
    """Return a real digit with its own stroke, turned and leant a little."""
    ink = picture.ink()
    height, width = ink.shape
    scale = UNIT / max(height, width)
    turn, lean = random.normal(0, (0.08, 0.12))
    matrix = scale * np.array([[random.lognormal(0, 0.12), lean - turn], [turn, 1]])
    shift = UNIT - matrix @ (width / 2, height / 2)
    page = cv2.warpAffine(ink, np.column_stack([matrix, shift]), (2 * UNIT, 2 * UNIT))
    ink = cropped(np.asarray(page))
    return Writing(ink, picture.text, ((0, ink.shape[1]),))


def line_of(picture: Picture, source: str) -> Grey:
    """Crop away the wide margins that the place names have."""
    if source != "dhsd-words":
        return picture.grey
    ink = picture.ink()
    return (255 * (1 - np.pad(ink, len(ink) // 5))).astype(np.uint8)


def rephotographed(random: Generator, line: Grey) -> Photo:
    """Crop, lean and photograph a real line anew."""
    darkness = stretched(line)
    height, width = darkness.shape
    top = random.uniform(-0.03, 0.17) * height
    bottom = random.uniform(0.9, 1.03) * height
    scale = 2 * HEIGHT / (bottom - top)
    lean = random.normal(0.05, 0.13)  # the old hands lean further than today's
    tilt = random.normal(0, 0.6) * height / max(width, 4 * height) / 5
    matrix = scale * np.array([[1, lean, -lean * height / 2], [tilt, 1, -top - tilt * width / 2]])
    size = (2 * max(NARROWEST, round(width * scale / 2)), 2 * HEIGHT)
    large = cv2.warpAffine(darkness, matrix, size, borderMode=cv2.BORDER_REPLICATE)
    if chance(random, THICKENED):  # a ballpoint has no hairlines
        large = cv2.dilate(large, np.ones((2, 2), np.uint8))
    halved = cv2.resize(large, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    small = np.asarray(halved, np.float32)
    grey = photographed(random, small, HEIGHT / 2, is_poor=chance(random, POOR_PHOTO))
    return Photo(grey, small.shape[1], ())
