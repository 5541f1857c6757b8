"""Brings ink to MNIST's form: fitted into 20×20, centred by mass, with MNIST's pen."""

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image

from digitpad_engine.arrays import SIDE, Images
from digitpad_engine.ink.strokes import render

FIT = 20
MNIST_PEN = 2.1  # pixels: a little under MNIST's usual width, which keeps small loops open


def in_mnist_form(paths: NDArray[np.float64], pens: ArrayLike = MNIST_PEN) -> Images:
    """Draw (count, points, 2) centre lines again, whatever their size, place and pen."""
    low, high = paths.min(axis=1, keepdims=True), paths.max(axis=1, keepdims=True)
    size = (high - low).max(axis=2, keepdims=True)
    # A tap has no size, and stays a dot.
    scale = (FIT - np.reshape(pens, (-1, 1, 1))) / np.where(size > 0, size, 1)
    paths = (paths - (low + high) / 2) * scale + SIDE / 2
    paths += _shift_to_centre(render(paths, pens))[:, None]
    return (render(paths, pens) * 255).round().astype(np.uint8)


def refitted(picture: Images) -> Images:
    """Fit and centre a 28×28 picture whose pen is MNIST's already."""
    ink = Image.fromarray(picture)
    ink = ink.crop(ink.getbbox())
    width, height = (max(1, round(length * FIT / max(ink.size))) for length in ink.size)
    ink = ink.resize((width, height), Image.Resampling.BICUBIC)
    left, top = _shift_to_centre(np.asarray(ink, np.float32)[None])[0].round().astype(int)
    page = Image.new("L", (SIDE, SIDE))
    page.paste(ink, (int(left), int(top)))
    return np.array(page)


def _shift_to_centre(ink: NDArray[np.float32]) -> NDArray[np.float64]:
    """Return each image's x and y that move its mass to pixel (14, 14), where MNIST has it."""
    profiles = (ink.sum(axis=1), ink.sum(axis=2))
    centres = [mass @ np.arange(mass.shape[1]) / mass.sum(axis=1) for mass in profiles]
    return np.asarray(SIDE / 2 - np.stack(centres, axis=1))
