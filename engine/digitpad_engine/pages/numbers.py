"""Reads the numbers in stretches of writing, with no more work than each needs.

The line reader looks at each stretch, and close up at each number that is unsettled or shares its
line. The judge looks at a digit that stands alone. Where doubt is left, the recogniser is asked.
"""

import re

import numpy as np

from digitpad_engine.arrays import DIGITS, Probabilities
from digitpad_engine.ink.strips import HEIGHT, LineReader
from digitpad_engine.ink.writing import Digit, Judge, Number, around
from digitpad_engine.pages import ocr
from digitpad_engine.pages.characters import Character, characters_of, images_of, slashes
from digitpad_engine.pages.crops import Crop
from digitpad_engine.pages.tokens import Look, Token, tokens_in
from digitpad_engine.pages.voting import (
    CLOSERS,
    Opinion,
    Votes,
    as_judged,
    best,
    opinion_of,
    vote,
    with_slash,
)
from digitpad_engine.pages.words import Text, text_of

# These were tuned on the even-numbered handwriting samples.
SETTLED = 0.99  # the confidence from which no one else is asked
TRUSTED = 0.97  # a number below this confidence is doubtful
READER_PITCH, RECOGNISER_PITCH = 0.58, 0.42  # the width of a digit that each reads best
AMOUNT = 4  # characters, from which a point may close a number, as on a cheque
# Weights, where the line reader's looks have 1 between them.
RECOGNISER = 1.0
JUDGE = 0.6


def read_numbers(crops: list[Crop], reader: LineReader, judge: Judge) -> list[Number]:
    strips = [crop.strip() for crop in crops]
    looks = map(Look.of, crops, reader(strips))
    tokens = [token for found in map(tokens_in, looks, strips) for token in found]
    again = list(filter(_needs_another_look, tokens))
    readings = reader([each.strip(HEIGHT, READER_PITCH) for each in again])
    for token, reading in zip(again, readings, strict=True):
        token.looks.append(Look.of(token.close_up, reading))
    numbers = (_number(token, judge, alone=len(tokens) == 1) for token in tokens)
    return [number for number in numbers if number]


def _needs_another_look(token: Token) -> bool:
    return not token.looks or not _is_settled(token.looks[0], vote(_votes(token) * 2))


def _votes(token: Token) -> Votes:
    votes = [(1 / len(token.looks), look.opinion) for look in token.looks]
    for place in slashes(token.looks[-1].characters):
        votes = [(weight, with_slash(opinion, place)) for weight, opinion in votes]
    return votes


def _is_settled(look: Look, texts: Opinion) -> bool:
    is_plain = re.fullmatch(r"\d+(\.\d+)*", text := best(texts)) and look.letters < 0.3
    # The votes share out only the texts that were heard, and so miss a doubt that is spread thin.
    return bool(is_plain) and texts[text] >= SETTLED and max(look.opinion.values()) > 0.7


def _may_be_word(look: Look) -> bool:
    is_alike = re.fullmatch("[0125]{2,4}", text := best(look.opinion))  # as "So" and "Zoo" are
    return look.letters > 0.08 or bool(is_alike and look.opinion[text] < 0.985)


def _digits(characters: list[Character]) -> list[Character]:
    return [each for each in characters if each.text.isdigit()]


def _number(token: Token, judge: Judge, alone: bool) -> Number | None:
    """`alone` says that the picture holds nothing else, so a guess is better than no answer."""
    look, votes = token.looks[-1], _votes(token)
    seen, images, doubt = best(look.opinion), images_of(_digits(look.characters)), 0.0
    if len(seen.rstrip(CLOSERS)) == len(images) == 1:
        (judged,), (doubt,) = judge(images)
        votes.append((JUDGE, as_judged(look.opinion, judged)))
    # On its own our reader is less sure than it has a right to be, so it gets two votes.
    texts, is_odd = vote(votes * 2), False
    is_settled = _is_settled(look, texts) and doubt <= 0.9
    if not is_settled or any(map(_may_be_word, token.looks)):
        line = ocr.read_line(token.strip(ocr.LINE_HEIGHT, RECOGNISER_PITCH))
        frames = ocr.as_number(line)
        if not is_settled:
            texts = vote([*votes, (RECOGNISER, opinion_of(frames))])
        is_weak = max(texts.values()) < 0.6 or (len(seen) <= 2 and max(texts.values()) < TRUSTED)
        letters = 0.25 * look.letters + 0.75 * float(frames[:, -1].sum())
        if is_settled or is_weak or letters > 0.03:
            text = text_of(line)
            if not text.sureness and is_weak and (not len(images) or judge(images)[1].min() > 0.5):
                return None  # a stain, or the edge of a shadow
            if _is_word(text, letters, look) and not (alone and max(len(seen), text.letters) <= 1):
                return None
            is_odd = text.letters > text.digits and text.sureness > 0.8 and len(seen) > 1
    if not re.search(r"\d", chosen := best(texts)):
        guesses = [each for each in texts if each.isdigit()]
        if not (alone and "?" in chosen and guesses):
            return None
        chosen = guesses[0]

    closers = _closers(look)
    # After a short number a bare point is a resting pen, or else its decimals were missed.
    is_stray = closers == "." and len(chosen) < AMOUNT
    full, characters = chosen + closers * (not is_stray), look.characters
    if full != seen:
        characters = characters_of(look.reading, full, look.crop.grey)
        images = images_of(_digits(characters))
        doubt = judge(images)[1][0] if len(full) == 1 else 0.0
    written = "".join(each.text for each in characters)
    is_letter = len(full) == 1 and bool(doubt > (0.1 if look.letters > 0.5 else 0.9))
    is_odd = is_odd or is_stray or is_letter or "?" in written or "=" in written
    found = zip(_digits(characters), images, _digit_chances(texts, chosen), strict=True)
    digits = tuple(
        Digit(
            int(each.text),
            image,
            look.crop.in_picture(each.box),
            own,
            is_letter or bool(own[int(each.text)] < TRUSTED),
        )
        for each, image, own in found
    )
    box = look.crop.in_picture(around(each.box for each in characters))
    confidence = texts[chosen]
    return Number(
        re.sub("[?=]", "", written), box, confidence, confidence < TRUSTED or is_odd, digits
    )


def _closers(look: Look) -> str:
    seen = best(look.opinion)
    closed = sum(share for text, share in look.opinion.items() if text != text.rstrip(CLOSERS))
    return seen[len(seen.rstrip(CLOSERS)) :] if closed > 0.9 else ""


def _is_word(text: Text, letters: float, look: Look) -> bool:
    """`letters` is how many our own readers saw."""
    length = len(look.characters)
    if text.letters <= text.digits:
        return letters > 0.7 * length and text.sureness < 0.8
    is_clear = text.letters > 1 and not text.digits and text.sureness > 0.9
    return letters > (0.05 if is_clear else 0.3) * length


def _digit_chances(texts: Opinion, chosen: str) -> Probabilities:
    own = [int(each) for each in chosen if each.isdigit()]
    chances = np.zeros((len(own), DIGITS), np.float32)
    for text, share in texts.items():
        digits = [int(each) for each in text if each.isdigit()]
        if len(digits) == len(own):
            chances[range(len(own)), digits] += share
    return np.asarray(chances / chances.sum(axis=1, keepdims=True))
