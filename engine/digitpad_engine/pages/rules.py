"""Finds the rows and columns of a ruled table that hold no number at all."""

from itertools import pairwise

import cv2
import numpy as np

from digitpad_engine.ink.writing import Box, around, height_of
from digitpad_engine.pages.ocr import Pixels

FAINTEST = 12  # grey levels

type Grid = list[list[int | None]]


def with_empty_lines(grid: Grid, boxes: list[Box], level: Pixels) -> Grid:
    height = height_of(boxes)
    brush = np.ones((int(height / 2) | 1,) * 2, np.uint8)
    darkness = np.asarray(cv2.morphologyEx(level, cv2.MORPH_BLACKHAT, brush), np.uint8)
    grid = _with_empty_rows(grid, boxes, darkness, height)
    swapped = [(top, left, bottom, right) for left, top, right, bottom in boxes]
    return _transposed(_with_empty_rows(_transposed(grid), swapped, darkness.T, height))


def _transposed(grid: Grid) -> Grid:
    return list(map(list, zip(*grid, strict=True)))


def _with_empty_rows(grid: Grid, boxes: list[Box], darkness: Pixels, height: float) -> Grid:
    left, _, right, _ = around(boxes)
    part = np.ascontiguousarray(darkness[:, max(0, int(left)) : max(1, int(right) + 1)])
    thick = cv2.dilate(part, np.ones((int(height / 3) | 1, 1), np.uint8))  # hand-drawn rules waver
    ruled = np.percentile(thick, 25, axis=1) > FAINTEST
    rules = np.flatnonzero(np.diff(ruled, prepend=False, append=False)).reshape(-1, 2).mean(axis=1)
    filled = [[boxes[n] for n in row if n is not None] for row in grid]
    spans = [np.mean([box[1::2] for box in row], axis=0) for row in filled]
    between = [rules[(rules > above[1]) & (rules < below[0])] for above, below in pairwise(spans)]
    # A table has one rule between its rows as a rule, where squared paper has any number.
    if sum(len(each) == 1 for each in between) < len(between) / 2:
        return grid
    rows = grid[:1]
    for row, own in zip(grid[1:], between, strict=True):
        rows.extend([None] * len(row) for gap in np.diff(own) if gap > height)
        rows.append(row)
    return rows
