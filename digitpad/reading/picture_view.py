"""A photo or scan, which the wheel zooms and a drag moves."""

from typing import override

from PySide6.QtCore import QPoint, QPointF, QRect, QRectF, Qt
from PySide6.QtGui import (
    QImage,
    QMouseEvent,
    QPainter,
    QPixmap,
    QResizeEvent,
    QTransform,
    QWheelEvent,
)
from PySide6.QtWidgets import QGraphicsScene, QGraphicsView

from digitpad.reading.marks import paint_marks
from digitpad.state.pages import Pages
from digitpad_engine.ink.writing import Box

MAX_ZOOM = 16
LARGEST_FIT = 6  # screen pixels for one of a small picture's


class PictureView(QGraphicsView):
    def __init__(self, pages: Pages) -> None:
        super().__init__()
        self._pages = pages
        self._shown: object = None
        self._pressed = QPoint()
        self.zoom = 1.0  # where 1 fits the view
        self.setScene(QGraphicsScene(self))
        self._picture = self.scene().addPixmap(QPixmap())
        self._picture.setTransformationMode(Qt.TransformationMode.SmoothTransformation)
        self.setAccessibleName("The picture")
        self.setProperty("kind", "plain")
        self.setDragMode(QGraphicsView.DragMode.ScrollHandDrag)
        self.setViewportUpdateMode(QGraphicsView.ViewportUpdateMode.FullViewportUpdate)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        pages.shown.connect(self._follow)
        pages.selected.connect(self._reveal)
        pages.corrected.connect(self.viewport().update)
        self._follow()

    def zoom_by(self, factor: float) -> None:
        self.zoom = min(max(self.zoom * factor, 1), MAX_ZOOM)
        turned = QTransform().rotate(90 * (self._pages.current.turns or 0))
        size, room = turned.mapRect(self.sceneRect()).size(), self.viewport().size()
        fit = min(
            (room.width() - 2) / (size.width() or 1), (room.height() - 2) / (size.height() or 1)
        )
        scale = min(fit, LARGEST_FIT) * self.zoom
        self.setTransform(turned.scale(scale, scale))

    def area_of(self, box: Box) -> QRectF:
        area = self.viewportTransform().mapRect(QRectF(QPointF(*box[:2]), QPointF(*box[2:])))
        return area.adjusted(-4, -4, 4, 4)

    @override
    def drawForeground(self, painter: QPainter, rect: QRectF | QRect) -> None:
        if self._pages.preview:
            painter.resetTransform()
            paint_marks(painter, self._pages, self.area_of)

    @override
    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.zoom_by(1)

    @override
    def wheelEvent(self, event: QWheelEvent) -> None:
        self.setTransformationAnchor(QGraphicsView.ViewportAnchor.AnchorUnderMouse)
        self.zoom_by(1.002 ** event.angleDelta().y())
        self.setTransformationAnchor(QGraphicsView.ViewportAnchor.AnchorViewCenter)

    @override
    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed = event.position().toPoint()
        super().mousePressEvent(event)

    @override
    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        if (event.position().toPoint() - self._pressed).manhattanLength() < 5:
            sheet = self._pages.current
            for cell in sheet.cells():
                if (content := sheet.content(cell)) and self.area_of(content.box).contains(
                    event.position()
                ):
                    self._pages.select(cell)

    def _follow(self) -> None:
        if (preview := self._pages.preview) is not self._shown:
            self._shown, self.zoom = preview, 1.0
            self._picture.setVisible(preview is not None)
            if preview:
                height, width, _ = preview.colours.shape
                pixels = preview.colours.tobytes()
                image = QImage(pixels, width, height, 3 * width, QImage.Format.Format_RGB888)
                self._picture.setPixmap(QPixmap.fromImage(image))
                self._picture.setScale(preview.size[0] / width)
                self.setSceneRect(0, 0, *preview.size)
        self.zoom_by(1)
        self._reveal()

    def _reveal(self) -> None:
        if self._pages.cell and (content := self._pages.current.content(self._pages.cell)):
            self.ensureVisible(QRectF(QPointF(*content.box[:2]), QPointF(*content.box[2:])), 40, 40)
        self.viewport().update()
