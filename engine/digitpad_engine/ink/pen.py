"""Reads what a pen wrote. The strokes part the characters, and the line reader checks them."""

from functools import lru_cache
from itertools import pairwise
from math import log

import numpy as np
from PIL import Image, ImageDraw

from digitpad_engine.arrays import Images, Probabilities
from digitpad_engine.errors import DigitpadError
from digitpad_engine.ink.decoding import aligned, likeliest, with_one_separator
from digitpad_engine.ink.layout import grid_of, lines_of, overlap
from digitpad_engine.ink.segmentation import (
    SPECK,
    Candidate,
    Character,
    Piece,
    candidates,
    verdicts_for,
)
from digitpad_engine.ink.strips import FRAME, HEIGHT, LineReader, Strip, StripReading
from digitpad_engine.ink.strokes import Points
from digitpad_engine.ink.writing import (
    TRUSTED,
    Box,
    Digit,
    Judge,
    Number,
    Writing,
    around,
    height_of,
    spaces,
)

MAX_STROKES = 2_000
# These were tuned on numbers that were composed from the even-numbered pen samples.
READER = 0.6  # its weight, where the strokes' own score has 1
UNHEARD = 1e-4
NO_DIGIT = 0.5  # the chance of that from which a mark is doubted
FINE = 3  # a strip is drawn at this many times its size


def read_strokes(
    paths: list[Points], reader: LineReader, judge: Judge, tap: float = 0.0
) -> Writing:
    """Ink that is no larger than `tap` is a click, and no writing."""
    if len(paths) > MAX_STROKES:
        raise DigitpadError(f"There are more than {MAX_STROKES:,} strokes, which is the limit.")
    if not paths or np.ptp(np.vstack(paths), axis=0).max() <= tap:
        return Writing([])
    strokes = list(map(Piece, paths))
    lines = [_read_line(*line, reader, judge) for line in _lines(strokes)]
    numbers = [number for line in lines for number in line]
    ends = np.cumsum([0, *map(len, lines)]).tolist()
    places = [list(range(*span)) for span in pairwise(ends) if span[0] < span[1]]
    grid = grid_of([number.box for number in numbers], places)
    return Writing([[None if place is None else numbers[place] for place in row] for row in grid])


def read_image(image: Images, judge: Judge) -> Writing:
    """Read an image that is in MNIST's form already."""
    rows, columns = np.nonzero(image)
    box = (int(columns.min()), int(rows.min()), int(columns.max()) + 1, int(rows.max()) + 1)
    (probabilities,), (doubt,) = judge(image[None])
    return Writing([[_lone(image, box, probabilities, float(doubt))]])


def _lone(
    image: Images, box: Box, probabilities: Probabilities, doubt: float, is_guess: bool = False
) -> Number:
    value = int(probabilities.argmax())
    confidence = float(probabilities[value] * (1 - doubt))
    doubtful = is_guess or confidence < TRUSTED
    digit = Digit(value, image, box, probabilities, doubtful)
    return Number(str(value), box, confidence, doubtful, (digit,))


def _lines(strokes: list[Piece]) -> list[tuple[list[Piece], float]]:
    """Return each line's strokes from left to right, with the height of its digits."""
    # Strokes that lie close above one another count as one, or an 8 could be two lines.
    reach = 0.35 if len(strokes) <= 4 else 0.1
    stacks: list[Box] = []
    for box in sorted((each.box for each in strokes), key=lambda box: box[1]):
        size = max(box[2] - box[0], box[3] - box[1])
        above = [
            each
            for each in stacks
            if overlap(each, box, 0) > 0.4
            and box[1] - each[3] < reach * max(size, each[3] - each[1])
        ]
        stacks = [each for each in stacks if each not in above] + [around([box, *above])]
    stacks = [each for each in stacks if each[3] - each[1] >= 0.45 * height_of(stacks)]
    lines = [[stacks[place] for place in line] for line in lines_of(stacks)]
    lines = [line for line in lines if not any(_hangs_from(line, other) for other in lines)]
    boxes = np.array([box for line in lines for box in line])
    line_of_box = np.repeat(range(len(lines)), list(map(len, lines)))
    members: list[list[Piece]] = [[] for _ in lines]
    for stroke in sorted(strokes, key=lambda each: each.box[0] + each.box[2]):
        centre = np.add(stroke.box[:2], stroke.box[2:]) / 2
        away = np.maximum(boxes[:, :2] - centre, centre - boxes[:, 2:]).clip(0) @ (1, 3)
        members[line_of_box[away.argmin()]].append(stroke)
    return [(own, height_of(line)) for own, line in zip(members, lines, strict=True) if own]


def _hangs_from(line: list[Box], other: list[Box]) -> bool:
    """Whether a line is only commas, or loose halves of digits, that belong to another."""
    own, theirs, height = around(line), around(other), height_of(other)
    gap = max(own[1] - theirs[3], theirs[1] - own[3])
    return len(line) <= len(other) / 2 and height_of(line) < 0.7 * height and gap < 0.15 * height


