"""What is on the canvas: strokes at full resolution, over an optional image from a table."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import SIDE, Images
from engine.ink.strokes import FINE, Points, cover, fine_cells, shade, smooth_path

PEN_WIDTH = 2.0  # in canvas cells
ERASER_WIDTH = 3.0


@dataclass(frozen=True, eq=False)
class Stroke:
    points: Points
    erases: bool = False


@dataclass(frozen=True, eq=False)
class Drawing:
    strokes: tuple[Stroke, ...] = ()
    base: Images | None = None

    @property
    def untouched(self) -> bool:
        return not self.strokes and self.base is None

    def extended(self, x: float, y: float) -> "Drawing":
        """Return the drawing with one more point on its last stroke."""
        *earlier, last = self.strokes
        return Drawing((*earlier, Stroke(np.vstack([last.points, (x, y)]), last.erases)), self.base)

    def paths(self, spacing: float) -> tuple[Points, Points]:
        """Return the pen's path, less what was erased after it, and the eraser's path."""
        pen = eraser = np.empty((0, 2))
        for stroke in self.strokes:
            path = smooth_path(stroke.points, spacing)
            if stroke.erases:
                # Cutting the path, not the picture, leaves no slivers for the models to puzzle at.
                pen = pen[~cover(path, ERASER_WIDTH + PEN_WIDTH / 2)[fine_cells(pen)]]
                eraser = np.vstack([eraser, path])
            else:
                pen = np.vstack([pen, path])
        return pen, eraser

    def picture(self) -> Images:
        """Return the canvas's 28×28 cells."""
        pen, eraser = self.paths(spacing=1 / FINE)
        ink = shade(cover(pen, PEN_WIDTH)) * 255
        if self.base is not None:
            ink = np.maximum(ink, self.base * (1 - shade(cover(eraser, ERASER_WIDTH))))
        return np.asarray(ink.round(), np.uint8).reshape(SIDE, SIDE)
