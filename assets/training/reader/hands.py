"""Stocks of characters to compose lines from, each a cloud of points about 1 high."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from assets.training.reader.corpus import DIGIT_SETS, LETTER_SET, Corpus, Picture
from assets.training.reader.glyphs import HURRIED_GLYPHS, LETTER_GLYPHS, RUNNING_GLYPHS, SIGN_GLYPHS
from assets.training.reader.thinning import centre_lines
from digitpad_engine.ink.glyphs import DIGIT_GLYPHS
from digitpad_engine.ink.strokes import Points
from digitpad_engine.ink.styles import written

DIGIT_FORMS = 4_000  # drawn from the templates, for each digit
OTHER_FORMS = 400  # for each letter and sign
HOOK = 6  # points at either end of a sign, whose hooks would dwarf it
WIDEST_FORM = 1.6  # heights

Stock = dict[str, list[Points]]


@dataclass(frozen=True, eq=False)
class Hands:
    drawn: Stock  # every character; its digits come from the templates
    hurried: Stock  # digits only
    traced: dict[str, Stock]  # real digits, by the name of their set


def hands_of(random: Generator, corpus: Corpus) -> Hands:
    drawn = _traced(corpus[LETTER_SET])
    for digit, templates in DIGIT_GLYPHS.items():
        paths = written(random, templates + RUNNING_GLYPHS[digit], DIGIT_FORMS)
        # The first point may be a stray dot, which here would be a decimal point.
        drawn[str(digit)] = [_fitted(path[1:]) for path in paths]
    for character, templates in (LETTER_GLYPHS | SIGN_GLYPHS).items():
        paths = written(random, templates, OTHER_FORMS)
        drawn[character] = [_fitted(path[HOOK:-HOOK]) for path in paths]
    hurried: Stock = {}
    for digit, templates in HURRIED_GLYPHS.items():
        paths = written(random, templates, DIGIT_FORMS)
        hurried[str(digit)] = [_fitted(path[1:]) for path in paths]
    traced = {name: _traced(corpus[name]) for name in ("mnist", *DIGIT_SETS) if name in corpus}
    return Hands(drawn, hurried, traced)


def _traced(pictures: list[Picture]) -> Stock:
    stock: Stock = defaultdict(list)
    for picture in pictures:
        stock[picture.text].append(_fitted(centre_lines(picture.ink())))
    return dict(stock)


def _fitted(points: Points) -> Points:
    width, height = np.ptp(points, axis=0)
    return np.asarray((points - points.min(axis=0)) / max(height, width / WIDEST_FORM, 1))
