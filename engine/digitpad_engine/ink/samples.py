"""Labelled digits as JSON Lines, each as its strokes or as its 784 pixels."""

import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from digitpad_engine.arrays import DIGITS, SIDE, Images
from digitpad_engine.data.table import DigitTable, check_row_count
from digitpad_engine.errors import DigitpadError
from digitpad_engine.ink.drawing import Drawing, Stroke
from digitpad_engine.ink.mnist_form import in_mnist_form
from digitpad_engine.ink.stroke_file import numbered_lines, parse_drawing
from digitpad_engine.ink.strokes import Points
from digitpad_engine.ink.writing import Box
from digitpad_engine.progress import Progress, Working

FORMAT = 1
REPORT = 500  # samples between two reports


@dataclass(frozen=True, eq=False)
class Sample:
    ink: Drawing | Images  # a drawing has no base image, and an image is in MNIST's form
    label: int | None

    def image(self) -> Images:
        if not isinstance(self.ink, Drawing):
            return self.ink
        if not (pieces := self.ink.pieces()):
            return np.zeros((SIDE, SIDE), np.uint8)
        return np.asarray(in_mnist_form(np.vstack(pieces)[None])[0])

    def line(self) -> bytes:
        fields: dict[str, object] = {"format": FORMAT, "label": self.label}
        if not isinstance(self.ink, Drawing):
            fields["pixels"] = self.ink.ravel().tolist()
        elif any(stroke.erases for stroke in self.ink.strokes):
            fields["strokes"] = [piece.round(3).tolist() for piece in self.ink.pieces()]
        else:
            fields["strokes"] = [stroke.points.tolist() for stroke in self.ink.strokes]
        return json.dumps(fields, separators=(",", ":")).encode() + b"\n"


def drawing_within(paths: list[Points], box: Box) -> Drawing | None:
    """Return the strokes of one digit, unless it shares a stroke with its neighbour."""
    own = [path for path in paths if (path >= box[:2]).all() and (path <= box[2:]).all()]
    if not own or not np.allclose(np.ptp(np.vstack(own), axis=0), np.subtract(box[2:], box[:2])):
        return None
    return Drawing(tuple(Stroke(path.round(3)) for path in own))


def read_samples(path: Path) -> list[Sample]:
    lines = numbered_lines(path)
    check_row_count(path.name, len(lines))
    if lines and is_torn(lines[-1][1]):
        lines.pop()
    return [_parse(place, line) for place, line in lines]


def is_torn(line: str) -> bool:
    """Whether a crash cut a collection's last line short."""
    start = f'{{"format":{FORMAT},'
    return start.startswith(line.rstrip("\0")[: len(start)]) and not line.endswith(("}", "\n"))


def table_of(name: str, samples: list[Sample]) -> Working[DigitTable]:
    if not samples:
        raise DigitpadError(f"{name} holds no samples.")
    labels = [sample.label for sample in samples if sample.label is not None]
    if 0 < len(labels) < len(samples):
        first = [sample.label for sample in samples].index(None)
        raise DigitpadError(f"{name}: drawing {first + 1:,} has no label, but others have.")
    images = []
    for done, sample in enumerate(samples):
        images.append(sample.image())
        if done % REPORT == 0:
            yield Progress(done / len(samples))
    return DigitTable.of(name, np.stack(images), np.array(labels, np.uint8) if labels else None)


def _parse(place: str, line: str) -> Sample:
    ink: Drawing | Images
    try:
        record = json.loads(line)
        if record.get("format", FORMAT) > FORMAT:
            raise DigitpadError(f"{place} needs a newer version of Digitpad.")
        ink = np.frombuffer(bytes(list(record["pixels"])), np.uint8).reshape(SIDE, SIDE)
        label = record.get("label")
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        ink, label = parse_drawing(place, line)
    if label is not None and str(label).strip().removesuffix(".0") not in map(str, range(DIGITS)):
        raise DigitpadError(f"{place}: the label is {str(label)[:20]!r}, and not one digit.")
    return Sample(ink, None if label is None else int(float(str(label))))
