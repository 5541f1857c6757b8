"""Finds the stretches of writing on a page, and how far the page is tilted."""

from __future__ import annotations

from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.typing import NDArray

from digitpad_engine.ink.writing import Box, around
from digitpad_engine.pages import ocr
from digitpad_engine.pages.ocr import Pixels

# Sizes are the square root of an area, in the pixels that the detector is given.
FIRST_SIZES = (300, 760)
LARGEST_SIZE = 1_500
SMALLEST_SIZE = 110
# The heights of writing that it finds best, and the one to aim at.
SMALL_WRITING, GOOD_WRITING, LARGE_WRITING = 13, 36, 110
UNCLIP = 1.5  # the detector marks a core, which grows by this much of its area over its perimeter
MAX_TILT = 12  # degrees


@dataclass(frozen=True)
class Region:
    x: float  # of its centre
    y: float
    width: float
    height: float
    angle: float = 0.0  # degrees, clockwise

    @classmethod
    def of(cls, box: Box) -> Region:
        left, top, right, bottom = box
        return cls((left + right) / 2, (top + bottom) / 2, right - left, bottom - top)

    @property
    def box(self) -> Box:
        across, down = self.width / 2, self.height / 2
        return self.x - across, self.y - down, self.x + across, self.y + down

    def continues(self, before: Region) -> bool:
        low, high = sorted((self.height, before.height))
        is_level = abs(self.y - before.y) < 0.2 * low and high < 1.4 * low
        is_line = min(self.width, before.width) > low
        return is_level and is_line and before.box[2] - self.box[0] > 0.1 * low

    def lies_in(self, other: Region) -> bool:
        return abs(self.x - other.x) < other.width / 2 and abs(self.y - other.y) < other.height / 2


def find_regions(colours: Pixels) -> tuple[list[Region], float]:
    """Return the regions and the tilt. The scale is tried again to suit the writing found."""
    size = (colours.shape[0] * colours.shape[1]) ** 0.5
    scale = float(np.clip(size, *FIRST_SIZES)) / size
    regions, tilt = _at_scale(colours, scale)
    heights = [min(each.width * 1.5, each.height) * scale for each in regions]
    if not regions:
        others = [SMALLEST_SIZE / size, *([LARGEST_SIZE / size] * (size > 1_000))]
    elif np.median(heights) < SMALL_WRITING:
        others = [min(LARGEST_SIZE / size, 2.2 * scale)]
    elif max(heights) > LARGE_WRITING:  # which it takes apart
        smaller = max(SMALLEST_SIZE / size, scale * GOOD_WRITING / max(heights))
        large, _ = _at_scale(colours, smaller)
        large = [each for each in large if each.height * scale > LARGE_WRITING]
        return large + [each for each in regions if not any(map(each.lies_in, large))], tilt
    else:
        others = []
    again = (_at_scale(colours, other) for other in others)
    return next((found for found in again if found[0]), (regions, tilt))


def resized(pixels: Pixels, scale: float) -> Pixels:
    size = [max(1, round(length * scale)) for length in pixels.shape[1::-1]]
    return np.asarray(
        cv2.resize(pixels, size, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC)
    )


def _at_scale(colours: Pixels, scale: float) -> tuple[list[Region], float]:
    rim = 16  # writing that touches an edge is found less well
    small = cv2.copyMakeBorder(resized(colours, scale), rim, rim, rim, rim, cv2.BORDER_REPLICATE)
    chances = ocr.text_map(np.asarray(small))
    core = (chances > 0.3).astype(np.uint8)
    count, labels, boxes, _ = cv2.connectedComponentsWithStats(core, connectivity=4)
    tilt, regions = _tilt(core, count - 1), []
    for label, (left, top, width, height, area) in enumerate(boxes.tolist()[1:], 1):
        window = np.s_[top : top + height, left : left + width]
        own = labels[window] == label
        if area < 10 or chances[window][own].mean() < 0.5:
            continue
        y, x = np.nonzero(own)
        slope = (
            np.degrees(np.arctan(np.polyfit(x, y, 1)[0]))
            if width > 3 * area / width and width > height
            else tilt
        )
        regions.append(
            _grown(
                (x + left + 0.5 - rim) / scale,
                (y + top + 0.5 - rim) / scale,
                float(slope),
                1 / scale,
            )
        )
    return _joined(regions), tilt


def _joined(regions: list[Region]) -> list[Region]:
    """Join the pieces of a line that overlap, or their ink would be read twice."""
    done: list[Region] = []
    near: list[Region] = []
    for region in sorted(regions, key=lambda each: each.box[0]):
        left = region.box[0]
        done += [each for each in near if each.box[2] <= left]
        near = [each for each in near if each.box[2] > left]
        if before := next(filter(region.continues, near), None):
            near.remove(before)
            region = replace(Region.of(around([before.box, region.box])), angle=before.angle)
        near.append(region)
    return done + near


def _grown(x: NDArray[np.float64], y: NDArray[np.float64], angle: float, pixel: float) -> Region:
    turn = np.exp(1j * np.radians(angle))
    points = (x + 1j * y) / turn
    low, high = (
        complex(points.real.min(), points.imag.min()),
        complex(points.real.max(), points.imag.max()),
    )
    size, centre = high - low + pixel * (1 + 1j), (low + high) / 2 * turn
    growth = UNCLIP * size.real * size.imag / (size.real + size.imag)
    return Region(centre.real, centre.imag, size.real + growth, size.imag + growth, angle)


def _tilt(core: Pixels, regions: int) -> float:
    """Return the angle along which the writing gathers into the sharpest lines."""
    y, x = (each[:: core.sum() // 20_000 + 1] for each in np.nonzero(core))
    if regions < 3:
        return 0.0
    angles = np.arange(-MAX_TILT, MAX_TILT + 0.1, 0.5)
    sharpness = []
    for slope in np.tan(np.radians(angles)):
        heights = y - x * slope
        sharpness.append((np.bincount(((heights - heights.min()) / 2).astype(int)) ** 2).sum())
    best = int(np.argmax(sharpness))
    return float(angles[best]) if sharpness[best] > 1.05 * sharpness[len(angles) // 2] else 0.0
