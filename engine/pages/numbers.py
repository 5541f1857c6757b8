"""Reads the numbers in stretches of writing.

Our line reader looks at each stretch, and again at each number in it, close up. The judge looks at
each digit. Where those leave any doubt, RapidOCR's recogniser reads the number too.
"""

import re
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from engine.arrays import DIGITS, SIDE, Images, Probabilities
from engine.ink.strips import HEIGHT, LineReader, Strip, StripReading
from engine.ink.writing import Box, Digit, Judge, Number, around, height_of, spaces
from engine.pages import ocr
from engine.pages.characters import Character, characters_of, images_of, rivals_of_ones
from engine.pages.crops import Crop
from engine.pages.voting import CLOSERS, Opinion, opinion_of, undecided, vote

# These were tuned on the even-numbered handwriting samples.
SETTLED = 0.997  # our own confidence from which the recogniser is not asked
TRUSTED = 0.97  # a number below this confidence is doubtful
MARGINS = (0.4, 0.22)  # around a number close up, in heights of its digits
RECOGNISER = 0.75  # its weight, where our two looks have 1 between them


@dataclass(eq=False)
class _Token:
    """A number or a word, and what has been made of it so far."""

    crop: Crop
    context: Crop  # as far above and below as the first look went
    first: Opinion | None  # the first look's, if it saw this alone
    reading: StripReading = field(init=False)
    opinion: Opinion = field(init=False)
    characters: list[Character] = field(init=False)


def read_numbers(crops: list[Crop], reader: LineReader, judge: Judge) -> list[Number]:
    strips = [crop.strip() for crop in crops]
    looks = zip(crops, strips, reader(strips), strict=True)
    tokens = [token for look in looks for token in _tokens(*look)]
    for token, reading in zip(tokens, reader([each.crop.strip() for each in tokens]), strict=True):
        token.reading, token.opinion = reading, opinion_of(reading.frames)
        token.characters = _characters(token, _best(token.opinion))
    digits = [[each for each in token.characters if each.text.isdigit()] for token in tokens]
    images, judged, doubts = _judged([each for own in digits for each in own], judge)
    ends = np.cumsum([0, *map(len, digits)])
    numbers = (
        _number(
            token, images[start:end], judged[start:end], doubts[start:end], judge, len(tokens) == 1
        )
        for token, (start, end) in zip(tokens, pairwise(ends), strict=True)
    )
    return [number for number in numbers if number]


def _best(opinion: Opinion) -> str:
    return max(opinion, key=opinion.__getitem__)


def _characters(token: _Token, text: str) -> list[Character]:
    return characters_of(token.reading, text, token.crop.grey) if text else []


def _judged(digits: list[Character], judge: Judge) -> tuple[Images, Probabilities, Probabilities]:
    if not digits:
        return (
            np.empty((0, SIDE, SIDE), np.uint8),
            np.empty((0, DIGITS), np.float32),
            np.empty(0, np.float32),
        )
    return (images := images_of(digits)), *judge(images)


def _tokens(crop: Crop, strip: Strip, reading: StripReading) -> list[_Token]:
    opinion = opinion_of(reading.frames)
    if not (text := _best(opinion)).strip(CLOSERS):
        return []
    characters = characters_of(reading, text, crop.grey)
    boxes = [each.box for each in characters]
    height = max(height_of(boxes), 0.25 * len(crop.grey))
    in_words = [False] * len(text)
    if len(text) > 1 and reading.frames[:, -1].sum() > 0.7:  # so there may be words
        words = ocr.read_line(crop.grey).words
        in_words = [
            any(start < (box[0] + box[2]) / 2 < end for start, end in words) for box in boxes
        ]
    edges = np.flatnonzero(np.diff(in_words)) + 1
    cuts = sorted(
        {0, *_cuts(text, boxes, strip, crop.grey.shape[1], height), *edges.tolist(), len(text)}
    )
    tokens = []
    for start, end in pairwise(cuts):
        if in_words[start] or not text[start:end].strip(CLOSERS):
            continue
        left, top, right, bottom = around(boxes[start:end])
        if not crop.rim < (left + right) / 2 < crop.grey.shape[1] - crop.rim:
            continue
        across, down = (margin * height for margin in MARGINS)
        spare = max(0, height - (bottom - top)) / 2 + down
        # A neighbour must stay out of the picture, and a mark that the first look missed in it.
        left = (
            max(left - across, (left + boxes[start - 1][2]) / 2)
            if start
            else max(left - 1.5 * across, min(0, left - across / 2))
        )
        right = (
            min(right + across, (right + boxes[end][0]) / 2)
            if end < len(text)
            else min(right + 1.5 * across, max(crop.grey.shape[1], right + across / 2))
        )
        alone = len(cuts) == 2
        context = crop if alone else crop.part((left, 0, right, len(crop.grey)))
        tokens.append(
            _Token(
                crop.part((left, top - spare, right, bottom + spare)),
                context,
                opinion if alone else None,
            )
        )
    return tokens


