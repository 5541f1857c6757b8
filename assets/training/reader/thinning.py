"""Thins a picture's ink to the lines that the pen's centre followed."""

import cv2
import numpy as np

from assets.training.reader.writing import Darkness
from digitpad_engine.ink.strokes import Points

TRACED_SIZE = 72  # pixels: a small digit's strokes have no ridge until it is enlarged
INKED = 0.4  # of the darkest ink
RIDGE_SLACK = 0.55  # pixels that a ridge may lie below its deepest neighbour
WIDEST_PEN = 0.14 * TRACED_SIZE  # a radius: anything wider is a filled shape, and stays filled


def centre_lines(ink: Darkness) -> Points:
    """Return the ink's ridges, and wherever the whole pen fits.

    Where strokes meet or run together, a ridge lies between them and follows neither.
    """
    zoom = TRACED_SIZE / max(ink.shape)
    large = cv2.resize(np.pad(ink, 2), None, fx=zoom, fy=zoom, interpolation=cv2.INTER_CUBIC)
    inked = (large > INKED * large.max()).astype(np.uint8)
    depth = cv2.distanceTransform(inked, cv2.DIST_L2, cv2.DIST_MASK_5)
    deepest = cv2.dilate(depth, np.ones((3, 3), np.uint8))
    ridges = (depth > 0) & (depth >= deepest - RIDGE_SLACK)
    radius = min(float(np.median(depth[ridges])), WIDEST_PEN)
    down, across = np.nonzero(ridges | (depth > radius))
    return np.stack([across, down], axis=1).astype(np.float64)
