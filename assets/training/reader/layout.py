"""Scales writing into a strip, and sets other writing around it."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from assets.training.reader import paper
from assets.training.reader.dice import chance, one_of
from assets.training.reader.writing import UNIT, Darkness, Grey, Span, Writing
from digitpad_engine.ink.strips import HEIGHT

NARROWEST = 16  # pixels of a strip
FLAT = 0.6 * UNIT  # lower writing, such as a dash, is not enlarged to fill its strip
TALL = 1.4 * UNIT  # higher writing has a ring or a fraction, and small digits as it is
SQUARE = 0.4  # the share of lone characters whose strip is at least square


@dataclass(frozen=True, eq=False)
class Photo:
    grey: Grey
    width: int  # pixels, when it is HEIGHT high
    spans: tuple[Span, ...]  # at that size


@dataclass(frozen=True, eq=False)
class Layout:
    ink: Darkness  # the whole strip
    tall: float  # pixels that a digit is high
    extent: paper.Extent
    spans: tuple[Span, ...]

    @property
    def shape(self) -> paper.Shape:
        return HEIGHT, self.ink.shape[1]

    def photo(self, grey: Grey) -> Photo:
        return Photo(grey, self.ink.shape[1], self.spans)


def laid_out(
    random: Generator, writing: Writing, fill: float, margin: float, least_width: float = 0
) -> Layout:
    """Scale the ink to fill a share of the height, with a margin in digit heights beside it."""
    height, width = writing.ink.shape
    if height > TALL:
        fill = max(fill, random.uniform(0.65, 0.95))
    scale = fill * HEIGHT / (height if height > FLAT else UNIT)
    ink = _scaled(writing.ink, scale)
    tall = min(UNIT * scale, HEIGHT)
    spare = max(2 * margin * tall, least_width - ink.shape[1], NARROWEST - ink.shape[1])
    if len(writing.text) == 1 and chance(random, SQUARE):
        spare = max(spare, HEIGHT - ink.shape[1])
    left = round(spare * random.beta(2, 2)) if spare > 0 else 0
    top = round((HEIGHT - len(ink)) * random.beta(3, 3))
    page = _pasted(ink, (HEIGHT, ink.shape[1] + round(spare)), left, top)
    extent = paper.Extent(left, top, left + ink.shape[1], top + len(ink))
    across = ink.shape[1] / width
    spans = tuple((left + start * across, left + end * across) for start, end in writing.spans)
    return Layout(page, tall, extent, spans)


def narrowed(writing: Writing, share: float) -> Writing:
    ink = cv2.resize(writing.ink, None, fx=share, fy=1, interpolation=cv2.INTER_AREA)
    spans = tuple((left * share, right * share) for left, right in writing.spans)
    return Writing(np.asarray(ink, np.float32), writing.text, spans)


def _scaled(ink: Darkness, scale: float) -> Darkness:
    height, width = ink.shape
    size = (max(1, round(width * scale)), max(1, round(height * scale)))
    small = cv2.resize(ink, size, interpolation=cv2.INTER_AREA)
    return np.asarray(small / max(float(small.max()), 0.1), np.float32)


def _pasted(ink: Darkness, shape: paper.Shape, left: float, top: float) -> Darkness:
    shift = np.array([[1.0, 0.0, round(left)], [0.0, 1.0, round(top)]])
    return np.asarray(cv2.warpAffine(ink, shift, shape[::-1], flags=cv2.INTER_NEAREST))


def neighbour(random: Generator, layout: Layout, other: Writing) -> Darkness:
    """Return the edge of the next cell's writing, too little of it to be read."""
    ink = _scaled(other.ink, layout.tall / UNIT)
    height, width = ink.shape
    extent = layout.extent
    strip_width = layout.shape[1]
    reach = random.uniform(0.08, 0.28) * layout.tall
    left = random.uniform(-width / 2, strip_width - width / 2)
    top = extent.top + random.normal(0, 3)
    match one_of(random, ("above", "above", "below", "below", "left", "right")):
        case "above":
            top = min(reach, extent.top + 1) - height
        case "below":
            top = max(HEIGHT - reach, extent.bottom - 1)
        case "left":
            left = min(0.7 * reach, extent.left - 2) - width
        case _:
            left = max(strip_width - 0.7 * reach, extent.right + 2)
    return _pasted(ink, layout.shape, left, top)


def show_through(random: Generator, layout: Layout, other: Writing) -> Darkness:
    mirrored = np.ascontiguousarray(_scaled(other.ink, layout.tall / UNIT)[:, ::-1])
    left = random.uniform(-10, layout.shape[1] - 10)
    page = _pasted(mirrored, layout.shape, left, random.uniform(-8, 18))
    blurred = cv2.GaussianBlur(page, (0, 0), random.uniform(0.8, 1.6))
    return np.asarray(blurred * random.uniform(0.1, 0.4))
