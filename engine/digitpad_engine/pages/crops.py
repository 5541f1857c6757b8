"""Cuts a region out of a picture as dark writing on light paper."""

from __future__ import annotations

from dataclasses import dataclass, replace

import cv2
import numpy as np

from digitpad_engine.ink.strips import FAINTEST, FRAME, HEIGHT, Strip, stretched
from digitpad_engine.ink.writing import Box
from digitpad_engine.pages.ocr import Pixels
from digitpad_engine.pages.paper import dark_on_light, darkness_of, evened
from digitpad_engine.pages.regions import Region

TALLEST = 4 * HEIGHT  # a crop is reduced to this at once
WIDEST_STRIP = 4_096


@dataclass(frozen=True, eq=False)
class Crop:
    grey: Pixels
    origin: complex  # its top left corner in the picture
    step: complex  # one of its pixels to the right, in the picture
    rim: float = 0  # pixels at either end that were added as a margin, and may hold a neighbour

    def strip(self, height: int = HEIGHT, stretch: float = 1.0) -> Strip:
        grey = self.grey
        frames = round(grey.shape[1] * stretch * height / len(grey) / FRAME / 2) * 2
        size = (min(max(4, frames) * FRAME, WIDEST_STRIP), height)
        if len(grey) > 2 * height:  # a hairline would fade away
            grey = np.asarray(cv2.erode(grey, np.ones((2, 2), np.uint8)))
        how = cv2.INTER_AREA if len(grey) > 1.25 * height else cv2.INTER_CUBIC
        return stretched(np.asarray(cv2.resize(grey, size, interpolation=how)))

    def part(self, box: Box) -> Crop:
        """Cut a box out. Where it reaches past the edges, paper is added."""
        left, top, right, bottom = map(round, box)
        height, width = self.grey.shape
        right, bottom = max(right, left + 2), max(bottom, top + 2)
        rims = [max(0, each) for each in (-top, bottom - height, -left, right - width)]
        grey = self.grey[max(0, top) : max(0, bottom), max(0, left) : max(0, right)]
        if any(rims):
            paper = np.percentile(grey if grey.size else self.grey, 65)
            grey = np.pad(grey, (rims[:2], rims[2:]), constant_values=paper)
        return Crop(grey, self.origin + complex(left, top) * self.step, self.step)

    def unstacked(self) -> list[Crop]:
        """Part a column of digits, which the detector takes for a line of upright text."""
        height, width = self.grey.shape
        bands = self.bands(0.25 * width) if height >= 1.8 * width else []
        left, right, spare = self.rim, width - self.rim, 0.15 * width  # the next column stays out
        parts = [self.part((left, start - spare, right, end + spare)) for start, end in bands]
        return parts if len(parts) > 1 else [self]

    def bands(self, least: float) -> list[tuple[int, int]]:
        """Return the top and bottom of each run of inked rows that is higher than `least`."""
        width = self.grey.shape[1]
        darkness = darkness_of(self.grey, width // 4)[:, width // 5 : -(width // 5) or None]
        darkest = (darkness - np.median(darkness, axis=0)).max(axis=1)  # less any upright rule
        inked = darkest > 0.45 * np.percentile(darkest, 90)
        runs = np.flatnonzero(np.diff(inked, prepend=False, append=False)).reshape(-1, 2).tolist()
        joined = runs[:1]
        for start, end in runs[1:]:
            if start - joined[-1][1] < 0.04 * width:
                joined[-1][1] = end
            else:
                joined.append([start, end])
        return [(start, end) for start, end in joined if end - start > least]

    def is_blank(self) -> bool:
        darkness = darkness_of(np.asarray(cv2.blur(self.grey, (4, 4))), min(self.grey.shape) // 5)
        return bool(darkness.max() - np.median(darkness) < 2 * FAINTEST)

    def in_picture(self, box: Box) -> Box:
        corners = self.origin + self.step * np.add.outer(box[::2], 1j * np.array(box[1::2]))
        return (
            float(corners.real.min()),
            float(corners.imag.min()),
            float(corners.real.max()),
            float(corners.imag.max()),
        )


def whole(colours: Pixels, tallest: int = TALLEST) -> Crop:
    return _reduced(*dark_on_light(colours, colours), 0, 1, tallest)


def cut(colours: Pixels, region: Region, margins: tuple[float, float]) -> Crop:
    """Margins are across and down, as shares of the region's height."""
    unit = min(region.height, 1.5 * region.width)
    size = complex(region.width + 2 * margins[0] * unit, region.height + 2 * margins[1] * unit)
    turn = np.exp(1j * np.radians(region.angle))
    origin = complex(region.x, region.y) - size / 2 * turn
    start = origin + (0.5 + 0.5j) * (turn - 1)  # OpenCV counts from the middle of a pixel
    matrix = np.array([[turn.real, -turn.imag, start.real], [turn.imag, turn.real, start.imag]])
    shape = (max(2, round(size.real)), max(2, round(size.imag)))
    flags = cv2.WARP_INVERSE_MAP | cv2.INTER_LINEAR
    part = np.asarray(
        cv2.warpAffine(colours, matrix, shape, flags=flags, borderMode=cv2.BORDER_REPLICATE),
        np.uint8,
    )
    inside = (
        cv2.warpAffine(
            np.ones(colours.shape[:2], np.uint8), matrix, shape, flags=cv2.WARP_INVERSE_MAP
        )
        > 0
    )
    across, down = (round((margin + 0.1) * unit) for margin in margins)
    core = np.s_[down : max(down + 1, shape[1] - down), across : max(across + 1, shape[0] - across)]
    known = part[core][inside[core]]
    grey, is_uneven = dark_on_light(part, known[None] if len(known) else part)
    if not is_uneven:
        grey[~inside] = np.percentile(grey[inside], 65) if inside.any() else 255
    crop = _reduced(grey, is_uneven, origin, turn)
    return replace(crop, rim=margins[0] * unit / abs(crop.step))


def _reduced(
    grey: Pixels, is_uneven: bool, origin: complex, step: complex, tallest: int = TALLEST
) -> Crop:
    while min(grey.shape) > tallest:
        grey, step = _halved(grey), step * 2
    return Crop(evened(grey) if is_uneven else grey, origin, step)


def _halved(grey: Pixels) -> Pixels:
    """Reduce, and keep thin lines dark."""
    thick = cv2.erode(grey, np.ones((2, 2), np.uint8))
    return np.asarray(
        cv2.resize(
            thick, (max(1, grey.shape[1] // 2), len(grey) // 2), interpolation=cv2.INTER_AREA
        )
    )
