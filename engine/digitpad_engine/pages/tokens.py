"""Parts a stretch of writing into its numbers, leaving out its words."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from digitpad_engine.ink.strips import HEIGHT, Strip, StripReading
from digitpad_engine.ink.writing import Box, around, height_of, spaces
from digitpad_engine.pages import ocr
from digitpad_engine.pages.characters import Character, characters_of
from digitpad_engine.pages.crops import Crop
from digitpad_engine.pages.voting import CLOSERS, Opinion, best, opinion_of
from digitpad_engine.pages.words import text_of

MARGINS = (0.4, 0.22)  # around a number close up, in heights of its digits


@dataclass(frozen=True, eq=False)
class Look:
    """What the line reader made of a crop."""

    crop: Crop
    reading: StripReading
    opinion: Opinion
    characters: list[Character]  # of the likeliest text

    @classmethod
    def of(cls, crop: Crop, reading: StripReading) -> Look:
        text = best(opinion := opinion_of(reading.frames))
        return cls(crop, reading, opinion, characters_of(reading, text, crop.grey) if text else [])

    @property
    def letters(self) -> float:
        return float(self.reading.frames[:, -1].sum())


@dataclass(frozen=True, eq=False)
class Token:
    close_up: Crop
    looks: list[Look]  # those that saw it alone, the closest last
    digits: int  # as the first look counted them

    def strip(self, height: int, pitch: float) -> Strip:
        """Return the close-up, stretched towards `pitch` of its height for each digit."""
        rows, columns = self.close_up.grey.shape
        stretch = pitch * (self.digits + 1.2) * rows / columns
        return self.close_up.strip(height, min(max(stretch, 0.65), 1.5))


def tokens_in(look: Look, strip: Strip) -> list[Token]:
    crop, text = look.crop, best(look.opinion)
    if not text.strip(CLOSERS):
        return []
    boxes, width = [each.box for each in look.characters], crop.grey.shape[1]
    height = max(height_of(boxes), 0.25 * len(crop.grey))
    in_words = [False] * len(text)
    if len(text) > 1 and look.letters > 0.7:  # so there may be words
        words = text_of(ocr.read_line(crop.strip(ocr.LINE_HEIGHT))).words
        middles = [(box[0] + box[2]) / 2 / width for box in boxes]
        in_words = [any(start < middle < end for start, end in words) for middle in middles]
    edges = np.flatnonzero(np.diff(in_words)) + 1
    cuts = sorted({0, *_cuts(text, boxes, strip, width, height), *edges.tolist(), len(text)})
    tokens = []
    for start, end in pairwise(cuts):
        if in_words[start] or not text[start:end].strip(CLOSERS):
            continue
        left, top, right, bottom = around(boxes[start:end])
        if not crop.rim < (left + right) / 2 < width - crop.rim:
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
            else min(right + 1.5 * across, max(width, right + across / 2))
        )
        close_up = crop.part((left, top - spare, right, bottom + spare))
        tokens.append(
            Token(close_up, [look] * (len(cuts) == 2), sum(map(str.isdigit, text[start:end])))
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
