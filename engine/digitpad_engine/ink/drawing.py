"""What is on the canvas: strokes at full resolution, over an optional image from a table."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import override

import numpy as np
from numpy.typing import NDArray

from digitpad_engine.arrays import Images, runs_of
from digitpad_engine.ink.strokes import Points, render, smooth_path

PEN_WIDTH = 2.0  # in canvas cells
ERASER_WIDTH = 3.0
SAMPLES = 70  # across a stroke: under a third of a pixel apart, however it is scaled


@dataclass(frozen=True, eq=False)
class Stroke:
    points: Points
    erases: bool = False

    @property
    def size(self) -> float:
        return float(np.ptp(self.points, axis=0).max())

    @cached_property
    def path(self) -> Points:
        return smooth_path(self.points, (self.size or 1.0) / SAMPLES)

    @override
    def __reduce__(self) -> tuple[type[Stroke], tuple[Points, bool]]:
        return Stroke, (self.points, self.erases)  # the path is too long to send


@dataclass(frozen=True, eq=False)
class Drawing:
    strokes: tuple[Stroke, ...] = ()
    base: Images | None = None
    eraser: float = (ERASER_WIDTH + PEN_WIDTH / 2) / 2  # how far it reaches from its centre

    @property
    def untouched(self) -> bool:
        return not self.strokes and self.base is None

    def extended(self, x: float, y: float) -> Drawing:
        """Return the drawing with one more point on its last stroke."""
        *earlier, last = self.strokes
        return replace(
            self, strokes=(*earlier, Stroke(np.vstack([last.points, (x, y)]), last.erases))
        )

    def pieces(self) -> list[Points]:
        """Return the path of each pen stroke, less what was erased after it."""
        paths: list[Points] = []
        for stroke in self.strokes:
            if stroke.erases:
                # Cutting the paths, not the picture, leaves no slivers for the models to puzzle at.
                paths = [part for path in paths for part in _erased(path, stroke.path, self.eraser)]
            else:
                paths.append(stroke.path)
        return [path for path in paths if len(path)]

    def cells(self) -> Images:
        """Return the canvas's 28×28 picture."""
        ink = _ink(self.pieces(), PEN_WIDTH) * 255
        if self.base is not None:
            erased = _ink([each.path for each in self.strokes if each.erases], ERASER_WIDTH)
            ink = np.maximum(ink, self.base * (1 - erased))
        return np.asarray(ink.round(), np.uint8)


def _erased(path: Points, eraser: Points, reach: float) -> list[Points]:
    """Return what is left of a path, each stretch of it apart."""
    if (path.min(axis=0) > eraser.max(axis=0) + reach).any() or (
        path.max(axis=0) < eraser.min(axis=0) - reach
    ).any():
        return [path]
    ink, rubber = path @ (1, 1j), eraser[:: len(eraser) // 1_500 + 1] @ (1, 1j)
    kept = np.abs(np.subtract.outer(ink, rubber)).min(axis=1) > reach
    ends = runs_of(kept)
    return [path[start:end] for start, end in ends]


def _ink(paths: list[Points], width: float) -> NDArray[np.float32]:
    return np.asarray(render(np.vstack([np.empty((0, 2)), *paths])[None], width)[0])
