"""Reads what a pen wrote. Each line is drawn as a crop, and then read as one from paper is."""

from dataclasses import replace
from functools import lru_cache

import numpy as np
from PIL import Image, ImageDraw

from digitpad_engine.arrays import Images, Probabilities
from digitpad_engine.errors import DigitpadError
from digitpad_engine.ink.mnist_form import in_mnist_form
from digitpad_engine.ink.strokes import Points
from digitpad_engine.ink.writing import (
    Box,
    Cell,
    Digit,
    Judge,
    Number,
    Table,
    Writing,
    around,
    height_of,
)
from digitpad_engine.reading.doubt import TRUSTED, confidence_of
from digitpad_engine.reading.layout import lines_of, overlap, table_of

MAX_STROKES = 2_000
# These were tuned on numbers that were composed from the even-numbered pen samples.
WIDEST_DIGIT = 1.15  # heights, for ink that all hangs together
PLAINLY_A_DIGIT = 0.02  # the classifier's doubt, below which the reader is not asked
CROP_HEIGHT = 64  # pixels
FILL = 0.7  # of the crop's height, that the usual digit takes
PEN = 3.4  # pixels
FINE = 2  # a crop is drawn at this many times its size


def read_strokes(strokes: list[Points], judge: Judge, tap: float = 0.0) -> Writing:
    """Ink that is no larger than `tap` is a click, and no writing."""
    if len(strokes) > MAX_STROKES:
        raise DigitpadError(f"There are more than {MAX_STROKES:,} strokes, which is the limit.")
    if not strokes or np.ptp(np.vstack(strokes), axis=0).max() <= tap:
        return Writing([])
    cells: list[Cell] = []
    lines = []
    for own, height in _lines(strokes):
        found = _read_line(tuple(stroke.tobytes() for stroke in own), height, judge)
        lines.append(list(range(len(cells), len(cells) + len(found))))
        cells += found
    return Writing([table_of(cells, [cell.box for cell in cells], lines)])


def read_image(image: Images, judge: Judge) -> Writing:
    """Read an image that is in MNIST's form already."""
    rows, columns = np.nonzero(image)
    box = (int(columns.min()), int(rows.min()), int(columns.max()) + 1, int(rows.max()) + 1)
    (probabilities,), (doubt,) = judge(image[None])
    return Writing([Table(box, [[_lone(image, box, probabilities, float(doubt))]])])


def _lone(image: Images, box: Box, probabilities: Probabilities, doubt: float) -> Cell:
    value = int(probabilities.argmax())
    confidence = confidence_of(str(value), float(probabilities[value]) * (1 - doubt))
    doubtful = confidence < TRUSTED
    digit = Digit(value, image, box, probabilities, doubtful)
    return Cell.of(Number(str(value), box, confidence, doubtful, (digit,)))


def _box_of(points: Points) -> Box:
    (left, top), (right, bottom) = points.min(axis=0).tolist(), points.max(axis=0).tolist()
    return left, top, right, bottom


def _lines(strokes: list[Points]) -> list[tuple[list[Points], float]]:
    """Return each line's strokes, with the height of its digits."""
    boxes = list(map(_box_of, strokes))
    # Strokes that lie close above one another count as one, or an 8 could be two lines.
    reach = 0.35 if len(strokes) <= 4 else 0.1
    stacks: list[Box] = []
    for box in sorted(boxes, key=lambda box: box[1]):
        size = max(box[2] - box[0], box[3] - box[1])
        above = [
            stack
            for stack in stacks
            if overlap(stack, box, 0) > 0.4
            and box[1] - stack[3] < reach * max(size, stack[3] - stack[1])
        ]
        stacks = [stack for stack in stacks if stack not in above] + [around([box, *above])]
    least = 0.45 * height_of(stacks)
    stacks = [stack for stack in stacks if stack[3] - stack[1] >= least]
    lines = [[stacks[place] for place in line] for line in lines_of(stacks)]
    lines = [line for line in lines if not any(_hangs_from(line, other) for other in lines)]
    anchors = np.array([box for line in lines for box in line])
    line_of_anchor = np.repeat(range(len(lines)), list(map(len, lines)))
    members: list[list[Points]] = [[] for _ in lines]
    for stroke, box in zip(strokes, boxes, strict=True):
        centre = np.add(box[:2], box[2:]) / 2
        away = np.maximum(anchors[:, :2] - centre, centre - anchors[:, 2:]).clip(0) @ (1, 3)
        members[line_of_anchor[away.argmin()]].append(stroke)
    return [(own, height_of(line)) for own, line in zip(members, lines, strict=True) if own]


