"""Turns a picture that is known to hold one digit into MNIST's form."""

import numpy as np

from digitpad_engine.arrays import SIDE, Images
from digitpad_engine.data import upright
from digitpad_engine.ink.writing import Judge
from digitpad_engine.reading.characters import centre_lines, images_of
from digitpad_engine.reading.crops import whole
from digitpad_engine.reading.lone_line import lone_line
from digitpad_engine.reading.page import read_page
from digitpad_engine.reading.pixels import Pixels


def digit_in(colours: Pixels, judge: Judge) -> Images:
    if colours.shape[:2] == (SIDE, SIDE) and not np.ptp(colours, axis=2).any():
        image = colours[None, ..., 0]  # a table's row: left as it is, so that a run still knows it
        return np.asarray((upright.inverted(image) if upright.is_inverted("", image) else image)[0])
    crop = lone_line(colours)
    digits = [] if crop else read_page(colours, 1, judge, turns=0)[0].digits
    if digits:
        return max(digits, key=lambda digit: digit.box[3] - digit.box[1]).image
    points, _ = centre_lines((crop or whole(colours)).grey)
    return np.asarray(images_of([points])[0]) if len(points) else np.zeros((SIDE, SIDE), np.uint8)