def _read_line(
    strokes: list[Piece], height: float, reader: LineReader, judge: Judge
) -> list[Number]:
    everything = Piece(np.vstack([each.points for each in strokes]))
    if len(strokes) == 1 or height < 0.1 * everything.width / len(strokes):
        options = [Candidate((Character("0", everything, *verdicts_for([everything], judge)),), 0)]
    else:
        options = candidates(strokes, height, judge)
    first = options[0]
    if len(first.characters) == 1 and first.text.isdigit():
        piece, verdict = first.characters[0].piece, first.characters[0].verdict
        assert verdict
        rivals = [each.score for each in options if len(each.characters) > 1]
        is_clear = verdict.doubt < NO_DIGIT and max(rivals, default=-99) < first.score - 6
        if is_clear or (piece.width < 1.15 * height and not rivals):
            return [_lone(verdict.image, piece.box, verdict.probabilities, verdict.doubt)]
    strip, scale, corner = _strip(strokes, everything, height)
    reading = _read_strip(reader, strip.tobytes())
    heard = likeliest(with_one_separator(reading.frames))
    scores = [
        each.score + READER * log(heard.get(each.text.replace(",", "."), 0) + UNHEARD)
        for each in options
    ]
    best = options[int(np.argmax(scores))]
    shares = np.exp(np.subtract(scores, max(scores)))
    confidence = float(
        sum(share for share, each in zip(shares, options, strict=True) if each.text == best.text)
        / shares.sum()
    )
    characters, (text, chance) = list(best.characters), max(heard.items(), key=lambda item: item[1])
    is_poor = any(
        each.verdict and each.text.isdigit() and each.verdict.doubt > NO_DIGIT
        for each in characters
    )
    if (
        is_poor and chance > 0.7 and text.isdigit() and len(text) > len(best.text)
    ):  # digits in one stroke
        x, y = ((everything.points - corner) * scale).astype(int).T
        owners = reading.owners[y.clip(0, HEIGHT - 1), x.clip(0, strip.shape[1] - 1)]
        centres = (np.array(aligned(reading.frames, text)) + 0.5) * FRAME
        members = np.abs(owners[:, None] - centres).argmin(axis=1)
        if len(set(members.tolist())) == len(text):
            pieces = [Piece(everything.points[members == place]) for place in range(len(text))]
            characters, confidence = (
                list(map(Character, text, pieces, verdicts_for(pieces, judge))),
                chance * TRUSTED,
            )
    letters = float(reading.frames[:, -1].sum())
    is_word = letters > 0.5 and letters > 0.3 * len(text)
    return _numbers(characters, height, confidence, is_word) or _guess(everything, judge)


def _guess(everything: Piece, judge: Judge) -> list[Number]:
    (verdict,) = verdicts_for([everything], judge)
    return [_lone(verdict.image, everything.box, verdict.probabilities, verdict.doubt, True)]


def _numbers(
    characters: list[Character], height: float, confidence: float, is_word: bool
) -> list[Number]:
    kept = [each for each in characters if each.text != SPECK]
    if not kept:
        return []
    cuts = [
        0,
        *spaces("".join(each.text for each in kept), [each.piece.box for each in kept]),
        len(kept),
    ]
    groups: list[list[Character]] = []
    for start, end in pairwise(cuts):  # a sign on its own stays with the number before it
        if groups and not (
            any(each.text.isdigit() for each in kept[start:end])
            and any(each.text.isdigit() for each in groups[-1])
        ):
            groups[-1] += kept[start:end]
        else:
            groups.append(kept[start:end])
    numbers = []
    for own in groups:
        box, digits = around(each.piece.box for each in own), []
        for each in own:
            if each.verdict and each.text.isdigit():
                value, verdict = int(each.text), each.verdict
                is_doubted = is_word or verdict.doubt > NO_DIGIT
                digits.append(
                    Digit(value, verdict.image, each.piece.box, verdict.probabilities, is_doubted)
                )
        left_out = any(
            each.text == SPECK
            and (
                max(each.piece.width, each.piece.height) > 0.15 * height
                or overlap(each.piece.box, box, 0) > 0
            )
            for each in characters
        )
        doubtful = left_out or any(each.doubtful for each in digits) or confidence < TRUSTED
        if digits:
            numbers.append(
                Number("".join(each.text for each in own), box, confidence, doubtful, tuple(digits))
            )
    return numbers


def _strip(strokes: list[Piece], everything: Piece, height: float) -> tuple[Strip, float, Points]:
    """Return the line as a strip, with its scale and the place of its top left corner."""
    scale = min(
        0.72 * HEIGHT / (height or everything.width),
        0.9 * HEIGHT / (everything.height or everything.width),
        4_000 / (everything.width or height),
    )
    width = int(everything.width * scale / FRAME + 5) * FRAME
    corner = (
        np.add(everything.box[:2], everything.box[2:]) / 2 - np.array([width, HEIGHT]) / 2 / scale
    )
    page = Image.new("L", (width * FINE, HEIGHT * FINE))
    pen = ImageDraw.Draw(page)
    for stroke in strokes:
        points = ((stroke.points - corner) * scale * FINE).tolist()
        for part in np.split(
            points, np.flatnonzero(np.abs(np.diff(points, axis=0)).sum(axis=1) > 12) + 1
        ):
            pen.line(part[::2].ravel().tolist(), 255, 5)
            for end in (part[0], part[-1]):
                pen.circle(end.tolist(), 4.5 if np.ptp(points, axis=0).max() < 10 else 2.5, 255)
    return np.asarray(page.reduce(FINE), np.float32) / np.float32(255), scale, corner


@lru_cache(maxsize=32)
def _read_strip(reader: LineReader, strip: bytes) -> StripReading:
    return reader([np.frombuffer(strip, np.float32).reshape(HEIGHT, -1)])[0]