def _hangs_from(line: list[Box], other: list[Box]) -> bool:
    """Whether a line is only commas, or loose halves of digits, that belong to another."""
    own, theirs, height = around(line), around(other), height_of(other)
    gap = max(own[1] - theirs[3], theirs[1] - own[3])
    return len(line) <= len(other) / 2 and height_of(line) < 0.7 * height and gap < 0.15 * height


@lru_cache(maxsize=64)  # so that only the line under the pen is read again
def _read_line(packed: tuple[bytes, ...], height: float, judge: Judge) -> list[Cell]:
    strokes = [np.frombuffer(points).reshape(-1, 2) for points in packed]
    points = np.vstack(strokes)
    box, image = _box_of(points), in_mnist_form(points[None])[0]
    is_compact = _hangs_together(strokes) and box[2] - box[0] < WIDEST_DIGIT * (box[3] - box[1])
    (probabilities,), (doubt,) = judge(image[None])
    as_one = _lone(image, box, probabilities, float(doubt))
    if is_compact and (len(strokes) == 1 or doubt < PLAINLY_A_DIGIT):
        return [as_one]
    if box[:2] == box[2:]:  # a click, which has no size to be drawn at
        return [as_one]
    cells = _read_crop(strokes, box, height, judge)
    digits = [digit for cell in cells for digit in cell.digits]
    if not digits or (len(digits) == 1 and len(cells[0].text) == 1 and doubt < 0.5):
        return [as_one]
    return cells


def _hangs_together(strokes: list[Points]) -> bool:
    """Whether each stroke lies mostly above or below the widest one."""
    boxes = sorted(map(_box_of, strokes), key=lambda box: box[0] - box[2])
    return all(overlap(boxes[0], box, 0) > 0.5 for box in boxes)


def _read_crop(strokes: list[Points], box: Box, height: float, judge: Judge) -> list[Cell]:
    # OpenCV and ONNX Runtime would delay the first answer, which seldom needs them.
    from digitpad_engine.reading.cells import parts_of
    from digitpad_engine.reading.crops import Crop
    from digitpad_engine.reading.pixels import scaling
    from digitpad_engine.reading.transcription import transcribed

    left, top, right, bottom = box
    unit = max(height / FILL, (bottom - top) / 0.9, (right - left) / 60) / CROP_HEIGHT
    width = round((right - left) / unit + CROP_HEIGHT / 2)
    corner = np.array([left + right - width * unit, top + bottom - CROP_HEIGHT * unit]) / 2
    page = Image.new("L", (width * FINE, CROP_HEIGHT * FINE), 255)
    pen = ImageDraw.Draw(page)
    for stroke in strokes:
        points = (stroke - corner) / unit * FINE
        is_dot = np.ptp(points, axis=0).max() < 2 * PEN * FINE
        for centre in points[:: len(points) // 400 + 1].tolist():
            pen.circle(centre, PEN * FINE * (0.8 if is_dot else 0.5), 0)
        steps = np.abs(np.diff(points, axis=0)).sum(axis=1)
        for part in np.split(points, np.flatnonzero(steps > 4 * PEN * FINE) + 1):
            pen.line(part.ravel().tolist(), 0, round(PEN * FINE))
    crop = Crop(np.asarray(page.reduce(FINE)), scaling(unit, *corner))
    (transcript,) = transcribed([crop], judge, with_words=False)
    slack = 2 * PEN * unit
    return [
        cell.changed(
            lambda number: replace(
                number, digits=tuple(_on_strokes(digit, strokes, slack) for digit in number.digits)
            )
        )
        for cell in parts_of(transcript)
    ]


def _on_strokes(digit: Digit, strokes: list[Points], slack: float) -> Digit:
    """A box that was found in pixels is only near its strokes. Give it theirs, if they fill it."""
    own = [
        stroke
        for stroke in strokes
        if (stroke >= np.subtract(digit.box[:2], slack)).all()
        and (stroke <= np.add(digit.box[2:], slack)).all()
        and np.ptp(stroke, axis=0).max() > slack  # and so is no point beside the digit
    ]
    if not own:
        return digit
    box = _box_of(np.vstack(own))
    return replace(digit, box=box) if np.allclose(box, digit.box, rtol=0, atol=slack) else digit
