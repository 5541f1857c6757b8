"""One line of writing, cut out as dark ink on light paper."""

from dataclasses import dataclass

import cv2
import numpy as np

from digitpad_engine.ink.strips import FRAME, HEIGHT, Strip, stretched
from digitpad_engine.ink.writing import Box
from digitpad_engine.reading.paper import dark_on_light, evened, is_shaded
from digitpad_engine.reading.pixels import Matrix, Pixels, box_in, scaling

TALLEST = 4 * HEIGHT  # a crop is reduced to this at once
WIDEST_STRIP = 4_096


@dataclass(frozen=True, eq=False)
class Crop:
    grey: Pixels
    to_picture: Matrix

    def strip(self, height: int = HEIGHT, stretch: float = 1.0) -> Strip:
        grey = self.grey
        frames = round(grey.shape[1] * stretch * height / len(grey) / FRAME / 2) * 2
        size = (min(max(4, frames) * FRAME, WIDEST_STRIP), height)
        if len(grey) > 2 * height:  # a hairline would fade away
            grey = np.asarray(cv2.erode(grey, np.ones((2, 2), np.uint8)))
        method = cv2.INTER_AREA if len(grey) > 1.25 * height else cv2.INTER_CUBIC
        return stretched(np.asarray(cv2.resize(grey, size, interpolation=method)))

    def part(self, box: Box) -> "Crop":
        """Cut a box out. Where it reaches past the edges, paper is added."""
        left, top, right, bottom = map(round, box)
        height, width = self.grey.shape
        right, bottom = max(right, left + 2), max(bottom, top + 2)
        rims = [max(0, rim) for rim in (-top, bottom - height, -left, right - width)]
        grey = self.grey[max(0, top) : max(0, bottom), max(0, left) : max(0, right)]
        if any(rims):
            paper = np.percentile(grey if grey.size else self.grey, 65)
            grey = np.pad(grey, (rims[:2], rims[2:]), constant_values=paper)
        return Crop(grey, self.to_picture @ scaling(1, left, top))

    def shifted(self, left: float, top: float) -> "Crop":
        """Return the crop of a picture that is itself a part, with this corner, of a larger one."""
        return Crop(self.grey, scaling(1, left, top) @ self.to_picture)

    def in_picture(self, box: Box) -> Box:
        return box_in(box, self.to_picture)


def whole(colours: Pixels, tallest: int = TALLEST) -> Crop:
    is_uneven = is_shaded(colours)
    grey = dark_on_light(colours, is_uneven)
    step = 1
    while min(grey.shape) > tallest:
        thick = cv2.erode(grey, np.ones((2, 2), np.uint8))  # thin lines must stay dark
        size = (max(1, grey.shape[1] // 2), len(grey) // 2)
        grey = np.asarray(cv2.resize(thick, size, interpolation=cv2.INTER_AREA))
        step *= 2
    return Crop(evened(grey) if is_uneven else grey, scaling(step))
