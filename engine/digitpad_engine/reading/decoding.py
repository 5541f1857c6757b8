"""From a CTC reader's frames to texts and their probabilities."""

import re
from dataclasses import dataclass, replace
from itertools import chain, pairwise

import numpy as np

from digitpad_engine.ink.strips import ALPHABET, Frames

BEAM = 12
POINT, COMMA, SPACE = map(ALPHABET.index, "., ")
NEGLIGIBLE = 1e-3  # a character below this in a frame starts no new text
UNLIKELY = 1e-4  # a text below this share of the likeliest is given up


@dataclass(frozen=True)
class Hypothesis:
    text: str
    spelling: str  # the likeliest of its own, with any marks around it
    probability: float


def likeliest(frames: Frames) -> dict[str, float]:
    """Search by prefixes, adding up all the ways in which the frames can spell each text."""
    beam = {"": [1.0, 0.0]}  # the probability of ending in a blank, and in the last character
    # One quiet frame parts two characters as well as many do.
    quiet = frames[:, 1:].max(axis=1) <= NEGLIGIBLE
    for frame in frames[~(quiet & np.r_[True, quiet[:-1]])].tolist():
        options = [
            (ALPHABET[n], share) for n, share in enumerate(frame) if n and share > NEGLIGIBLE
        ]
        least = max(map(sum, beam.values())) * max(frame) * UNLIKELY
        after = {text: [(blank + held) * frame[0], 0.0] for text, (blank, held) in beam.items()}
        for text, (blank, held) in beam.items():
            for character, share in options:
                if repeats := text.endswith(character):
                    after[text][1] += held * share
                if (chance := (blank if repeats else blank + held) * share) > least:
                    after.setdefault(text + character, [0.0, 0.0])[1] += chance
        best = sorted(zip(map(sum, after.values()), after, strict=True), reverse=True)[:BEAM]
        beam = {text: after[text] for total, text in best if total >= least}
    return {text: sum(ways) for text, ways in beam.items()}


def hypotheses_of(frames: Frames) -> list[Hypothesis]:
    """Return what a strip may say, the likeliest first. Spellings of one value count as one."""
    spellings = likeliest(with_one_separator(frames)).items()
    return averaged([[Hypothesis(value_of(text), text, share) for text, share in spellings]])


def averaged(looks: list[list[Hypothesis]]) -> list[Hypothesis]:
    found: dict[str, Hypothesis] = {}
    for hypothesis in chain(*looks):
        first = found.get(hypothesis.text) or replace(hypothesis, probability=0.0)
        probability = first.probability + hypothesis.probability / len(looks)
        found[hypothesis.text] = replace(first, probability=probability)
    return sorted(found.values(), key=lambda hypothesis: -hypothesis.probability)


def value_of(spelling: str) -> str:
    """Leave out the marks that only open or close an amount, as in "= 450/-"."""
    return re.sub(r"^=+|(?<=[\d½¼¾%)])[.,=/-]+$", "", spelling) or spelling


def with_one_separator(frames: Frames) -> Frames:
    """Count every comma as a point, so that doubt between the two is no doubt about the number.

    Spaces are dropped too. The gaps between the characters' boxes tell them better.
    """
    merged = frames.copy()
    merged[:, POINT] += frames[:, COMMA]
    merged[:, 0] += frames[:, SPACE]
    merged[:, [COMMA, SPACE]] = 0
    return merged


def aligned(frames: Frames, text: str) -> list[int]:
    """Return the frame at which each character of a text is likeliest to stand, in order."""
    logs = np.log(frames + 1e-9)
    # A character's gain in a frame is over whatever else would explain that frame best.
    gains = logs[:, [ALPHABET.index(each) for each in text]].T - logs[:, 0].clip(-3)
    if len(text) > len(frames):
        return [place * len(frames) // len(text) for place in range(len(text))]
    totals = [gains[0]]
    for gain, (before, character) in zip(gains[1:], pairwise(text), strict=True):
        step = 2 if before == character and 2 * len(text) <= len(frames) else 1
        totals.append(gain + np.r_[[-np.inf] * step, np.maximum.accumulate(totals[-1])[:-step]])
    places = [len(frames)]
    for total in totals[::-1]:
        places.append(int(total[: max(1, places[-1])].argmax()))
    return places[:0:-1]