def _cuts(text: str, boxes: list[Box], strip: Strip, width: int, height: float) -> list[int]:
    """Part a line at its spaces, and at a table's rules."""
    cuts, ruled = set(spaces(text, boxes)), []
    # A rule runs from the strip's top to its bottom, if not quite straight.
    upright = np.sort(np.maximum(np.maximum(strip[:, :-2], strip[:, 2:]), strip[:, 1:-1]), axis=0)[
        HEIGHT // 10
    ]
    for place, (before, after) in enumerate(pairwise(boxes), 1):
        gap = (after[0] - before[2]) / height
        start, end = (round(x * strip.shape[1] / width) for x in (before[2], after[0]))
        if gap > 0.25 and upright[start : max(start, end - 2)].max(initial=0) > 0.3:
            ruled.append(place)
    # A comb has a rule after every digit of one number, and squared paper rules at random.
    return sorted(cuts | set(ruled) if len(ruled) <= (len(text) - 1) / 2 else cuts)


def _number(
    token: _Token,
    images: Images,
    judged: Probabilities,
    doubts: Probabilities,
    judge: Judge,
    alone: bool,
) -> Number | None:
    seen = _best(token.opinion)
    opinions = [(0.5, token.first), (0.5, token.opinion)] if token.first else [(1.0, token.opinion)]
    for place, rival in rivals_of_ones(token.characters).items():
        opinions = [(weight, undecided(opinion, place, *rival)) for weight, opinion in opinions]
    # On its own our reader is less sure than it has a right to be, so it gets two votes.
    texts = vote(opinions * 2, seen, judged)
    text, confidence = next(iter(texts.items()))
    letters, line = float(token.reading.frames[:, -1].sum()), None
    is_plain = (
        re.fullmatch(r"-?\d+(\.\d+)*", text) and letters < 0.3 and doubts.max(initial=0) < 0.9
    )
    if confidence < SETTLED or not is_plain:
        line = ocr.read_line(token.context.grey)
        texts = vote([*opinions, (RECOGNISER, opinion_of(line.frames))], seen, judged)
        text, confidence = next(iter(texts.items()))
    if line and not line.sureness and confidence < TRUSTED and doubts.min(initial=1) > 0.5:
        return None  # a stain, or the edge of a shadow
    if (
        line
        and _is_word(line, letters, len(seen), max(token.opinion.values()))
        and not (alone and len(seen) <= 1)
    ):
        return None
    if not re.search(r"\d", text):
        guesses = [each for each in texts if each.isdigit()]
        if not (alone and "?" in text and guesses):
            return None
        text, confidence = guesses[0], texts[guesses[0]]

    closers = seen[len(seen.rstrip(CLOSERS)) :]
    is_sure = (
        sum(share for each, share in token.opinion.items() if each != each.rstrip(CLOSERS)) > 0.9
    )
    full = text + closers * is_sure
    characters = token.characters if full == seen else _characters(token, full)
    digits = [each for each in characters if each.text.isdigit()]
    if full != seen:
        images, judged, doubts = _judged(digits, judge)
    written = "".join(each.text for each in characters)
    is_odd = (
        "?" in written
        or "=" in written
        or (
            line is not None
            and line.letters > line.digits
            and line.sureness > 0.9
            and len(seen) > 1
        )
    )
    is_letter = len(characters) == 1 and doubts[0] > (0.1 if letters > 0.5 else 0.9)
    doubtful = confidence < TRUSTED or is_odd or bool(is_letter)
    chances = _digit_chances(texts, text, judged)
    return Number(
        re.sub("[?=]", "", written),
        token.crop.in_picture(around(each.box for each in characters)),
        confidence,
        doubtful,
        tuple(
            Digit(
                image, token.crop.in_picture(each.box), own, bool(is_letter or own.max() < TRUSTED)
            )
            for each, image, own in zip(digits, images, chances, strict=True)
        ),
    )


def _is_word(line: ocr.Line, letters: float, length: int, confidence: float) -> bool:
    """`letters` is how many our own reader saw among its `length` characters."""
    if line.letters <= line.digits:
        return letters > 0.7 * length and line.sureness < 0.8
    return letters > 0.3 * length or (
        line.letters >= 3 and not line.digits and line.sureness > 0.9 and confidence < 0.9
    )


def _digit_chances(texts: Opinion, text: str, judged: Probabilities) -> Probabilities:
    chances = 1e-3 * judged
    for other, share in texts.items():
        digits = [int(each) for each in other if each.isdigit()]
        if len(digits) == len(judged):
            # The chosen text's own digits must come first, even where many others agree on one.
            chances[range(len(digits)), digits] += share
    own = [int(each) for each in text if each.isdigit()]
    chances[range(len(own)), own] = chances.max(axis=1) * 1.001
    return np.asarray(chances / chances.sum(axis=1, keepdims=True))
