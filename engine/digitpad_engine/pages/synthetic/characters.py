"""A stock of characters to compose lines from, each a cloud of points about 1 high."""

from string import ascii_letters

import cv2
import numpy as np
from numpy.random import Generator
from PIL import Image, ImageDraw, ImageFont

from digitpad_engine.arrays import Images, Labels
from digitpad_engine.ink.glyphs import DIGIT_GLYPHS, OTHER_GLYPHS
from digitpad_engine.ink.strokes import Points
from digitpad_engine.ink.styles import written
from digitpad_engine.pages.synthetic.glyphs import LETTER_GLYPHS, RUNNING_GLYPHS, SIGN_GLYPHS
from digitpad_engine.pages.synthetic.thinning import centre_lines

type Stock = dict[str, list[Points]]


def handwritten(random: Generator, count: int) -> Stock:
    """Return `count` of each digit from the templates, with signs and letters."""
    templates = {str(n): DIGIT_GLYPHS[n] + RUNNING_GLYPHS[n] for n in DIGIT_GLYPHS}
    templates |= SIGN_GLYPHS | {"?": OTHER_GLYPHS, "o": LETTER_GLYPHS}
    stock = {}
    for character, forms in templates.items():
        paths = written(random, forms, count)
        if character in SIGN_GLYPHS:  # without the stray dots and hooks, which would dwarf them
            paths = np.concatenate([paths[:, 12:-12], paths[:, 12:13]], axis=1)
        stock[character] = [_fitted(path, by_width=character == "-") for path in paths]
    return stock


def traced(images: Images, labels: Labels) -> Stock:
    """Return the centre lines of MNIST's digits, so that any pen can write them."""
    stock: Stock = {str(digit): [] for digit in np.unique(labels)}
    for image, label in zip(images, labels, strict=True):
        large = cv2.resize(image, None, fx=5, fy=5, interpolation=cv2.INTER_CUBIC)
        if lines := list(centre_lines((large > image.max() * 0.45).astype(np.int32))):
            stock[str(label)].append(_fitted(lines[0]))
    return stock


def printed() -> list[Stock]:
    """Return the characters of each font that comes with Pillow and OpenCV."""

    def in_pillow(character: str) -> Images:
        page = Image.new("L", (120, 120))
        ImageDraw.Draw(page).text((10, 10), character, 255, ImageFont.load_default(80))
        return np.asarray(page)

    def in_opencv(character: str, font: int) -> Images:
        page = np.zeros((120, 120), np.uint8)
        cv2.putText(page, character, (10, 90), font, 2.6, (255,), 2)
        return page

    fonts = (cv2.FONT_HERSHEY_SIMPLEX, cv2.FONT_HERSHEY_TRIPLEX)
    stocks: list[Stock] = [{"?": [], "o": []} for _ in range(len(fonts) + 1)]
    for character in "0123456789$%&#" + ascii_letters:
        pages = [in_pillow(character), *(in_opencv(character, font) for font in fonts)]
        kind = character if character.isdigit() else "o" if character in "BGIOSZbgijloqsz" else "?"
        for stock, page in zip(stocks, pages, strict=True):
            lines = list(centre_lines((page > 127).astype(np.int32)))
            stock.setdefault(kind, []).append(_fitted(lines[0]))
    return stocks


def _fitted(points: Points, by_width: bool = False) -> Points:
    low, size = points.min(axis=0), np.ptp(points, axis=0)
    return np.asarray((points - low) / max(size[0 if by_width else 1], size.max() / 1.6))
