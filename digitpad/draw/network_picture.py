"""A picture of the whole network: its input, every layer's maps or units, and its ten outputs."""

from itertools import pairwise
from typing import override

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QImage, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from digitpad.draw.network_layout import Mosaic, Unit, lay_out
from digitpad.draw.shades import glow
from digitpad.widgets import theme
from digitpad.widgets.digits import paint_digit
from digitpad.widgets.parts import CENTRE
from digitpad_engine.api.reading import Inside
from digitpad_engine.arrays import SIDE
from digitpad_engine.plans.blocks import Block
from digitpad_engine.plans.settings import Model


class NetworkPicture(QWidget):
    pointed = Signal(object)  # a unit, or None
    selected = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.inside: Inside | None = None
        self.selection: Unit | None = None
        self.under: Unit | None = None
        self._model: Model = "cnn"
        self._laid_out: object = None
        self.input, self.mosaics = QRectF(), list[Mosaic]()
        self.setAccessibleName("The network's layers")
        self.setAccessibleDescription("The arrow keys go from unit to unit, and layer to layer.")
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def show_inside(self, inside: Inside, model: Model) -> None:
        if self.inside and self.inside.blocks != inside.blocks:
            self.under = None
            self.select(None)
        self.inside, self._model = inside, model
        self.update()

    def select(self, unit: Unit | None) -> None:
        self.selection = unit
        self.selected.emit(unit)
        self.update()

    @override
    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._point(self._unit_at(event.position()))

    @override
    def leaveEvent(self, event: QEvent) -> None:
        self._point(None)

    @override
    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.select(self._unit_at(event.position()))

    @override
    def keyPressEvent(self, event: QKeyEvent) -> None:
        keys = {Qt.Key.Key_Left: (-1, 0), Qt.Key.Key_Right: (1, 0)}
        step = (keys | {Qt.Key.Key_Up: (0, -1), Qt.Key.Key_Down: (0, 1)}).get(Qt.Key(event.key()))
        if event.key() == Qt.Key.Key_Escape:
            self.select(None)
        elif step and self.mosaics:
            unit = self.selection or Unit(-step[0], -step[1])
            mosaic = self.mosaics[block := (unit.block + step[0]) % len(self.mosaics)]
            middle = mosaic.side // 2
            self.select(Unit(block, (unit.channel + step[1]) % mosaic.count, middle, middle))
        else:
            super().keyPressEvent(event)

    @override
    def paintEvent(self, event: QPaintEvent) -> None:
        if not (inside := self.inside):
            return
        colours, line = theme.current(), self.fontMetrics().height()
        self._lay_out(inside.blocks, line)
        shades = glow(theme.DARK.of(self._model).name())
        with QPainter(self) as painter:
            paint_digit(painter, self.input, inside.image, crisp=False)
            for mosaic, output in zip(self.mosaics, inside.outputs, strict=False):
                pixels = mosaic.pixels(output, shades)
                height, width = pixels.shape
                # Unequal pixels show where each is only a few on the screen.
                smooth = mosaic.pitch * self.devicePixelRatioF() < 3 * mosaic.cells
                painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, smooth)
                kind = QImage.Format.Format_ARGB32_Premultiplied
                data = pixels.tobytes()
                painter.drawImage(mosaic.area, QImage(data, width, height, kind))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for digit, share in enumerate(inside.probabilities.tolist()):
                tile = self.mosaics[-1].tile(digit)
                painter.fillRect(tile, QColor.fromRgb(int(shades[round(120 * share**1.7)])))
                font = self.font()
                font.setPixelSize(max(6, int(tile.height() * 0.75)))
                painter.setFont(font)
                painter.setPen(QColor(theme.PAPER if share > 0.6 else theme.DARK.text))
                painter.drawText(tile, CENTRE, str(digit))
            painter.setFont(self.font())
            painter.setPen(QColor(colours.muted))
            self._paint_titles(painter, inside.blocks, line)
            for unit in filter(None, (self.selection, self.under)):
                self._paint_unit(
                    painter, inside.blocks[unit.block], unit, unit is (self.under or self.selection)
                )

    def _lay_out(self, blocks: list[Block], line: int) -> None:
        if (key := (blocks, self.size(), line)) != self._laid_out:
            room = QRectF(self.rect()).adjusted(2, line + 2, -2, -2)
            self._laid_out, (self.input, self.mosaics) = key, lay_out(blocks, room)

    def _paint_titles(self, painter: QPainter, blocks: list[Block], line: int) -> None:
        areas = [self.input, *(each.area for each in self.mosaics)]
        for before, after in pairwise(areas):
            gap = QRectF(
                before.right(), before.center().y() - line, after.left() - before.right(), 2 * line
            )
            painter.drawText(gap, CENTRE, "\u203a")
        for area, block in zip(areas[1:-1], blocks, strict=False):
            is_map = len(block.shape) > 1 and block.shape[1] > 1
            long = f"{block.shape[0]} " + (
                f"maps of {block.shape[1]}×{block.shape[1]}" if is_map else "units"
            )
            fits = painter.fontMetrics().horizontalAdvance(long) < area.width() + 16
            title = QRectF(area.x() - 30, area.y() - line - 2, area.width() + 60, line)
            painter.drawText(title, CENTRE, long if fits else " ".join(long.split()[:2]))

    def _paint_unit(self, painter: QPainter, block: Block, unit: Unit, with_patch: bool) -> None:
        mosaic, colour = self.mosaics[unit.block], QColor(theme.DARK.good)
        painter.setPen(QPen(colour, 2))
        painter.drawRect(tile := mosaic.tile(unit.channel))
        if with_patch:
            left, top, right, bottom = (
                edge * self.input.width() / SIDE for edge in block.patch(unit.row, unit.column)
            )
            patch = QRectF(QPointF(left, top), QPointF(right, bottom)).translated(
                self.input.topLeft()
            )
            painter.fillRect(patch, theme.faded(colour, 0.25))
            painter.drawRect(patch)
            value = (
                tile.topLeft()
                + QPointF(unit.column + 0.5, unit.row + 0.5) * tile.width() / mosaic.side
            )
            painter.setPen(QPen(colour, 1))
            for corner in (patch.topRight(), patch.bottomRight()):
                painter.drawLine(corner, value)

    def _unit_at(self, point: QPointF) -> Unit | None:
        units = (mosaic.unit_at(block, point) for block, mosaic in enumerate(self.mosaics))
        return next(filter(None, units), None)

    def _point(self, unit: Unit | None) -> None:
        if unit != self.under:
            self.under = unit
            self.pointed.emit(unit)
            self.update()
