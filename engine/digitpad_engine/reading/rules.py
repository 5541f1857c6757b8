"""Tells a level page's rules from its writing, and rubs them out."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from digitpad_engine.reading.pixels import Marks, Pixels, closed, dilated, opened

# These were tuned on the even-numbered pages. Lengths are in heights of the writing.
STRAIGHT = 1.2  # a curved rule is straight enough over this length
LONG = 6  # no stroke of a pen is
WHOLE = 0.55  # of a table's extent, which a short rule must cross
EVEN = 0.5  # the share of its mean darkness that a rule keeps all along
FAINTEST = 9  # darkness along a whole stretch


@dataclass(frozen=True, eq=False)
class Rules:
    """Masks."""

    across: Pixels
    down: Pixels


def find_rules(darkness: Pixels, height: float) -> Rules:
    across, down = (Marks.of(_stretches(side, height)) for side in (darkness, _swapped(darkness)))
    # In a close-up, a rule is short beside the writing, but still runs right across.
    _, _, *extents = cv2.boundingRect((darkness > 2 * FAINTEST).view(np.uint8))
    across_mask, down_mask = (
        marks.mask(
            (marks.widths > np.clip(0.8 * extent, 1.1 * height, LONG * height))
            | (marks.widths == marks.labels.shape[1])
        )
        for marks, extent in zip((across, down), extents, strict=True)
    )
    # A box's sides are short, but each runs from one line to another.
    is_side = _spans(down, _swapped(across.mask(across.areas > 0)), height)
    sides = _swapped(down_mask | down.mask(is_side))
    across_mask = _with_short_rules(across, across_mask, sides, height)
    down_mask = _with_short_rules(down, down_mask, _swapped(across_mask), height)
    return Rules(across_mask, _swapped(down_mask))


def _with_short_rules(stretches: Marks, rules: Pixels, crossing: Pixels, height: float) -> Pixels:
    """A stroke may span one cell too, but lines up with no rule and crosses no whole table."""
    frames = Marks.of(dilated(crossing | rules | stretches.mask(stretches.areas > 0), 3, 3))
    in_line = stretches.touching(dilated(rules, LONG * height, 5))
    is_rule = _spans(stretches, crossing, height) | in_line & (stretches.widths > LONG * height / 2)
    for mark in np.flatnonzero(is_rule & ~in_line).tolist():
        x, y = stretches.pixels(mark)
        is_rule[mark] = np.ptp(x) > WHOLE * frames.widths[frames.labels[y[0], x[0]] - 1]
    return rules | stretches.mask(is_rule)


def without_rules(darkness: Pixels, rules: Rules, height: float) -> Pixels:
    """Keep a rule's pixels only where they are darker than the rule, or a stroke passes through."""
    masks = [dilated(rules.across, 5, 3), dilated(rules.down, 3, 5)]
    beside = darkness * (1 - (masks[0] | masks[1]))
    length, gap = STRAIGHT * height, max(9, 0.35 * height)
    shades = np.maximum(
        dilated(opened(dilated(darkness, 1, 3), length, 1), length, 3) * masks[0],
        dilated(opened(dilated(darkness, 3, 1), 1, length), 3, length) * masks[1],
    )
    darker = cv2.subtract(darkness, cv2.convertScaleAbs(shades, alpha=1.25))
    passing = np.maximum(closed(beside, 1, gap) * masks[0], closed(beside, gap, 1) * masks[1])
    return np.asarray(np.maximum(np.maximum(beside, darker), np.minimum(passing, darkness)))


def _swapped(image: Pixels) -> Pixels:
    return np.asarray(cv2.transpose(image), np.uint8)


def _stretches(darkness: Pixels, height: float) -> Pixels:
    """Return a mask of the level, thin and unbroken stretches of darkness."""
    thick = dilated(np.asarray(cv2.blur(darkness, (3, 1)), np.uint8), 1, 3)
    length = int(min(STRAIGHT * height, max(height, darkness.shape[1] / 3), darkness.shape[1]))
    level = opened(thick, length, 1)
    # A blurred line of print is level too, but thick.
    thin = level - opened(level, 1, max(11, 0.45 * height))
    # And the feet of its letters nearly join, but are far darker than the gaps between them.
    is_even = level > cv2.convertScaleAbs(cv2.blur(thick, (length, 1)), alpha=EVEN)
    limit = np.maximum(dilated(thin, 1, 7) // 2, FAINTEST)
    return closed(((thin > limit) & is_even).view(np.uint8), 0.5 * height, 1)


def _spans(stretches: Marks, crossing: Pixels, height: float) -> NDArray[np.bool_]:
    """Say which stretches reach from one crossing line to another."""
    spans = np.zeros(len(stretches.areas), bool)
    crossing = dilated(crossing, 7, 7)
    for mark in np.flatnonzero(stretches.touching(crossing)).tolist():
        x, y = stretches.pixels(mark)
        met = x[crossing[y, x] > 0]
        spans[mark] = np.ptp(met) > max(STRAIGHT * height, 0.7 * np.ptp(x))
    return spans
