"""Separates ink from paper in a photograph, and thins it to centre lines."""

from collections.abc import Iterator
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from engine.ink.rules import Shades, without_rules
from engine.ink.strokes import Points

FAINTEST_INK = 0.07  # as a share of the paper's brightness
PEN_TO_DIGIT = 0.28  # anything wider than this is a filled shape, and is not thinned away


def ink_pieces(colours: NDArray[np.uint8]) -> list[Points]:
    """Return the points along each connected piece of ink."""
    darkness = without_rules(_darkness(colours))
    pieces = _pieces(darkness)
    if (strays := _strays(pieces)) and len(strays) < pieces.max():
        # They may have been darker than the writing, so that is measured again without them.
        darkness[ndimage.maximum_filter(np.isin(pieces, strays), 5)] = 0
        pieces = _pieces(darkness)
    return list(_centre_lines(pieces))


def _darkness(colours: NDArray[np.uint8]) -> Shades:
    """Return how far each pixel stands out from the paper around it, from 0 to 1."""
    red, green, blue = colours.transpose(2, 0, 1)
    # Ink of any colour is darkest in one channel, or on dark paper lightest in one.
    if _is_dark_on_light(green // 2 + red // 4 + blue // 4):
        grey = np.minimum(np.minimum(red, green), blue)
    else:
        grey = 255 - np.maximum(np.maximum(red, green), blue)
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
    return np.asarray(ndimage.label(darkness > levels[marks], np.ones((3, 3)))[0])


def _strays(pieces: NDArray[np.int32]) -> list[int]:
    """Return the pieces that are not writing: rules cut by a crop, a sheet's rim, a frame."""
    height, width = pieces.shape
    strays, areas = [], ndimage.find_objects(pieces)
    heights = np.array([rows.stop - rows.start for rows, _ in areas])
    slim = heights > 20 * np.array([columns.stop - columns.start for _, columns in areas])
    writing = heights[~slim].max(initial=0)  # a slim piece of about this height is a 1
    for number, (rows, columns) in enumerate(areas, 1):
        tall, wide = rows.stop - rows.start, columns.stop - columns.start
        side_gap = min(columns.start, width - columns.stop) / width
        is_level = wide > 4 * tall if side_gap == 0 else wide > max(20 * tall, 0.8 * width)
        is_upright = slim[number - 1] and tall > max(1.25 * writing, 0.85 * height)
        if is_level or (is_upright and side_gap < 0.06):
            strays.append(number)
        elif tall > height / 2 and wide > width / 2:
            rim = min(tall, wide) // 25 + 1
            inside = pieces[rows, columns][rim:-rim, rim:-rim]
            if inside.any() and not (inside == number).any():
                strays.append(number)
    return strays


def _centre_lines(pieces: NDArray[np.int32]) -> Iterator[Points]:
    for number, (rows, columns) in enumerate(ndimage.find_objects(pieces), 1):
        ink = np.pad(pieces[rows, columns] == number, 1)
        if max(ink.shape) < 8:  # too small to read
            continue
        # A small digit's strokes are a few pixels wide, too few to have a ridge until enlarged.
        zoom = max(1, min(3, round(190 / max(ink.shape))))
        if zoom > 1:
            ink = (
                ndimage.uniform_filter(np.kron(ink, np.ones((zoom, zoom), np.float32)), zoom + 1)
                >= 0.5
            )
        depth = ndimage.distance_transform_edt(ink)
        on_ridge = ink & (depth >= ndimage.maximum_filter(depth, 5) - 1.4)
        down, across = np.nonzero(on_ridge | (depth > PEN_TO_DIGIT / 2 * max(ink.shape)))
        points = np.c_[across, down]
        # Far more points than the 28×28 image can tell apart would only cost time.
        _, kept = np.unique((points * 100 / max(ink.shape)).astype(int) @ (1, 2**20), True)
        if len(kept):
            yield (points[kept] + 0.5) / zoom + (columns.start - 1, rows.start - 1)
