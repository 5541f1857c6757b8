"""Reads drawings from JSON Lines: one {"strokes": [[[x, y], …], …]} a line."""

import json
from pathlib import Path

import numpy as np

from digitpad_engine.data.formats.text import as_text
from digitpad_engine.errors import DigitpadError, explained
from digitpad_engine.ink.drawing import Drawing, Stroke
from digitpad_engine.ink.strokes import Points

STROKE_SUFFIXES = (".jsonl", ".json", ".ndjson")
MAX_POINTS = 20_000


def read_drawings(path: Path) -> list[tuple[Drawing, object]]:
    """Return each line's drawing, and its label or None."""
    drawings = [parse_drawing(place, line) for place, line in numbered_lines(path)]
    if not drawings:
        raise DigitpadError(f"{path.name} holds no drawings.")
    return drawings


def numbered_lines(path: Path) -> list[tuple[str, str]]:
    """Return each line that is not empty, after its place as a message would name it."""
    with explained(f"read {path}"), path.open("rb") as file, as_text(file) as text:
        lines = [line.lstrip("\ufeff") for line in text]
    return [(f"{path.name}, line {n:,}", line) for n, line in enumerate(lines, 1) if line.strip()]


def parse_drawing(place: str, line: str) -> tuple[Drawing, object]:
    try:
        record = json.loads(line)
        strokes = [np.array(points, float) for points in record["strokes"] if points != []]
        if not isinstance(record["strokes"], list) or not all(map(_are_points, strokes)):
            raise ValueError
    except (ValueError, TypeError, KeyError, OverflowError, RecursionError) as error:
        form = '{"strokes": [[[x, y], …], …]}'
        raise DigitpadError(f"{place}: expected {form}, with x and y as numbers.") from error
    if sum(map(len, strokes)) > MAX_POINTS:
        raise DigitpadError(f"{place}: more than {MAX_POINTS:,} points, which is the limit.")
    return Drawing(tuple(Stroke(points) for points in strokes)), record.get("label")


def _are_points(points: Points) -> bool:
    return points.ndim == 2 and points.shape[1] == 2 and bool((np.abs(points) < 1e15).all())
