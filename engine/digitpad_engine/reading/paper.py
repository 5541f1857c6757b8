"""Tells ink from paper, whatever their colours and the light."""

import cv2
import numpy as np

from digitpad_engine.reading.pixels import Pixels, closed, opened, resized

# These were tuned on the even-numbered samples.
UNEVEN = 40  # grey levels across the paper, from which it has a shadow or an edge on it
TALLEST_ONE = 1_000  # pixels: a taller narrow picture is a column or a receipt
SHADED = 56  # pixels: a lower crop is left to the reader, which has learnt soft shadows
THUMBNAIL = 320  # pixels
CONTRAST = 100  # grey levels, beyond which a mark counts no more
LIGHT_INK = 1.4  # times as much light detail as dark
LIGHT_ON_LIGHT = 3  # likewise, where the paper is light itself


def dark_on_light(colours: Pixels, is_uneven: bool) -> Pixels:
    """Return the greys as dark ink on light paper. Ink is what differs most from its surround."""
    small = resized(colours, min(1, THUMBNAIL / (colours.size / 3) ** 0.5))
    if is_uneven:
        brush = min(small.shape[:2]) // 7 | 3
        surround = np.asarray(cv2.medianBlur(small, brush))
        # A median also rounds a sheet's corners off, and a brush also covers the gaps in a grid.
        lower = np.minimum(surround, closed(small, brush, brush))
        upper = np.maximum(surround, opened(small, brush, brush))
    else:
        surround = np.broadcast_to(np.median(small[::2, ::2], axis=(0, 1)), small.shape)
        lower = upper = surround
    darker, lighter = (
        np.subtract(*pair, dtype=np.float32).max(axis=2).clip(0, CONTRAST) ** 2
        for pair in ((lower, small), (small, upper))
    )
    needed = LIGHT_INK if is_uneven or surround.mean() < 128 else LIGHT_ON_LIGHT
    if lighter.sum() > needed * darker.sum():
        colours, surround, darker = 255 - colours, 255 - surround, lighter
    # Once the paper's own tint is lifted to grey, ink of any colour is darkest in one channel.
    paper = np.median(surround[darker >= np.percentile(darker, 99)], axis=0)
    red, green, blue = cv2.split(cv2.add(colours, (*(paper.max() - paper).tolist(), 0)))
    return np.asarray(cv2.min(cv2.min(red, green), blue), np.uint8)


def is_shaded(colours: Pixels) -> bool:
    """Whether a picture varies even without its dark marks, and without its light ones."""
    if len(colours) <= SHADED or colours.shape[1] <= 16:
        return False
    step = min(colours.shape[:2]) // 128 + 1
    grey = cv2.cvtColor(np.ascontiguousarray(colours[::step, ::step]), cv2.COLOR_RGB2GRAY)
    smooth, brush = np.asarray(cv2.blur(grey, (2, 2)), np.uint8), min(grey.shape) // 3
    papers = (without(smooth, brush, brush)[::4, ::4] for without in (closed, opened))
    return all(np.ptp(np.percentile(paper, (4, 96))) >= UNEVEN for paper in papers)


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


def paper_under(grey: Pixels, brush: float) -> Pixels:
    """Return a picture without the dark marks that a brush would cover."""
    rim = int(brush) // 2 + 1
    padded = np.pad(grey, rim, "edge")  # or a shadow's corner would count as a mark
    return closed(padded, brush, brush)[rim:-rim, rim:-rim]


def evened(grey: Pixels) -> Pixels:
    paper = paper_under(grey, min(grey.shape) // 5)
    # Deep shade is not lifted all the way, as that would turn its grain into ink.
    darkness = np.subtract(paper, grey, dtype=np.float32) / paper.clip(int(paper.max()) // 2 + 1)
    return np.asarray(230 * (1 - darkness), np.uint8)
