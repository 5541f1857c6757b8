"""Shares a strip's ink out among the characters of a text."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from digitpad_engine.arrays import SIDE, Images
from digitpad_engine.ink.decoding import COMMA, POINT, aligned, with_one_separator
from digitpad_engine.ink.mnist_form import in_mnist_form
from digitpad_engine.ink.strips import FRAME, HEIGHT, StripReading, stretched
from digitpad_engine.ink.strokes import Points
from digitpad_engine.ink.writing import Box
from digitpad_engine.pages.ocr import Pixels

ZOOM = 3  # a stroke is a few pixels wide, too few to have a ridge until it is enlarged
INK = 0.35
POINTS = 120  # of each digit's centre lines


@dataclass(frozen=True, eq=False)
class Character:
    text: str
    box: Box  # in the crop's pixels
    points: Points  # along its centre lines


def characters_of(reading: StripReading, text: str, grey: Pixels) -> list[Character]:
    """`grey` is the crop that the strip was made from."""
    places = aligned(with_one_separator(reading.frames), text)
    scale = np.array([grey.shape[1] / reading.ink.shape[1], len(grey) / HEIGHT])
    points = _centre_lines(reading, grey)
    owners = reading.owners[points[:, 1].astype(int), points[:, 0].astype(int)]
    centres = (np.array(places) + 0.5) * FRAME
    members = np.zeros(len(points), int)
    for _ in range(4):  # k-means, as a character is named near its centre but not at it
        members = np.searchsorted((centres[1:] + centres[:-1]) / 2, owners)
        counts = np.bincount(members, minlength=len(text))
        means = np.bincount(members, owners, len(text)) / counts.clip(1)
        centres = np.sort(np.where(counts > 0, means, centres))
    found = []
    for place, (character, frame) in enumerate(zip(text, places, strict=True)):
        own = points[(members == place) & (np.abs(owners - centres[place]) < 10)]
        own = (own if len(own) else np.array([[centres[place], HEIGHT * 0.7]])) * scale
        (left, top), (right, bottom) = own.min(axis=0).tolist(), own.max(axis=0).tolist()
        is_comma = character == "." and reading.frames[frame, COMMA] > reading.frames[frame, POINT]
        found.append(Character("," if is_comma else character, (left, top, right, bottom), own))
    return found


def images_of(characters: list[Character]) -> Images:
    if not characters:
        return np.empty((0, SIDE, SIDE), np.uint8)
    paths = [
        each.points[np.linspace(0, len(each.points) - 1, POINTS).astype(int)] for each in characters
    ]
    return in_mnist_form(np.array(paths))


def slashes(characters: list[Character]) -> list[int]:
    """Return the place of each straight 1 that leans between two characters and outgrows them."""
    places = []
    for place, own in enumerate(characters[1:-1], 1):
        before, height, after = (
            each.box[3] - each.box[1] for each in characters[place - 1 : place + 2]
        )
        if own.text == "1" and height >= 1.1 * max(before, after):
            x, y = (own.points - own.points.mean(axis=0)).T
            if x @ y < -max(0.2 * (y @ y), 0.9 * np.sqrt((x @ x) * (y @ y))):
                places.append(place)
    return places


def _drop_neighbours(inked: NDArray[np.uint8]) -> None:
    """Rub out what reaches in from the line above or below."""
    _, labels, marks, _ = cv2.connectedComponentsWithStats(inked)
    tops, heights = marks[1:, 1], marks[1:, 3]
    bottoms, tall = tops + heights, heights > 0.6 * heights.max(initial=0)
    if tall.any():
        above = (tops <= 2 * ZOOM) & (bottoms < np.median(tops[tall]))
        below = (bottoms >= len(inked) - 2 * ZOOM) & (tops > np.median(bottoms[tall]) + ZOOM)
        inked[np.r_[False, above | below][np.asarray(labels, np.intp)]] = 0


def _centre_lines(reading: StripReading, grey: Pixels) -> Points:
    size = (reading.ink.shape[1] * ZOOM, HEIGHT * ZOOM)
    large = np.asarray(cv2.resize(reading.ink, size))
    if len(grey) >= 2 * HEIGHT:  # the crop itself is sharper, wherever the reader saw any ink
        near = cv2.dilate(large, np.ones((ZOOM + 2, ZOOM + 2), np.uint8)) > INK / 2
        large = near * stretched(np.asarray(cv2.resize(grey, size), np.uint8))
    inked = np.pad((large > INK).astype(np.uint8), 1)
    _drop_neighbours(inked)
    depth = np.asarray(cv2.distanceTransform(inked, cv2.DIST_L2, 5))[1:-1, 1:-1]
    ridges = (depth > 0) & (depth >= cv2.dilate(depth, np.ones((3, 3), np.uint8)) - 0.5)
    if ridges.any():  # where strokes meet, a ridge follows neither, but the whole pen fits
        ridges |= depth > np.median(depth[ridges]) + 0.5
    return np.asarray((np.argwhere(ridges)[:, ::-1] + 0.5) / ZOOM)
