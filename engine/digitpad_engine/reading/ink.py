"""A page's ink, as darkness from 0 to 255 against the paper around it."""

import cv2
import numpy as np
from numpy.typing import NDArray

from digitpad_engine.reading.paper import paper_under
from digitpad_engine.reading.pixels import Marks, Pixels, closed, dilated

# These were tuned on the even-numbered pages.
FAINTEST = 16  # darkness, below which is the paper's grain
SURELY_INK = 30  # and which some pixel of a mark must reach
GRAIN = 4  # times the paper's usual darkness, where that is more
EDGE_SHARE = 0.35  # of the darkest ink nearby, at which a stroke is taken to end
DESK = 0.45  # of the paper's brightness
FEW, MANY = 3, 12  # characters
SMALLEST_WRITING = 7  # pixels


def darkness_of(grey: Pixels, brush: float) -> tuple[Pixels, Pixels]:
    """Return the darkness, and the paper."""
    # The blurred picture has less grain, and the sharp one keeps a shadow's edge in its place.
    blurred = np.asarray(cv2.blur(grey, (3, 3)), np.uint8)
    paper = np.minimum(paper_under(blurred, brush), paper_under(grey, brush))
    level = int(np.percentile(paper[::8, ::8], 90))
    # Deep shade is not lifted all the way, as that would turn its grain into ink.
    darkness = cv2.divide(cv2.subtract(paper, grey), np.maximum(paper, level // 2 + 1), scale=255)
    grain = int(np.median(darkness[::4, ::4]))
    darkness = cv2.subtract(darkness, np.full_like(darkness, grain))
    return np.asarray(darkness * _sheet_in(paper, level), np.uint8), paper


def inked(darkness: Pixels, reach: float) -> Pixels:
    """Return a mask of the strokes. Faint ones count, unless far darker ink is within reach."""
    smooth = np.asarray(cv2.GaussianBlur(darkness, (3, 3), 0), np.uint8)
    grain = GRAIN * float(np.percentile(smooth[::3, ::3], 70))
    limit = cv2.convertScaleAbs(dilated(smooth, reach, reach), alpha=EDGE_SHARE)
    marks = Marks.of(
        (smooth > np.maximum(limit, min(max(FAINTEST, round(grain)), 40))).view(np.uint8)
    )
    return marks.mask(
        marks.touching((smooth >= min(max(SURELY_INK, 1.8 * grain), 80)).view(np.uint8))
    )


def writing_height(mask: Pixels) -> float | None:
    """Return the usual size of a character, whichever way up it lies."""
    marks = Marks.of(mask)
    shorter, longer = np.sort([marks.widths, marks.heights], axis=0)
    is_large = (longer >= SMALLEST_WRITING) & (marks.areas >= 1.5 * longer)
    is_large &= ~_are_grids(marks, mask)
    # A word is as high as its shorter side, and a lone character as its longer.
    is_word = longer > 1.8 * shorter
    sizes = np.where(is_word, 1.15 * shorter, longer)
    is_telling = is_large & (longer < 10 * shorter) & (sizes >= SMALLEST_WRITING)
    if (is_telling & ~is_word).sum() < FEW:
        sizes = np.where(is_word & (marks.heights > marks.widths), longer, sizes)
        is_telling = is_large
    if not is_telling.any():
        return None
    sizes, weights = sizes[is_telling], marks.areas[is_telling].astype(float)
    # Among a few characters, specks must not outnumber them; among many, a logo must not outweigh.
    if (weights > 0.02 * np.sort(weights)[-FEW:].min()).sum() > MANY:
        weights = np.minimum(sizes, 3 * np.percentile(sizes, 80))
    return float(np.quantile(sizes, 0.7, weights=weights, method="inverted_cdf"))


def _are_grids(marks: Marks, mask: Pixels) -> NDArray[np.bool_]:
    """Say which marks have far more length of line than writing of their size has."""
    outline = mask > cv2.erode(closed(mask, 5, 5), np.ones((3, 3), np.uint8))
    lengths = np.bincount(marks.labels[outline], minlength=len(marks.areas) + 1)[1:] / 2
    is_sparse = marks.areas < 0.2 * marks.widths * marks.heights
    return np.asarray(lengths > np.where(is_sparse, 3, 6) * (marks.widths + marks.heights))


def strong(darkness: Pixels) -> Pixels:
    """Return a mask of the darker strokes, which stains and grain do not join together."""
    mask = inked(darkness, 9)
    smooth = np.asarray(cv2.GaussianBlur(closed(darkness, 3, 3), (3, 3), 0), np.uint8)
    level = np.percentile(smooth[mask > 0], 90) if mask.any() else 0
    return np.asarray(closed(mask, 3, 3) & (smooth > 0.4 * level))


def _sheet_in(paper: Pixels, level: int) -> Pixels:
    """Return a mask of the sheet, where a far darker desk lies around it, and else of all."""
    step = max(paper.shape) // 300 + 1
    bright = (paper[::step, ::step] > DESK * level).view(np.uint8)
    outlines, _ = cv2.findContours(bright, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    large = [outline for outline in outlines if cv2.contourArea(outline) > 0.05 * bright.size]
    if not large:
        return np.ones_like(paper)
    hull = cv2.convexHull(np.vstack(large))
    left, top, width, height = cv2.boundingRect(hull)
    touched = (left == 0, top == 0, left + width == bright.shape[1], top + height == len(bright))
    if sum(touched) > 2:  # what is dark may then be a shadow
        return np.ones_like(paper)
    sheet = cv2.fillConvexPoly(np.zeros_like(paper), hull * step, (1,))
    return np.asarray(cv2.erode(sheet, np.ones((2 * step + 1,) * 2, np.uint8)), np.uint8)
