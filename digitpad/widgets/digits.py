"""Shows 28×28 images with crisp, equal pixels at any screen scale."""

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent, qRgb
from PySide6.QtWidgets import QWidget

from digitpad.widgets.theme import PAPER
from engine.arrays import SIDE, Images

_paper = QColor(PAPER)
_SHADES = [
    qRgb(*(low + (255 - low) * ink // 255 for low in (_paper.red(), _paper.green(), _paper.blue())))
    for ink in range(256)
]


def crisp_square(area: QRectF, scale: float) -> QRectF:
    """Return the largest centred square whose 28 cells are each whole device pixels."""
    side = max(1, int(min(area.width(), area.height()) * scale / SIDE)) * SIDE / scale
    corner = (area.center() - QPointF(side, side) / 2) * scale
    return QRectF(round(corner.x()) / scale, round(corner.y()) / scale, side, side)


def paint_digit(
    painter: QPainter, area: QRectF, image: Images | None, crisp: bool = True
) -> QRectF:
    """Paint an image, or blank paper for None, and return the square that it took."""
    square = crisp_square(area, painter.device().devicePixelRatioF()) if crisp else area
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, not crisp)
    if image is None:
        painter.fillRect(square, _paper)
        return square
    pixels = image.tobytes()
    picture = QImage(pixels, SIDE, SIDE, SIDE, QImage.Format.Format_Indexed8)
    picture.setColorTable(_SHADES)
    painter.drawImage(square, picture.convertToFormat(QImage.Format.Format_RGB32))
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

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            paint_digit(painter, QRectF(self.rect()), self.image)
