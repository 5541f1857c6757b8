"""The first stage: from a picture to a level page, with its rules apart from its writing."""

from dataclasses import dataclass

import cv2
import numpy as np

from digitpad_engine.reading.ink import SMALLEST_WRITING, darkness_of, inked, strong, writing_height
from digitpad_engine.reading.paper import dark_on_light
from digitpad_engine.reading.perspective import levelling
from digitpad_engine.reading.pixels import (
    Marks,
    Matrix,
    Pixels,
    closed,
    mapped,
    opened,
    quarter_turned,
    resized,
    scaling,
    straight_lines,
)
from digitpad_engine.reading.rules import Rules, find_rules, without_rules

# These were tuned on the even-numbered pages.
FIRST_LOOK = 1_100  # pixels: the side of a square as large as the picture at which it is levelled
FIRST_BRUSH = 0.08  # of its shorter side
SPANNING = 0.75  # of all the ink's width or height, which only a rule reaches across
BRUSH = 0.8  # heights of the writing: wider marks are shadows or shading
GRAINS = 0.03  # likewise, the gaps in a stroke of chalk or crayon
CLOSE_UP = 90  # pixels: the height of writing that is all but alone in the picture
MISJUDGED = 1.4  # the factor by which a first look may miss the writing's height
GOOD_HEIGHT = 34  # pixels, at which writing is read
MAX_ENLARGEMENT = 1.8
MIN_PIXELS, MAX_PIXELS = 3e5, 12e6
MAX_SPREAD = 0.8  # of the picture's size: how far from its middle the level page may reach


@dataclass(frozen=True, eq=False)
class LevelPage:
    writing: Pixels  # darkness, without the rules
    rules: Rules
    height: float  # of the usual character
    to_picture: Matrix

    def turned(self, turns: int) -> "LevelPage":
        """Turn it clockwise by quarters."""
        writing, back = quarter_turned(self.writing, turns)
        masks = [quarter_turned(mask, turns)[0] for mask in (self.rules.across, self.rules.down)]
        if turns % 2:
            masks.reverse()
        return LevelPage(writing, Rules(*masks), self.height, self.to_picture @ back)


def straightened(colours: Pixels, to_picture: Matrix) -> LevelPage:
    grey = dark_on_light(colours, is_uneven=True)
    first_scale = min(1, FIRST_LOOK / grey.size**0.5)
    small = resized(grey, first_scale)
    darkness, paper = darkness_of(small, max(15, FIRST_BRUSH * min(small.shape)))
    ink = inked(darkness, 9)
    height = _height_in(strong(darkness), ink)
    to_level = levelling(ink, paper, height)

    to_level = to_level @ scaling(first_scale)
    page = _level_page(grey, to_level, first_scale, height / first_scale, to_picture)
    # Writing that touches the rules shows its size only once they are gone.
    found = writing_height(strong(page.writing)) or page.height
    if not 1 / MISJUDGED < found / page.height < MISJUDGED:
        better = height / first_scale * found / page.height
        page = _level_page(grey, to_level, first_scale, better, to_picture)
    return page


def _level_page(
    grey: Pixels, to_level: Matrix, level_scale: float, height: float, to_picture: Matrix
) -> LevelPage:
    """`to_level` reduces the picture by `level_scale`, and `height` is in the picture's pixels."""
    scale = max(GOOD_HEIGHT / height, (MIN_PIXELS / grey.size) ** 0.5)
    scale = min(scale, MAX_ENLARGEMENT, (MAX_PIXELS / grey.size) ** 0.5)
    reduction = min(scale, 1)
    darkness, _ = darkness_of(resized(grey, reduction), BRUSH * height * reduction)
    to_page, size = _framed(scaling(scale / level_scale) @ to_level, grey.shape, scale)
    warped = cv2.warpPerspective(darkness, to_page @ scaling(1 / reduction), size)
    darkness, height = np.asarray(warped, np.uint8), height * scale
    rules = find_rules(darkness, height)
    writing = without_rules(darkness, rules, height)
    if height > CLOSE_UP:
        writing = _pen_strokes(writing, height)
        # Rules that lie far closer than the writing is high are the paper's, and make no cells.
        if len(Marks.of(rules.across).areas) * height > 2 * len(writing):
            rules = Rules(np.zeros_like(writing), np.zeros_like(writing))
    return LevelPage(writing, rules, height, to_picture @ np.linalg.inv(to_page))


def _pen_strokes(darkness: Pixels, height: float) -> Pixels:
    """Fill the gaps in strokes of chalk, and drop the lines that are far thinner than the pen."""
    filled = closed(darkness, GRAINS * height, GRAINS * height)
    depths = cv2.distanceTransform(strong(filled), cv2.DIST_L2, 3)
    if not depths.any():
        return darkness
    half_pen = float(np.percentile(depths[depths > 0], 85))
    return opened(filled, half_pen, half_pen)


def _height_in(ink: Pixels, faint_too: Pixels) -> float:
    """Writing that touches rules is one mark with them, so the longest lines are taken away."""
    _, _, width, height = cv2.boundingRect(faint_too)
    rest = ink.copy()
    step = min(ink.shape) // 700 + 1
    for ends in straight_lines(faint_too, SPANNING * min(width, height), 3, step):
        if (np.ptp(ends, axis=0) > SPANNING * np.array([width, height])).any():
            start, end = ends.astype(int).tolist()
            cv2.line(rest, start, end, (0,), 7)
    rest = closed(ink & closed(rest, 13, 13), 3, 3)  # which mends the strokes that crossed them
    return writing_height(rest) or writing_height(ink) or SMALLEST_WRITING


def _framed(
    to_level: Matrix, shape: tuple[int, ...], zoom: float
) -> tuple[Matrix, tuple[int, int]]:
    """Shift a map so that the level page begins at 0, and return that page's width and height."""
    height, width = shape
    corners = np.array([(0, 0), (width, 0), (width, height), (0, height), (width / 2, height / 2)])
    *level, middle = mapped(corners, to_level)
    reach = MAX_SPREAD * max(shape) * zoom
    places = np.clip(level, middle - reach, middle + reach)
    left, top = places.min(axis=0)
    right, bottom = places.max(axis=0)
    return scaling(1, -left, -top) @ to_level, (
        max(8, round(right - left)),
        max(8, round(bottom - top)),
    )
