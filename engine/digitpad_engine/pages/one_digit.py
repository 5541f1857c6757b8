"""Turns a picture that is known to hold one digit into MNIST's form."""

import numpy as np

from digitpad_engine.arrays import SIDE, Images
from digitpad_engine.data import upright
from digitpad_engine.ink.strips import LineReader
from digitpad_engine.ink.writing import Judge
from digitpad_engine.pages.characters import characters_of, images_of
from digitpad_engine.pages.crops import whole
from digitpad_engine.pages.lone_line import lone_line
from digitpad_engine.pages.ocr import Pixels
from digitpad_engine.pages.page import ONE_LINE, read_page


def digit_in(colours: Pixels, reader: LineReader, judge: Judge) -> Images:
    if colours.shape[:2] == (SIDE, SIDE) and not np.ptp(colours, axis=2).any():
        image = colours[None, ..., 0]  # a table's row: left as it is, so that a run still knows it
        return np.asarray((upright.inverted(image) if upright.is_inverted("", image) else image)[0])
    crop = lone_line(colours)
    is_page = not crop and len(colours) > ONE_LINE
    if is_page and (digits := read_page(colours, reader, judge, turns=0)[0].digits):
        return max(digits, key=lambda each: each.box[3] - each.box[1]).image
    crop = crop or whole(colours)
    (reading,) = reader([crop.strip()])
    if reading.ink.max() < 0.5:
        return np.zeros((SIDE, SIDE), np.uint8)
    return np.asarray(images_of(characters_of(reading, "0", crop.grey))[0])
