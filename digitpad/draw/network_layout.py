"""Where each layer's maps or units lie in a picture of the whole network."""

from dataclasses import dataclass
from math import ceil

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF

from digitpad_engine.arrays import DIGITS, SIDE, Images
from digitpad_engine.plans.blocks import Block

UNIT = 5  # a lone unit is drawn as a map of this side would be, less a gap of 1


@dataclass(frozen=True)
class Unit:
    block: int
    channel: int
    row: int = 0  # within its map
    column: int = 0


@dataclass(frozen=True)
class Mosaic:
    area: QRectF
    count: int
    side: int  # of a map
    across: int

    @property
    def cells(self) -> int:
        """The side of a tile, with its gap."""
        return (self.side if self.side > 1 else UNIT) + 1

    @property
    def pitch(self) -> float:
        return self.area.width() / self.across

    def tile(self, channel: int) -> QRectF:
        row, column = divmod(channel, self.across)
        size = self.pitch * (1 - 1 / self.cells)
        return QRectF(
            self.area.x() + column * self.pitch, self.area.y() + row * self.pitch, size, size
        )

    def unit_at(self, block: int, point: QPointF) -> Unit | None:
        place = (point - self.area.topLeft()) / self.pitch
        channel = int(place.y()) * self.across + int(place.x())
        if not self.area.contains(point) or place.x() >= self.across or channel >= self.count:
            return None
        row, column = (
            min(int(at % 1 * self.cells), self.side - 1) for at in (place.y(), place.x())
        )
        return Unit(block, channel, row, column)

    def pixels(self, output: Images, colours: NDArray[np.uint32]) -> NDArray[np.uint32]:
        lines, cells = ceil(self.count / self.across), self.cells
        tiles = np.zeros((lines * self.across, cells, cells), np.uint32)
        tiles[: self.count, :-1, :-1] = colours[output.reshape(-1, self.side, self.side)]
        return tiles.reshape(lines, -1, cells, cells).swapaxes(1, 2).reshape(lines * cells, -1)


def lay_out(blocks: list[Block], room: QRectF) -> tuple[QRectF, list[Mosaic]]:
    """Return the input's square and a mosaic for each block, of which the last is the output."""
    gap = min(28, room.width() / 30)
    picture = min(room.height(), room.width() / 6)
    picture = picture // SIDE * SIDE or picture
    output = min(room.height() / DIGITS, 44)
    sides = [block.shape[1] if len(block.shape) > 1 else 1 for block in blocks]
    # Larger maps get more room, but not in proportion, or the later layers would vanish.
    shares = np.sqrt(
        [block.shape[0] * (side + 1) for block, side in zip(blocks, sides, strict=True)]
    )
    free = max(1, room.width() - picture - max(output, 24) - gap * len(blocks))
    left, mosaics = room.x() + picture + gap, []
    for block, side, share in zip(
        blocks[:-1], sides, shares[:-1] / shares[:-1].sum(), strict=False
    ):
        count, width = block.shape[0], free * share
        options = np.arange(1, count + 1)
        pitches = np.minimum(width / options, room.height() / np.ceil(count / options))
        across, pitch = int(pitches.argmax()) + 1, float(pitches.max())
        area = QRectF(0, 0, across * pitch, ceil(count / across) * pitch)
        area.moveCenter(QPointF(left + width / 2, room.center().y()))
        mosaics.append(Mosaic(area, count, side, across))
        left += width + gap
    area = QRectF(left, room.center().y() - output * DIGITS / 2, output, output * DIGITS)
    square = QRectF(room.x(), round(room.center().y() - picture / 2), picture, picture)
    return square, [*mosaics, Mosaic(area, DIGITS, 1, 1)]
