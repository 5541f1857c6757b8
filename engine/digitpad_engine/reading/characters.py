"""Shares a crop's ink out among the characters of a text."""

from dataclasses import dataclass
from itertools import pairwise

import cv2
import numpy as np

from digitpad_engine.arrays import SIDE, Images
from digitpad_engine.ink.mnist_form import in_mnist_form
from digitpad_engine.ink.strips import Frames, stretched
from digitpad_engine.ink.writing import Box, height_of
from digitpad_engine.reading.decoding import COMMA, POINT, aligned, with_one_separator
from digitpad_engine.reading.pixels import Marks, Pixels, Points, resized

HEIGHT = 80  # pixels, at which a stroke is wide enough to have a ridge
INK = 0.35
POINTS = 120  # of each digit's centre lines
# Gaps, in heights of the digits. These were tuned on the even-numbered samples.
SURE_SPACE = 1.05
LIKELY_SPACE = 0.6  # if the line's other gaps are far narrower
REACH = 0.4  # of the crop's height, to either side of a character's place


@dataclass(frozen=True, eq=False)
class Character:
    text: str
    box: Box  # in the crop's pixels
    points: Points  # along its centre lines


def characters_of(grey: Pixels, frames: Frames, spelling: str) -> list[Character]:
    """`grey` is the crop that the frames were read from."""
    places = aligned(with_one_separator(frames), spelling)
    centres = (np.array(places) + 0.5) * grey.shape[1] / len(frames)
    points, marks = centre_lines(grey)
    owners = np.abs(points[:, :1] - centres).argmin(axis=1)
    for mark in np.unique(marks):  # a stroke stays whole unless it runs through several characters
        own = marks == mark
        counts = np.bincount(owners[own])
        if np.ptp(points[own, 0]) < 0.6 * len(grey) and counts.max() > 0.65 * counts.sum():
            owners[own] = counts.argmax()
    found = []
    for place, (character, frame) in enumerate(zip(spelling, places, strict=True)):
        is_near = np.abs(points[:, 0] - centres[place]) < REACH * len(grey) * 1.5
        own_points = points[(owners == place) & is_near]
        if not len(own_points):
            own_points = np.array([[centres[place], 0.7 * len(grey)]])
        (left, top), (right, bottom) = own_points.min(axis=0), own_points.max(axis=0)
        is_comma = character == "." and frames[frame, COMMA] > frames[frame, POINT]
        found.append(
            Character("," if is_comma else character, (left, top, right, bottom), own_points)
        )
    return found


def spaced(characters: list[Character]) -> list[list[Character]]:
    """Part a line into its numbers."""
    height = height_of(character.box for character in characters) or 1
    # A 1 is narrow, but is given as much room as any digit.
    lefts, _, rights, _ = np.array([character.box for character in characters]).T / height
    more = (0.5 - rights + lefts).clip(0) / 2
    gaps = (lefts - more)[1:] - (rights + more)[:-1]
    narrow = gaps[gaps < LIKELY_SPACE]
    limit = SURE_SPACE
    if len(narrow) >= max(2, len(gaps) / 2):
        limit = float(np.clip(3 * np.median(narrow), LIKELY_SPACE, SURE_SPACE))
    groups = [characters[:1]]
    for (before, character), gap in zip(pairwise(characters), gaps, strict=True):
        is_joined = character.text in ".,/:%)½¼¾" or before.text in "./-:+<>("
        if gap > (1.5 * SURE_SPACE if is_joined else limit):
            groups.append([])
        groups[-1].append(character)
    return groups


def images_of(lines: list[Points]) -> Images:
    if not lines:
        return np.empty((0, SIDE, SIDE), np.uint8)
    paths = [points[np.linspace(0, len(points) - 1, POINTS).astype(int)] for points in lines]
    return in_mnist_form(np.array(paths))


def centre_lines(grey: Pixels) -> tuple[Points, np.ndarray]:
    """Return points along the middle of the strokes, and the mark that each lies in."""
    scale = min(HEIGHT / len(grey), 4_096 / grey.shape[1])
    marks = Marks.of(np.pad((stretched(resized(grey, scale)) > INK).view(np.uint8), 1))
    inked = marks.mask(~_is_foreign(marks))
    depth = np.asarray(cv2.distanceTransform(inked, cv2.DIST_L2, 5))
    ridges = (depth > 0) & (depth >= cv2.dilate(depth, np.ones((3, 3), np.uint8)) - 0.5)
    if ridges.any():  # where strokes meet, a ridge follows neither, but the whole pen fits
        ridges |= depth > np.median(depth[ridges]) + 0.5
    return np.asarray((np.argwhere(ridges)[:, ::-1] - 0.5) / scale), marks.labels[ridges]


def _is_foreign(marks: Marks) -> np.ndarray:
    """Say which marks are specks, or reach in from the line above or below."""
    tops, bottoms = marks.boxes[:, 1], marks.boxes[:, 3]
    is_tall = marks.heights > 0.6 * marks.heights.max(initial=0)
    if not is_tall.any():
        return is_tall
    above = (tops <= 3) & (bottoms < np.median(tops[is_tall]))
    below = (bottoms >= len(marks.labels) - 3) & (tops > np.median(bottoms[is_tall]))
    return np.asarray(above | below | (marks.areas < 0.02 * marks.areas.max()))
