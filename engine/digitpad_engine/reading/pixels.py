"""Small tools for pictures, which several stages share."""

from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np
from numpy.typing import NDArray

from digitpad_engine.ink.writing import Box

type Pixels = NDArray[np.uint8]
type Points = NDArray[np.float64]  # (count, 2) as x and y
type Matrix = NDArray[np.float64]  # (3, 3): a homography


@dataclass(frozen=True, eq=False)
class Marks:
    """The connected parts of a mask. Label n + 1 is mark n, and 0 is paper."""

    labels: NDArray[np.int32]
    boxes: NDArray[np.int32]  # (marks, 4): left, top, right and bottom
    areas: NDArray[np.int32]

    @classmethod
    def of(cls, mask: Pixels) -> Self:
        _, labels, stats, _ = cv2.connectedComponentsWithStats(mask)
        stats = np.asarray(stats[1:], np.int32)
        boxes = np.hstack([stats[:, :2], stats[:, :2] + stats[:, 2:4]])
        return cls(np.asarray(labels, np.int32), boxes, stats[:, 4])

    @property
    def widths(self) -> NDArray[np.int32]:
        return self.boxes[:, 2] - self.boxes[:, 0]

    @property
    def heights(self) -> NDArray[np.int32]:
        return self.boxes[:, 3] - self.boxes[:, 1]

    def mask(self, kept: NDArray[np.bool_]) -> Pixels:
        return np.asarray(np.r_[False, kept].view(np.uint8).take(self.labels))

    def touching(self, mask: Pixels) -> NDArray[np.bool_]:
        return np.bincount(self.labels[mask > 0], minlength=len(self.areas) + 1)[1:] > 0

    def pixels(self, mark: int) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """Return a mark's x and y."""
        left, top, right, bottom = self.boxes[mark]
        y, x = np.nonzero(self.labels[top:bottom, left:right] == mark + 1)
        return x + left, y + top


def dilated(image: Pixels, width: float, height: float) -> Pixels:
    return _morphed(image, cv2.MORPH_DILATE, width, height)


def opened(image: Pixels, width: float, height: float) -> Pixels:
    return _morphed(image, cv2.MORPH_OPEN, width, height)


def closed(image: Pixels, width: float, height: float) -> Pixels:
    return _morphed(image, cv2.MORPH_CLOSE, width, height)


def resized(pixels: Pixels, scale: float) -> Pixels:
    if scale == 1:
        return pixels
    size = [max(1, round(length * scale)) for length in pixels.shape[1::-1]]
    method = cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC
    return np.asarray(cv2.resize(pixels, size, interpolation=method), np.uint8)


def quarter_turned(pixels: Pixels, turns: int) -> tuple[Pixels, Matrix]:
    """Turn clockwise, and also return the map back."""
    back = np.eye(3)
    for _ in range(turns):
        back = back @ np.array([[0, 1, 0], [-1, 0, len(pixels)], [0, 0, 1]])
        pixels = np.rot90(pixels, -1)
    return np.ascontiguousarray(pixels), back


def mapped(points: Points, matrix: Matrix) -> Points:
    places = np.c_[points, np.ones(len(points))] @ matrix.T
    return np.asarray(places[:, :2] / places[:, 2:])


def box_in(box: Box, matrix: Matrix) -> Box:
    """Return the upright box around a mapped one."""
    left, top, right, bottom = box
    corners = mapped(np.array([(left, top), (right, top), (right, bottom), (left, bottom)]), matrix)
    (left, top), (right, bottom) = corners.min(axis=0).tolist(), corners.max(axis=0).tolist()
    return left, top, right, bottom


def scaling(factor: float, left: float = 0, top: float = 0) -> Matrix:
    """Return the homography that scales, and then shifts."""
    return np.array([[factor, 0, left], [0, factor, top], [0, 0, 1]], float)


def _morphed(image: Pixels, operation: int, width: float, height: float) -> Pixels:
    brush = np.ones((int(height) | 1, int(width) | 1), np.uint8)
    return np.asarray(cv2.morphologyEx(image, operation, brush), np.uint8)


def straight_lines(mask: Pixels, least: float, gap: float, step: int = 1) -> NDArray[np.float64]:
    """Return the ends of the lines that are at least so long. A larger step is quicker."""
    small = cv2.dilate(mask, np.ones((step, step), np.uint8))[::step, ::step].copy()
    votes = int(0.7 * least / step) + 1
    found = cv2.HoughLinesP(small, 1, np.pi / 360, votes, None, least / step, gap / step)
    return np.asarray([] if found is None else found, np.float64).reshape(-1, 2, 2) * step
