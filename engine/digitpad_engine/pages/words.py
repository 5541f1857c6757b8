"""Finds the words in a line, so that they are not read as numbers."""

import re
from dataclasses import dataclass
from itertools import pairwise
from statistics import fmean

from digitpad_engine.pages import ocr

LOOK_ALIKES = set("OoDQ\u3007lIiΛλ\u4e28ZzSsbGTBgq")  # a run of these alone may well be digits
REACH = 1.5  # frames, from a letter's middle to its edge


@dataclass(frozen=True)
class Text:
    """A line as the general recogniser reads it."""

    letters: int
    digits: int
    sureness: float  # of its characters, on average
    words: list[tuple[float, float]]  # where each begins and ends, as shares of the line's width


def text_of(line: ocr.Line) -> Text:
    frames = ocr.as_text(line)
    spoken = [
        (place, *frame)
        for place, (before, frame) in enumerate(pairwise([("", 0.0), *frames]))
        if frame[0] and frame[0] != before[0]
    ]
    if not spoken:
        return Text(0, 0, 0.0, [])
    places, characters, chances = zip(*spoken, strict=True)
    text = "".join(characters)
    words = [
        (
            (places[word.start()] + 0.5 - REACH) / len(frames),
            (places[word.end() - 1] + 0.5 + REACH) / len(frames),
        )
        for word in re.finditer(r"[^\W\d_]{2,}", text)
        if set(word[0]) - LOOK_ALIKES and fmean(chances[word.start() : word.end()]) > 0.75
    ]
    return Text(sum(map(str.isalpha, text)), sum(map(str.isdigit, text)), fmean(chances), words)
