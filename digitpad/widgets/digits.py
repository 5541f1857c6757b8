"""Shows 28×28 images with crisp, equal pixels at any screen scale."""

from typing import override

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent, qRgb
from PySide6.QtWidgets import QWidget

from digitpad.widgets.theme import PAPER
from digitpad_engine.arrays import SIDE, Images

_paper = QColor(PAPER)
_low = np.array([_paper.red(), _paper.green(), _paper.blue()])
_SHADES = np.array([qRgb(*(_low + (255 - _low) * ink // 255)) for ink in range(256)], np.uint32)


def crisp_square(area: QRectF, scale: float) -> QRectF:
    """Return the largest centred square whose 28 cells are each whole device pixels."""
    x, y, width, height = area.x(), area.y(), area.width(), area.height()
    side = max(1, int(min(width, height) * scale / SIDE)) * SIDE / scale
    left, top = x + (width - side) / 2, y + (height - side) / 2
    return QRectF(round(left * scale) / scale, round(top * scale) / scale, side, side)


def paint_digit(
    painter: QPainter, area: QRectF, image: Images | None, crisp: bool = True
) -> QRectF:
    """Paint an image, or blank paper for None, and return the square that it took."""
    square = crisp_square(area, painter.device().devicePixelRatioF()) if crisp else area
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, not crisp)
    if image is None:
        painter.fillRect(square, _paper)
        return square
    pixels = _SHADES.take(image).tobytes()
    painter.drawImage(square, QImage(pixels, SIDE, SIDE, QImage.Format.Format_RGB32))
    return square


class DigitView(QWidget):
    def __init__(self, name: str, side: int = 4 * SIDE) -> None:
        super().__init__()
        self.image: Images | None = None
        self.setAccessibleName(name)
        self.setFixedSize(side, side)

    def show_image(self, image: Images | None) -> None:
        self.image = image
        self.update()

    @override
    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            paint_digit(painter, QRectF(self.rect()), self.image)
