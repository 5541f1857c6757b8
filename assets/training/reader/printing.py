"""Sets a text in type."""

from functools import cache

import cv2
import numpy as np
from numpy.random import Generator
from PIL import Image, ImageDraw, ImageFont

from assets.training.reader.dice import chance, one_of
from assets.training.reader.texts import label_of
from assets.training.reader.writing import Writing, cropped

TYPE_SIZE = 56  # gives digits that are about UNIT high
# Shares of texts.
IN_PILLOWS_FONT = 0.6
BOOK_FACE = 0.35
ITALIC = 0.12


def printed(random: Generator, text: str) -> Writing:
    """Set a text in Pillow's or OpenCV's font, altered to stand for many others."""
    text = text.replace("✓", "*")  # neither has a tick
    page = np.zeros((2 * TYPE_SIZE, TYPE_SIZE * (len(text) + 1)), np.uint8)
    start = (TYPE_SIZE // 2, 3 * TYPE_SIZE // 2)
    if text.isascii() and chance(random, IN_PILLOWS_FONT):
        picture = Image.fromarray(page)
        bolder = one_of(random, (0, 0, 1, 2))
        ImageDraw.Draw(picture).text(start, text, 255, _pillow_font(), "ls", stroke_width=bolder)
        page = np.asarray(picture)
    else:
        weight = one_of(random, (300, 400, 500, 700))
        cv2.putText(page, text, start, (255,), _opencv_font(), TYPE_SIZE, weight)
    if chance(random, BOOK_FACE):  # thick stems and thin bars, as in a book face
        page = np.asarray(cv2.erode(page, np.ones((3, 1), np.uint8)))
        page = np.asarray(cv2.dilate(page, np.ones((1, random.integers(2, 5)), np.uint8)))
    lean = 0.2 if chance(random, ITALIC) else random.normal(0, 0.02)
    narrow = random.uniform(0.7, 1.05)
    matrix = np.array([[narrow, -lean, lean * TYPE_SIZE], [random.normal(0, 0.012), 1, 0]])
    ink = cv2.warpAffine(page, matrix, page.shape[::-1]).astype(np.float32) / 255
    return Writing(cropped(ink), label_of(text))


@cache
def _pillow_font() -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(TYPE_SIZE)


@cache
def _opencv_font() -> cv2.FontFace:
    return cv2.FontFace("sans")
