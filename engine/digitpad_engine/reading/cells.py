"""From the transcripts of a cell's lines to the cell: its text, numbers, digits and doubt."""

import re

import numpy as np

from digitpad_engine.arrays import DIGITS, Probabilities
from digitpad_engine.ink.writing import Cell, Digit, Number, around
from digitpad_engine.reading.characters import Character, characters_of, images_of, spaced
from digitpad_engine.reading.decoding import Hypothesis, value_of
from digitpad_engine.reading.doubt import TRUSTED, confidence_of
from digitpad_engine.reading.ruled import CellInk
from digitpad_engine.reading.transcription import Transcript

BLANK = 0.8  # the probability from which a stain leaves its cell empty
UNREAD = "=#?"  # a mark that is none of ours, a value that is struck out, and a letter
RARE = "¼¾"  # more often a blotted digit or a half than themselves


def cell_of(ink: CellInk, lines: list[Transcript]) -> Cell:
    parts = [part for line in lines for part in parts_of(line, ink.is_comb)]
    if not parts:
        return Cell("", ink.box)
    return Cell(
        " ".join(part.text for part in parts if part.text),
        around(part.box for part in parts),
        any(part.doubtful for part in parts),
        tuple(number for part in parts for number in part.numbers),
    )


def parts_of(line: Transcript, is_comb: bool = False) -> list[Cell]:
    """Return a line as one cell of words, a cell for each of its numbers, or nothing if blank."""
    if line.parts:
        return [cell for part in line.parts for cell in parts_of(part)]
    crop, best = line.crop, line.best
    height, width = crop.grey.shape
    whole = crop.in_picture((0.15 * height, 0.1 * height, width - 0.15 * height, 0.9 * height))
    if line.words:
        differs = any(number not in line.words.text for number in re.findall(r"\d\d+", best.text))
        return [Cell(line.words.text, whole, differs or not line.words.is_printed)]
    confidence = confidence_of(best.text, best.probability)
    if not re.search(f"[^{UNREAD}]", best.text):
        return [Cell("", whole, True)] if best.text or best.probability < BLANK else []
    doubtful = (
        confidence < TRUSTED or line.is_misfit or not set(UNREAD + RARE).isdisjoint(best.text)
    )
    characters = characters_of(crop.grey, line.frames, best.spelling)
    digits_found = iter(_digits(line, characters, doubtful))
    parts = []
    for own in [characters] if is_comb else spaced(characters):
        text = _written(own)
        if text:
            box = crop.in_picture(around(character.box for character in own))
            found = tuple(next(digits_found) for character in own if character.text.isdecimal())
            numbers = (Number(text, box, confidence, doubtful, found),) if found else ()
            parts.append(Cell(text, box, doubtful, numbers))
    return parts


def _digits(line: Transcript, characters: list[Character], doubtful: bool) -> list[Digit]:
    own = [character for character in characters if character.text.isdecimal()]
    images = images_of([character.points for character in own])
    digits = []
    for character, image, chances in zip(own, images, digit_chances(line.hypotheses), strict=True):
        value, box = int(character.text), line.crop.in_picture(character.box)
        digits.append(
            Digit(value, image, box, chances, doubtful and bool(chances[value] < TRUSTED))
        )
    return digits


def _written(characters: list[Character]) -> str:
    spelling = "".join(character.text for character in characters)
    return re.sub(f"[{UNREAD}]", "", value_of(spelling))


def digit_chances(hypotheses: list[Hypothesis]) -> Probabilities:
    """Return each digit's probabilities, over the hypotheses that have as many as the first."""
    readings = [[int(digit) for digit in re.findall(r"\d", option.text)] for option in hypotheses]
    chances = np.zeros((len(readings[0]), DIGITS), np.float32)
    for digits, option in zip(readings, hypotheses, strict=True):
        if len(digits) == len(chances):
            chances[range(len(digits)), digits] += option.probability
    return np.asarray(chances / chances.sum(axis=1, keepdims=True))
