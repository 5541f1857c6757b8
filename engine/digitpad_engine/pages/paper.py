"""Tells ink from paper, whatever their colours and the light."""

import cv2
import numpy as np
from numpy.typing import NDArray

from digitpad_engine.pages.ocr import Pixels

UNEVEN = 40  # grey levels across the paper, from which it has a shadow or an edge on it
TALLEST_ONE = 1_000  # pixels: a taller narrow picture is a column or a receipt
SHADED = 56  # pixels: a lower crop is left to the line reader, which has learnt soft shadows


def dark_on_light(colours: Pixels, sample: Pixels) -> tuple[Pixels, bool]:
    """Return the greys, and whether the paper needs to be evened.

    Ink is the rarer colour of the sample, and so the one that lies furthest from the median.
    """
    every = sample.size // 30_000 + 1
    pixels: NDArray[np.float32] = sample.reshape(-1, 3)[::every].astype(np.float32)
    paper = np.median(pixels, axis=0)
    away = pixels - paper
    shaded = (
        _thin_marks_if_shaded(colours) if len(colours) > SHADED and colours.shape[1] > 16 else None
    )
    marks = shaded or (-away.min(axis=1), away.max(axis=1))
    darker, lighter = (float((each.clip(0) ** 2).sum()) for each in marks)
    if lighter > (1.3 if shaded or paper.mean() < 128 else 3) * darker:
        colours, paper = 255 - colours, 255 - paper
    # Once the paper's own tint is lifted to grey, ink of any colour is darkest in one channel.
    red, green, blue = cv2.split(cv2.add(colours, (*(paper.max() - paper).tolist(), 0)))
    return np.asarray(cv2.min(cv2.min(red, green), blue)), bool(shaded)


def with_paper(colours: Pixels) -> Pixels:
    """Widen a tight crop of a 1, which may be mostly ink, with the paper that its corners show."""
    height, width = colours.shape[:2]
    corners = colours[[0, 0, -1, -1], [0, -1, 0, -1]]
    if (
        not 4 * width < height <= TALLEST_ONE
        or np.ptp(np.sort(corners, axis=0)[1:3], axis=0).max() > UNEVEN
    ):
        return colours
    return np.hstack(
        [colours, np.full((height, height // 2, 3), np.median(corners, axis=0), np.uint8)]
    )


def darkness_of(grey: Pixels, brush: int) -> NDArray[np.float32]:
    """Return how much darker than its surroundings each mark is that a brush would cover."""
    return np.subtract(_closed(grey, brush), grey, dtype=np.float32)


def evened(grey: Pixels) -> Pixels:
    paper = _closed(grey, min(grey.shape) // 5)
    # Deep shade is not lifted all the way, as that would turn its grain into ink.
    darkness = np.subtract(paper, grey, dtype=np.float32) / paper.clip(int(paper.max()) // 2 + 1)
    return np.asarray(230 * (1 - darkness), np.uint8)


def _closed(grey: Pixels, brush: int) -> Pixels:
    square = np.ones((brush | 1,) * 2, np.uint8)
    padded = np.pad(grey, brush + 1, "edge")  # or a shadow's corner would count as a mark
    inner = np.s_[brush + 1 : -brush - 1]
    return np.asarray(cv2.morphologyEx(padded, cv2.MORPH_CLOSE, square), np.uint8)[inner, inner]


def _thin_marks_if_shaded(
    colours: Pixels,
) -> tuple[NDArray[np.float32], NDArray[np.float32]] | None:
    """Return the dark and the light marks, if the picture varies even without either kind."""
    step = min(colours.shape[:2]) // 128 + 1
    grey = np.asarray(
        cv2.cvtColor(np.ascontiguousarray(colours[::step, ::step]), cv2.COLOR_RGB2GRAY)
    )
    grey, side = np.asarray(cv2.blur(grey, (2, 2)), np.uint8), min(grey.shape)
    for way in (cv2.MORPH_CLOSE, cv2.MORPH_OPEN):
        paper = np.asarray(cv2.morphologyEx(grey, way, np.ones((side // 3 | 1,) * 2, np.uint8)))
        if np.ptp(np.percentile(paper[::4, ::4], (4, 96))) < UNEVEN:
            return None
    return darkness_of(grey, side // 8), darkness_of(255 - grey, side // 8)
