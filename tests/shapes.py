"""Digits as strokes, in canvas cells."""

import json

import numpy as np
from PIL import Image, ImageDraw

from digitpad_engine.ink.drawing import Drawing, Stroke
from digitpad_engine.ink.strokes import smooth_path

_turn = np.linspace(0, 2 * np.pi, 24)
SHAPES = {
    0: [np.c_[14 + 6 * np.sin(_turn), 14 - 9 * np.cos(_turn)].tolist()],
    1: [[(15, 4), (13, 24)]],
    3: [[(9, 7), (14, 4), (19, 7), (18, 11), (13, 13), (19, 16), (19, 21), (14, 24), (8, 21)]],
    4: [[(11, 4), (7, 16), (22, 16)], [(18, 6), (17, 25)]],
    7: [[(7, 6), (21, 6), (12, 24)]],
}


def drawing_of(strokes, scale=1.0, shift=(0, 0)):
    return Drawing(tuple(Stroke(np.array(points, float) * scale + shift) for points in strokes))


def write_strokes(path, *drawings):
    path.write_text("".join(json.dumps({"strokes": strokes}) + "\n" for strokes in drawings))
    return path


SIGNS = {
    ".": ([[(8, 23.5), (8.3, 24)]], 7),
    ",": ([[(9, 22), (8.5, 25), (6.5, 28)]], 7),
    "-": ([[(6, 14), (15, 14)]], 14),
    "/": ([[(18, 0), (6, 28)]], 16),
    " ": ([], 26),
}


def side_by_side(text, pitch=20):
    """Return the strokes of some numbers, a line of them every 30 cells."""
    strokes = []
    for line, characters in enumerate(text.split("\n")):
        left = 0
        for character in characters:
            shape, width = SIGNS.get(character) or (SHAPES[int(character)], pitch)
            strokes += [np.add(points, (left, 30.0 * line)).tolist() for points in shape]
            left += width
    return strokes


_cross = [[(26, 9), (36, 20)], [(36, 9), (26, 20)]]
STRANGE = [*side_by_side("3"), *_cross, *side_by_side("337")[2:]]  # which is no number


def ink_of(text, scale=10, pen=12, pitch=20):
    """Return a number's ink as a mask, with a margin."""
    strokes = [smooth_path(np.array(points) * scale, 2) for points in side_by_side(text, pitch)]
    mask = Image.new("L", tuple(np.vstack(strokes).max(axis=0).astype(int) + 6 * scale))
    for x, y in np.vstack(strokes):
        ImageDraw.Draw(mask).circle((x, y), pen / 2, fill=255)
    return mask


def on_paper(mask, ink="black", paper="white", mode="RGB"):
    picture = Image.new(mode, mask.size, paper)
    picture.paste(ink, mask=mask)
    return picture
