"""Shows small arrays of numbers as colour."""

from functools import cache
from typing import override

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from digitpad.widgets.theme import PAPER
from digitpad_engine.arrays import Images

type Colours = NDArray[np.uint8]  # (height, width, 4)

# They differ in lightness as well as hue.
FOR, AGAINST, NEUTRAL = "#8dffb8", "#e0209a", "#4a5160"


def evidence_colours(image: Images, evidence: NDArray[np.float32]) -> Colours:
    colours = _blend(_rgba(PAPER), NEUTRAL, image / 255)
    strength = np.abs(evidence) ** 0.6  # so that weak evidence shows too
    colours = _blend(
        _blend(colours, FOR, strength * (evidence > 0)), AGAINST, strength * (evidence < 0)
    )
    return colours.astype(np.uint8)


def weight_colours(weights: NDArray[np.float32]) -> Colours:
    colours = _blend(_blend(_rgba(PAPER), FOR, weights.clip(0)), AGAINST, (-weights).clip(0))
    return colours.astype(np.uint8)


@cache
def glow(colour: str) -> NDArray[np.uint32]:
    """Return a pixel for each strength of a unit: from the paper, through a colour, to white."""
    strength = (np.arange(256) / 255) ** 0.6
    colours = _blend(
        _blend(_rgba(PAPER), colour, (1.5 * strength).clip(0, 1)), "white", strength**4
    )
    return np.asarray(colours.astype(np.uint32) @ (2**16, 2**8, 1, 2**24), np.uint32)


def _rgba(colour: str | QColor) -> NDArray[np.float64]:
    return np.array(QColor(colour).getRgb(), float)


def _blend(
    under: NDArray[np.float64], over: str | QColor, amount: NDArray[np.floating]
) -> NDArray[np.float64]:
    return np.asarray(under + (_rgba(over) - under) * amount[..., None])


class ShadeView(QWidget):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.image = QImage()
        self.setAccessibleName(name)

    def show_colours(self, colours: Colours) -> None:
        pixels, (height, width, _) = colours.tobytes(), colours.shape
        self.image = QImage(pixels, width, height, 4 * width, QImage.Format.Format_RGBA8888).copy()
        self.update()

    @override
    def paintEvent(self, event: QPaintEvent) -> None:
        if self.image.isNull():
            return
        ratio = self.devicePixelRatioF()
        zoom = ratio * min(self.width() / self.image.width(), self.height() / self.image.height())
        zoom = (int(zoom) or zoom) / ratio  # whole device pixels, where there is room
        with QPainter(self) as painter:
            size = (self.image.width() * zoom, self.image.height() * zoom)
            corner = ((self.width() - size[0]) // 2, (self.height() - size[1]) // 2)
            painter.drawImage(QRectF(*corner, *size), self.image)
