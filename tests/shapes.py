"""Digits as strokes, in canvas cells."""

import json

import numpy as np

from engine.ink.drawing import Drawing, Stroke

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
