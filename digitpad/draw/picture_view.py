"""A photo or scan in the canvas's place."""

from PySide6.QtCore import QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import QImage, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from digitpad.draw.boxes import Frame
from engine.ink.picture import Picture

MARGIN = 3


class PictureView(QWidget):
    digit_clicked = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.frames: list[Frame] = []
        self._image, self._size = QImage(), QSizeF(1, 1)
        self.setAccessibleName("The picture")

    def show_picture(self, picture: Picture) -> None:
        assert picture.preview is not None
        height, width, _ = picture.preview.shape
        pixels = picture.preview.tobytes()
        image = QImage(pixels, width, height, 3 * width, QImage.Format.Format_RGB888)
        self._image = image.convertToFormat(QImage.Format.Format_RGB32)
        self._size = QSizeF(*picture.size)
        self.show_frames([])

    def show_frames(self, frames: list[Frame]) -> None:
        self.frames = frames
        self.update()

    def area_of(self, frame: Frame) -> QRectF:
        place = self._place()
        return frame.area(place.topLeft(), place.width() / self._size.width(), MARGIN)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        away = [
            (self.area_of(each).center() - event.position()).manhattanLength()
            for each in self.frames
        ]
        if away:
            self.digit_clicked.emit(away.index(min(away)))

    def paintEvent(self, event: QPaintEvent) -> None:
        place, scale = self._place(), self.devicePixelRatioF()
        smooth = Qt.TransformationMode.SmoothTransformation
        fitted = self._image.scaled((place.size() * scale).toSize(), mode=smooth)
        with QPainter(self) as painter:
            painter.drawImage(place, fitted)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for frame in self.frames:
                frame.paint(painter, self.area_of(frame))

    def _place(self) -> QRectF:
        place = QRectF()
        place.setSize(self._size.scaled(QSizeF(self.size()), Qt.AspectRatioMode.KeepAspectRatio))
        place.moveCenter(QRectF(self.rect()).center())
        return place
