"""A stock of characters to compose lines from, each a cloud of points about 1 high."""

from string import ascii_letters

import cv2
import numpy as np
from numpy.random import Generator
from PIL import Image, ImageDraw, ImageFont

from engine.arrays import Images, Labels
from engine.ink.glyphs import DIGIT_GLYPHS, OTHER_GLYPHS
from engine.ink.strokes import Points
from engine.ink.styles import written
from engine.pages.synthetic.thinning import centre_lines

# Forms of running hands, which alone on the canvas would pass for other digits or for letters.
RUNNING_GLYPHS = {
    0: (
        "40,4 10,20 4,70 30,100 62,70 58,16 30,4 20,18 50,20 84,4",
        "34,6 6,36 8,86 38,98 60,56 52,10",
        "50,6 14,14 0,60 26,100 64,80 70,30 44,2 20,30 24,60",
    ),
    1: (
        "0,92 30,50 54,0 ; 56,50 58,100",
        "0,78 26,44 46,0 ; 44,60 48,96 62,96",
        "0,66 34,36 58,0 ; 50,56 52,100",
        "0,70 10,74 40,36 56,0 ; 46,56 44,100",
        "4,50 36,0 ; 30,96 ; 6,100 ; 30,92 60,98",
        "10,26 30,0 ; 34,60 24,94 0,98 ; 50,98",
        "14,30 6,18 22,4 34,0 ; 28,50 22,100",
        "0,84 44,0 ; 68,100",
        "0,74 22,56 50,4 ; 46,70 56,100 76,88",
        "0,60 30,36 52,0 ; 40,100",
        "20,44 4,40 14,18 34,0 ; 26,100",
    ),
    2: (
        "10,20 34,0 48,20 26,74 4,98 6,78 30,86 52,100 70,88",
        "24,36 8,28 16,6 42,2 50,30 24,86 2,96 14,76 44,96 66,94",
        "6,14 30,2 40,20 6,92 ; 70,96",
        "16,4 36,6 34,40 8,90 30,98 70,88",
        "34,30 14,34 6,18 26,0 48,14 40,60 14,96 0,90 14,78 40,94 62,96",
        "30,24 16,32 12,16 32,0 48,20 34,66 8,98 ; 34,88 60,100",
        "36,34 16,40 10,20 34,2 52,22 44,74 20,100 4,92 24,80 54,98 74,90",
    ),
    3: (
        "8,6 40,0 22,30 ; 46,46 40,80 4,100",
        "4,10 30,0 40,14 20,34 40,44 46,70 20,100",
        "0,4 52,2 ; 26,34 ; 48,54 34,88 6,100",
    ),
    4: (
        "34,0 4,70 ; 56,66 | 44,50 38,104",
        "26,0 6,56 22,62 46,44 ; 40,100",
        "30,0 0,84 ; 66,80 | 44,60 42,104",
        "14,0 4,40 18,50 44,36 52,14 ; 42,60 40,100",
        "44,0 4,58 ; 44,56 ; 30,100",
        "30,0 8,50 2,72 30,62 50,46 ; 46,78 54,100",
    ),
    5: (
        "84,0 36,8 ; 34,50 26,96 10,92 0,72",
        "76,0 30,10 24,30 36,70 20,100 0,88",
        "20,10 26,50 30,84 14,100 0,84 | 20,12 76,0",
        "26,14 14,44 40,52 36,86 2,100 | 34,8 84,0",
        "70,0 22,10 ; 20,36 44,62 30,94 0,96",
        "16,6 6,46 ; 34,42 46,66 24,100 4,90 | 26,16 72,8",
    ),
    6: (
        "44,0 14,36 4,80 24,100 46,80 36,62 14,76 14,100",
        "30,0 8,50 10,94 36,94 44,66 20,66 0,80",
        "60,4 34,6 6,56 14,98 44,88 40,60 14,72",
    ),
    7: (
        "0,20 8,4 ; 44,4 ; 30,100 | 6,56 70,46",
        "4,6 40,2 ; 28,100 ; 22,62 8,56 ; 74,46",
        "8,10 34,4 ; 36,50 30,100 | 0,58 72,50",
        "0,10 14,0 20,12 52,2 ; 22,100 | 10,58 62,54",
    ),
    8: (
        "44,10 22,0 10,18 34,56 34,92 12,96 10,72 40,34 66,6",
        "10,8 14,34 40,66 30,100 8,86 26,48 52,4",
        "36,0 16,12 30,44 40,80 20,100 8,78 40,30 44,6 24,4",
    ),
    9: (
        "22,100 20,50 14,20 34,0 58,14 48,40 18,42 2,30",
        "50,20 30,40 6,30 12,6 40,0 54,16 ; 30,40 ; 26,100",
        "46,8 22,2 6,22 24,38 46,14 ; 48,62 32,96 0,94",
        "52,4 24,4 10,26 30,34 ; 48,52 40,86 4,100",
        "40,30 56,12 36,0 14,16 22,36 40,56 32,86 8,100",
        "54,0 20,8 8,34 28,40 52,10 ; 36,60 20,100",
        "44,4 18,6 8,28 28,36 46,12 ; 46,70 26,104 4,92 24,72 62,56",
    ),
}
LETTER_GLYPHS = (  # these stand only in words, as alone they pass for digits
    "40,0 8,24 4,76 36,100 68,72 66,22 40,0",
    "60,10 30,0 8,22 34,48 58,76 30,100 0,88",
    "10,0 10,100",
    "4,0 2,100 | 4,4 44,6 46,36 10,48 54,60 50,94 2,100",
    "4,0 2,100 | 4,2 50,14 66,52 46,90 2,100",
    "64,14 34,0 4,40 16,92 56,92 64,56 ; 36,56",
)
SIGN_GLYPHS = {
    ",": ("60,0 50,50 10,100", "40,0 60,20 50,60 0,100", "50,0 40,100", "70,0 0,100"),
    "-": ("0,50 50,48 100,50",),
    "/": ("40,0 20,50 0,100", "70,0 32,48 0,100"),
    "=": (
        "0,25 100,20 | 0,80 100,75",
        "0,30 50,20 | 10,85 70,75",
        "50,0 54,6 | 46,94 50,100",
        "0,50 100,50 | 50,0 50,100",
    ),
}

Stock = dict[str, list[Points]]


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
