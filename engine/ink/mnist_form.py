"""Brings a drawing to MNIST's form: fitted into 20×20, centred by mass, with MNIST's pen."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from engine.arrays import SIDE, Images
from engine.ink.drawing import Drawing
from engine.ink.strokes import FINE, cover, shade

FIT = 20
MNIST_PEN = 2.4  # the usual width of a stroke in MNIST, in pixels

Box = tuple[float, float, float, float]  # left, top, right and bottom, in the drawing's units


@dataclass(frozen=True, eq=False)
class Digit:
    image: Images
    box: Box


def find_digit(drawing: Drawing) -> Digit | None:
    """Return what the models are to see, or None where there is no ink."""
    if drawing.base is None:
        return _redraw(drawing)
    picture = drawing.picture()
    rows, columns = np.nonzero(picture)
    if not len(rows):
        return None
    box = (int(columns.min()), int(rows.min()), int(columns.max()) + 1, int(rows.max()) + 1)
    if np.array_equal(picture, drawing.base):  # a table's image is in MNIST's form already
        return Digit(picture, box)
    return Digit(_refit(picture, box), box)


def _redraw(drawing: Drawing) -> Digit | None:
    """Draw the strokes again at MNIST's size, so that their own size and place do not matter."""
    inked = [stroke.points for stroke in drawing.strokes if not stroke.erases]
    if not inked:
        return None
    extent = np.ptp(np.vstack(inked), axis=0).max() or 1.0
    path, _ = drawing.paths(spacing=extent / (2 * FIT * FINE))
    if not len(path):
        return None
    low, high = path.min(axis=0), path.max(axis=0)
    # A tap has no size, and stays a dot.
    path = (path - (low + high) / 2) * (FIT - MNIST_PEN) / ((high - low).max() or 1.0) + SIDE / 2
    # Rounding keeps the last bit of a float from deciding which fine cell a point is in.
    path = path.round(6)
    path += _shift_to_centre(shade(cover(path, MNIST_PEN)))
    image = (shade(cover(path, MNIST_PEN)) * 255).round().astype(np.uint8)
    return Digit(image, (float(low[0]), float(low[1]), float(high[0]), float(high[1])))


def _refit(picture: Images, box: tuple[int, int, int, int]) -> Images:
    ink = Image.fromarray(picture).crop(box)
    size = [max(1, round(length * FIT / max(ink.size))) for length in ink.size]
    ink = ink.resize((size[0], size[1]), Image.Resampling.BICUBIC)
    left, top = _shift_to_centre(np.asarray(ink, np.float32)).round().astype(int)
    page = Image.new("L", (SIDE, SIDE))
    page.paste(ink, (int(left), int(top)))
    return np.array(page)


def _shift_to_centre(ink: NDArray[np.float32]) -> NDArray[np.float64]:
    """Return the x and y that move the centre of mass to pixel (14, 14), where MNIST has it."""
    profiles = (ink.sum(axis=0), ink.sum(axis=1))
    return np.array([SIDE / 2 - mass @ np.arange(len(mass)) / mass.sum() for mass in profiles])
