"""Finds which way up a level page is, by how legible some of its writing is each way."""

import numpy as np

from digitpad_engine.reading import reader
from digitpad_engine.reading.crops import Crop
from digitpad_engine.reading.decoding import hypotheses_of
from digitpad_engine.reading.ink import inked
from digitpad_engine.reading.pixels import Marks, dilated
from digitpad_engine.reading.recogniser import read_words
from digitpad_engine.reading.sessions import side_by_side
from digitpad_engine.reading.straightening import LevelPage

# These were tuned on the even-numbered pages.
JOINED = 0.3  # heights of the writing: marks that are nearer make one clump
SAMPLE = 36  # heights of the writing, in all the clumps that are read
PLAINLY_UPRIGHT = 0.88  # legibility, from which no other way is tried
PLAINLY_LEVEL = 0.78  # from which the page is not tried on its side
LEGIBLE = 0.3  # and below which no way is to be believed
BETTER = 0.12  # by which another way must beat the way that the page came
FEWEST_CHARACTERS = 4  # fewer may be anything on their side


def turns_needed(page: LevelPage) -> int:
    """Return the clockwise quarter turns."""
    clumps = _clumps(page)
    lengths = [max(clump.grey.shape) / min(clump.grey.shape) for clump in clumps]
    if 2 * sum(lengths) - len(lengths) < FEWEST_CHARACTERS:
        return 0

    def legibility(turns: int) -> float:
        crops = [Crop(np.rot90(clump.grey, -turns).copy(), clump.to_picture) for clump in clumps]
        return float(np.average(side_by_side(_legibility, crops), weights=np.minimum(lengths, 2)))

    reader.session()  # once, before the threads all want it
    scores = {0: legibility(0)}
    if scores[0] < PLAINLY_UPRIGHT:
        scores[2] = legibility(2) - BETTER
    if max(scores.values()) < PLAINLY_LEVEL:
        scores |= {turns: legibility(turns) - BETTER for turns in (1, 3)}
    best = max(scores, key=scores.__getitem__)
    return best if scores[best] > LEGIBLE else 0


def _legibility(crop: Crop) -> float:
    height, width = crop.grey.shape
    if height > 1.7 * width:  # no character is, with its margins
        return 0
    best = hypotheses_of(reader.read_strip(crop.strip(stretch=1.1)))[0]
    if "?" in best.text:
        words = read_words(crop)
        return words.confidence**2 if len(words.text) > 1 else 0
    digits = sum(character.isdecimal() for character in best.text)
    return best.probability**2 * digits / max(1, len(best.text))


def _clumps(page: LevelPage) -> list[Crop]:
    height = page.height
    marks = Marks.of(dilated(inked(page.writing, 0.3 * height), JOINED * height, JOINED * height))
    shorter, longer = np.sort([marks.widths, marks.heights], axis=0) / height - JOINED
    fitting = np.flatnonzero((shorter > 0.4) & (shorter < 2.2) & (longer > 0.7) & (longer < 7))
    fitting = fitting[np.argsort(-longer[fitting])][: 2 * SAMPLE]
    paper = Crop(255 - page.writing, page.to_picture)
    boxes = marks.boxes[fitting[:: int(longer[fitting].sum() / SAMPLE) + 1]]
    margins = 0.08 * height * np.array([-1, -1, 1, 1])
    return [paper.part(tuple(box + margins)) for box in boxes]
