"""Draws labelled strips, real and generated, in the shares that the reader learns from."""

from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from assets.training.reader import flourishes, pens, printing, scenes, texts, variations
from assets.training.reader.corpus import LINE_SETS, Corpus, read_corpus
from assets.training.reader.dice import chance, one_of, weighted
from assets.training.reader.hands import hands_of
from assets.training.reader.handwriting import HurriedWriter, Line, Writer
from assets.training.reader.layout import Photo
from assets.training.reader.writing import LabelledStrip, Writing
from digitpad_engine.ink.strips import FRAME, HEIGHT, stretched

SHARES = {
    "table": 30.0,
    "logbook": 19.0,
    "cheque": 12.0,
    "pad": 7.0,
    "print": 7.0,
    "empty": 3.0,
    "ruled-off": 0.6,
    "lectaurep-numbers": 9.0,
    "lectaurep-words": 1.0,
    "dhsd-words": 1.4,
    "swiss-digits": 5.0,
    "mnist": 3.5,
    "hwd-1000": 0.5,
    "optdigits": 0.4,
    "semeion": 0.4,
}
HURRIED_SHARE = 25.0  # on top of those, late in training
HURRIED_SCENES = {"cheque": 6, "table": 2, "logbook": 2}
SCENES: dict[str, scenes.Scene] = {
    "table": scenes.table,
    "logbook": scenes.logbook,
    "cheque": scenes.cheque,
    "pad": scenes.pad,
}
SCENE_SHARES = {"table": 7, "logbook": 1, "pad": 2}  # for a source that is no scene itself
USUAL_TEXTS = {"logbook": texts.READINGS, "cheque": texts.AMOUNTS}
UNUSUAL = 0.15  # the share of any other texts there, so that the paper does not tell the text
WIDTH_STEP = 2 * FRAME  # few widths fill batches sooner
WIDEST = 192  # pixels, to which a longer strip is squeezed
PADDED = 0.1  # the share of strips that end in zeros, as in a batch of unequal ones


class Mixture:
    """An endless source of strips, from one part of the corpus."""

    def __init__(self, corpus: Corpus, seed: int) -> None:
        self._corpus = corpus
        self._hands = hands_of(np.random.default_rng(seed), corpus)
        generated = (*SCENES, "print", "empty", "ruled-off")
        self._shares = {name: SHARES[name] for name in (*generated, *corpus) if name in SHARES}

    def draw(self, random: Generator, *, with_hurried: bool = True) -> LabelledStrip:
        shares = self._shares | {"hurried": HURRIED_SHARE} if with_hurried else self._shares
        source = weighted(random, shares)
        if source in LINE_SETS:
            picture = one_of(random, self._corpus[source])
            text = texts.label_of(picture.text)
            photo = variations.rephotographed(random, variations.line_of(picture, source))
        elif source == "empty":
            text = ""
            photo = scenes.nothing(random, lambda: self._any_number(random))
        else:
            writing = self._writing(random, source)
            scene = _scene_for(random, source)
            text = writing.text
            photo = scene(random, writing, lambda: self._any_number(random))
        return _finished(random, photo, text, source)

    def _writing(self, random: Generator, source: str) -> Writing:
        if source in self._corpus:
            return variations.lone_digit(random, one_of(random, self._corpus[source]))
        if source == "print":
            return printing.printed(random, weighted(random, texts.PRINTED)(random))
        if source == "hurried":
            text = weighted(random, texts.HURRIED)(random)
            return pens.inked(random, HurriedWriter(random, self._hands).write(text))
        if source == "ruled-off":
            end = (random.uniform(3, 6), random.normal(0, 0.25))
            line = Line("-", [flourishes.bowed(random, (0, 0), end)], [])
            return Writing(pens.inked(random, line).ink, "")
        recipes = USUAL_TEXTS.get(source, texts.ANYTHING)
        if chance(random, UNUSUAL):
            recipes = texts.ANYTHING
        text = weighted(random, recipes)(random)
        return pens.inked(random, Writer(random, self._hands).write(text))

    def _any_number(self, random: Generator) -> Writing:
        return pens.inked(random, Writer(random, self._hands).write(texts.number(random)))


def held_out_strips(folder: Path, generated: int, seed: int = 1) -> Iterator[LabelledStrip]:
    """Yield each held-out line and Swiss digit as it is, then strips from the held-out hands."""
    corpus = read_corpus(folder, held_out=True)
    for source in (*LINE_SETS, "swiss-digits"):
        for picture in corpus[source]:
            grey = variations.line_of(picture, source)
            text = texts.label_of(picture.text)
            width = _width_for(grey.shape[1] * HEIGHT / len(grey), text)
            scaled = cv2.resize(grey, (width, HEIGHT), interpolation=cv2.INTER_AREA)
            yield LabelledStrip(stretched(np.asarray(scaled)), text, source)
    mixture = Mixture(corpus, seed)
    random = np.random.default_rng(seed)
    for _ in range(generated):
        yield mixture.draw(random)


def _scene_for(random: Generator, source: str) -> scenes.Scene:
    if source in SCENES:
        return SCENES[source]
    return SCENES[weighted(random, HURRIED_SCENES if source == "hurried" else SCENE_SHARES)]


def _width_for(width: float, text: str) -> int:
    """Round a width, and leave CTC room for a blank after each character."""
    return WIDTH_STEP * max(2, round(min(width, WIDEST) / WIDTH_STEP), len(text) + 1)


def _finished(random: Generator, photo: Photo, text: str, source: str) -> LabelledStrip:
    # Small writing gains most from a stretch, and long lines cost most.
    is_small = source in ("logbook", "lectaurep-numbers")
    stretch = random.uniform(1.0, 1.6) if is_small else random.uniform(0.85, 1.35)
    width = _width_for(photo.width * stretch, text)
    scaled = cv2.resize(photo.grey, (width, HEIGHT), interpolation=cv2.INTER_CUBIC)
    strip = stretched(np.asarray(scaled))
    if chance(random, PADDED):
        strip = np.pad(strip, ((0, 0), (0, WIDTH_STEP * int(random.integers(1, 4)))))
    across = width / photo.width
    spans = tuple((left * across, right * across) for left, right in photo.spans)
    return LabelledStrip(strip, text, source, spans)
