"""Separates ink from paper in a photograph."""

from typing import Literal

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from engine.ink.rules import Shades, without_rules
from engine.ink.strays import find_strays
from engine.ink.strokes import Points
from engine.ink.thinning import centre_lines

FAINTEST_INK = 0.07  # as a share of the paper's brightness
GRAINY = 12  # pieces to a mark: more means chalk, crayon or spray, whose gaps are filled in


def ink_pieces(colours: NDArray[np.uint8]) -> list[Points]:
    """Return the points along each connected piece of ink."""
    darkness = without_rules(_darkness(colours))
    pieces = _pieces(darkness)
    if (strays := find_strays(pieces)) and len(strays) < pieces.max():
        # They may have been darker than the writing, so that is measured again without them.
        darkness[ndimage.maximum_filter(np.isin(pieces, strays), 5)] = 0
        pieces = _pieces(darkness)
    return list(centre_lines(pieces))


def _darkness(colours: NDArray[np.uint8]) -> Shades:
    """Return how far each pixel stands out from the paper around it, from 0 to 1."""
    red, green, blue = colours.transpose(2, 0, 1)
    if not _is_dark_on_light(green // 2 + red // 4 + blue // 4):
        colours = 255 - colours
    # Once the paper's own colour is lifted to grey, ink of any colour is darkest in one channel.
    tint = np.median(colours[::8, ::8], axis=(0, 1))
    lift = (tint.max() - tint).astype(np.uint8)
    red, green, blue = (np.minimum(colours[..., n], 255 - lift[n]) + lift[n] for n in range(3))
    grey = np.minimum(np.minimum(red, green), blue)
    grey = ndimage.gaussian_filter(grey, 0.8)
    paper = _paper(grey).astype(np.float32)
    # Dividing cancels a shadow; the floor keeps the noise of a dark desk from growing with it.
    darkness = (paper - grey) / np.maximum(paper, max(1, 0.5 * paper.max()))
    return np.asarray(np.clip(darkness - np.median(darkness[::2, ::2]), 0, 1), np.float32)


def _is_dark_on_light(grey: NDArray[np.uint8]) -> bool:
    """Ink is thinner than the gaps in it, so it is the first to stand out as the scale grows."""
    small = grey[:: max(grey.shape) // 500 + 1, :: max(grey.shape) // 500 + 1]
    usual = int(np.median(small))
    rim = np.r_[small[0], small[-1], small[:, 0], small[:, -1]]
    if min((small == usual).mean(), (rim == usual).mean()) > 0.5:  # one flat colour, as on a screen
        return bool(small.mean() <= usual)
    stroke = max(small.shape) * (int(np.ptp(small)) / 2) ** 3  # what one fair line adds up to
    # Fine lines settle it first. A thick pen needs wide surroundings, or it would be the majority.
    for parts, steps in ((24, 120), (12, 32), (4, 32)):
        step = max(1, max(small.shape) // steps)
        around = ndimage.median_filter(small[::step, ::step], 15, mode="reflect")
        around = around.repeat(step, 0).repeat(step, 1)[: len(small), : small.shape[1]]
        # The closing leaves out the edges of wide things, and the median the gaps between strokes.
        darker = np.minimum(around, _closed(small, parts)).astype(np.float32) - small
        lighter = small - np.maximum(around, 255 - _closed(255 - small, parts)).astype(np.float32)
        dark, light = (float((each.clip(0) ** 3).sum()) for each in (darker, lighter))
        if max(dark, light) > max(4 * min(dark, light), 5 * stroke):
            break
    return dark >= light


def _closed(
    grey: NDArray[np.uint8], parts: int, beyond: Literal["edge", "maximum"] = "edge"
) -> NDArray[np.uint8]:
    """Paint over every dark thing narrower than a part of the picture.

    The edges are taken to go on outwards, so that a strip of desk counts as wide.
    """
    half = max(grey.shape) // parts // 2 + 1
    closed = ndimage.grey_closing(np.pad(grey, half, beyond), (2 * half + 1,) * 2)
    return np.asarray(closed[half:-half, half:-half])


def _paper(grey: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """Paint over the ink with the smallest brush that covers it, as that follows shadows best."""
    if _is_drawn_on_a_screen(grey):
        return np.full_like(grey, grey.max())  # so even a wide blot, or ink on the edge, is ink
    paper = _closed(grey, 40)
    for parts in (16, 7, 3):
        wider = _closed(grey, parts)
        strong = np.ptp(wider - grey) // 2
        if (paper - grey > strong).sum() > 0.8 * (wider - grey > strong).sum():
            return wider if parts == 16 else paper
        paper = wider
    return paper


def _is_drawn_on_a_screen(grey: NDArray[np.uint8]) -> bool:
    """Whether the paper is one flat colour, with no shadow reaching in from an edge."""
    if (grey == grey.max()).mean() < 0.3:
        return False
    paper = _closed(grey, 4, beyond="maximum")
    return bool(np.r_[paper[0], paper[-1], paper[:, 0], paper[:, -1]].min() > int(grey.max()) - 16)


def _pieces(darkness: Shades) -> NDArray[np.int32]:
    """Number the marks that are dark enough somewhere, each cut at a share of its own darkness."""
    peak = float(ndimage.uniform_filter(darkness, 2).max())
    noise = float(np.percentile(darkness[::2, ::2], 60)) * 12
    # Widening lets the faint parts of a broken stroke count with its dark ones.
    faint = darkness > max(0.15 * peak, FAINTEST_INK / 2)
    marks, count = ndimage.label(ndimage.maximum_filter(faint, 7))
    peaks = np.zeros(count + 1, np.float32)
    np.maximum.at(peaks, marks.ravel(), darkness.ravel())
    cut = 0.5 if peak > 0.9 else 0.28  # ink at full strength has no faint parts to save
    levels = np.where(peaks > max(0.4 * peak, FAINTEST_INK, min(noise, 0.3)), cut * peaks, np.inf)
    levels[0] = np.inf
    pieces, count = ndimage.label(darkness > levels[marks], np.ones((3, 3)))
    if count > GRAINY * (is_ink := np.isfinite(levels)).sum():
        pieces, _ = ndimage.label(ndimage.minimum_filter(is_ink[marks], 7), np.ones((3, 3)))
    return np.asarray(pieces)
