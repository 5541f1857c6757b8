"""Finds a number that stands alone on clean paper."""

import cv2
import numpy as np
from numpy.typing import NDArray

from digitpad_engine.arrays import runs_of
from digitpad_engine.reading.crops import Crop, whole
from digitpad_engine.reading.paper import paper_under
from digitpad_engine.reading.pixels import Marks, Pixels, resized, scaling

ONE_LINE = 90  # pixels: a picture no higher than this is a crop, however untidy
SIZE = 600  # pixels along the longer side, at which the marks are looked for
MAX_MARKS = 40
MAX_SMALL_MARKS = 7
MAX_HOLES = 6
MAX_OUTLINES = 80
LARGE = 60  # pixels at that size, from which a line need not be cut from the picture itself
MARGINS = (0.3, 0.2)  # across and down, in heights of the line


def lone_line(colours: Pixels) -> Crop | None:
    """Return all the ink, if it is one level line."""
    if len(colours) <= ONE_LINE:
        crop = whole(colours)
        return None if _has_several_lines(crop) else crop
    left, top, right, bottom = _panel(colours)
    line = _line_in(colours[top:bottom, left:right])
    return line.shifted(left, top) if line else None


def _has_several_lines(crop: Crop) -> bool:
    height, width = crop.grey.shape
    darkness = np.subtract(paper_under(crop.grey, width // 4), crop.grey, dtype=np.float32)
    darkness = darkness[:, width // 5 : -(width // 5) or None]
    darkest = (darkness - np.median(darkness, axis=0)).max(axis=1)  # less any upright rule
    inked = darkest > 0.45 * np.percentile(darkest, 90)
    runs = runs_of(inked)
    tall = runs[np.diff(runs)[:, 0] > 0.3 * height]
    return len(tall) > 1 and tall[1, 0] - tall[0, 1] > 0.04 * width


def _panel(colours: Pixels) -> tuple[int, int, int, int]:
    """Return the inside of a rectangle that lies on a plain surround, as in a screenshot."""
    step = max(colours.shape[:2]) // SIZE + 1
    grey = cv2.cvtColor(np.ascontiguousarray(colours[::step, ::step]), cv2.COLOR_RGB2GRAY)
    differs = (np.abs(grey - np.median(np.r_[grey[0], grey[-1]])) > 60).astype(np.uint8)
    x, y, width, height = cv2.boundingRect(differs)
    inside = differs[y + 2 : y + height - 2, x + 2 : x + width - 2]
    if min(inside.shape) > 24 and width > height / 2 and inside.mean() > 0.5:
        rim = np.r_[inside[0], inside[-1], inside[:, 0], inside[:, -1]]
        if rim.mean() > 0.97:
            return (x + 2) * step, (y + 2) * step, (x + width - 2) * step, (y + height - 2) * step
    return 0, 0, colours.shape[1], len(colours)


def _line_in(colours: Pixels) -> Crop | None:
    scale = min(1, SIZE / max(colours.shape[:2]))
    small = resized(colours, scale)
    outlines = Marks.of(np.asarray(cv2.Canny(cv2.blur(small, (2, 2)), 80, 200), np.uint8))
    if (outlines.areas > 12).sum() > MAX_OUTLINES:  # a sheet on a dark desk is one mark too
        return None
    page = whole(small, tallest=SIZE // 2)
    brush = np.ones((min(page.grey.shape) // 3 | 1,) * 2, np.uint8)
    darkness = cv2.morphologyEx(cv2.GaussianBlur(page.grey, (3, 3), 0), cv2.MORPH_BLACKHAT, brush)
    paper = float(np.median(darkness))
    inked = darkness > paper + max((float(darkness.max()) - paper) / 4, 8)
    ink = cv2.dilate(inked.astype(np.uint8), np.ones((2, 2), np.uint8))
    _, labels, marks, _ = cv2.connectedComponentsWithStats(ink)
    marks = marks[1:]  # left, top, width, height and area
    if not 0 < len(marks) < MAX_MARKS:
        return None
    tallest = int(marks[:, 3].argmax())
    x, y, width, height, _ = marks[tallest]
    lengths = marks[:, 2:4].max(axis=1)
    small_marks = ((lengths > 0.02 * max(ink.shape)) & (lengths < 0.3 * height)).sum()
    if small_marks > MAX_SMALL_MARKS:
        return None  # they are the writing, and the tallest mark is an edge or a grid
    marks = marks[lengths > 0.12 * height]
    corners, sizes = marks[:, :2], marks[:, 2:4]
    (left, top), (right, bottom) = corners.min(axis=0), (corners + sizes).max(axis=0)
    inner = (corners > (left, top)).all(axis=1) & (sizes < (width / 2, height / 2)).all(axis=1)
    is_ruled = (sizes[:, 0] > 0.97 * ink.shape[1]) & (sizes[:, 1] < 0.5 * height)
    has_margin = height > 0.97 * len(ink) and (np.abs(sizes[:, 1] / height - 0.5) < 0.3).any()
    mark = labels[y : y + height, x : x + width] == tallest + 1
    # The tallest mark must be a digit of the line, and not a frame, a grid or a margin.
    if (
        height < 0.7 * (bottom - top)
        or width > 2 * height
        or inner.sum() > 2 + (right - left) / height
        or is_ruled.any()
        or has_margin
        or ((len(marks) > 1 or small_marks) and _is_frame(mark))
        or _is_grid(mark)
    ):
        return None
    margins = np.multiply(MARGINS, bottom - top)
    box = np.add((left, top, right, bottom), np.r_[-margins, margins])
    if bottom - top > LARGE:  # closer up, a thick stroke could pass for a shadow
        crop = page.part(tuple(box))
        return Crop(crop.grey, scaling(1 / scale) @ crop.to_picture)
    box *= page.to_picture[0, 0] / scale
    x, y, right, bottom = box.clip(0).round().astype(int)
    inside = whole(colours[y:bottom, x:right])
    crop = inside.part(tuple((box - (x, y, x, y)) / inside.to_picture[0, 0]))
    return crop.shifted(x, y)


def _is_frame(mark: NDArray[np.bool_]) -> bool:
    """Whether a mark runs straight along three sides of its box, as the edge of a sheet does."""
    rim = min(mark.shape) // 8 + 1
    sides = (mark[:rim], mark[-rim:], mark.T[:rim], mark.T[-rim:])
    straight = sum(bool(side.any(axis=0).mean() > 0.9) for side in sides)
    return min(mark.shape) > 30 and straight >= 3


def _is_grid(mark: NDArray[np.bool_]) -> bool:
    """Whether a mark has more large holes than a few digits that touch can have."""
    holes = Marks.of(np.pad(~mark, 1, constant_values=True).view(np.uint8))
    return bool((holes.areas[1:] > 0.01 * mark.size).sum() > MAX_HOLES)
