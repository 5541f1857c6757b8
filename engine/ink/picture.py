"""A picture of handwriting, once its ink has been found."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from engine.ink.strokes import Points

SUFFIXES = (".png", ".jpg", ".jpeg", ".bmp", ".webp", ".tif", ".tiff")


@dataclass(frozen=True, eq=False)
class Picture:
    name: str
    size: tuple[int, int]  # of the original, upright; the pieces are in its pixels
    pieces: list[Points]
    preview: NDArray[np.uint8] | None  # (height, width, 3)
