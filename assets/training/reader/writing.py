"""What the generators hand on: ink without paper, and then a whole strip with its label."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

UNIT = 40  # pixels that a digit is high, before it is scaled into a strip
VISIBLE = 0.1  # darkness

Grey = NDArray[np.uint8]  # dark ink on light paper
Darkness = NDArray[np.float32]  # 0 for paper, and about 1 for ink
Span = tuple[float, float]  # the left and right of a character, in pixels


@dataclass(frozen=True, eq=False)
class Writing:
    ink: Darkness  # cropped to the ink
    text: str  # in the reader's alphabet
    spans: tuple[Span, ...] = ()  # one for each character of the text, or none if unknown


@dataclass(frozen=True, eq=False)
class LabelledStrip:
    strip: Darkness  # (HEIGHT, width), as `stretched` gives it
    text: str
    source: str  # the real set or the generator that it comes from
    spans: tuple[Span, ...] = ()


def cropped(ink: Darkness) -> Darkness:
    left, top, width, height = cv2.boundingRect((ink > VISIBLE).astype(np.uint8))
    return ink[top : top + height, left : left + width]
