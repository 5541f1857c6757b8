"""Parts a number from the words beside it, as in "Total: 123" or "12 apples"."""

import re

import numpy as np

from digitpad_engine.arrays import runs_of
from digitpad_engine.ink.strips import Frames, stretched
from digitpad_engine.reading.characters import INK
from digitpad_engine.reading.crops import Crop
from digitpad_engine.reading.decoding import aligned, with_one_separator

SPACE = 0.12  # of the crop's height: the least gap between a word and a number
BOUNDARIES = (r"^.*\?\?[.:=]*(?=[-+<>(]?\d[^?]*$)", r"^[^?]*\d[%)]?(?=\?\?)")


def parted(crop: Crop, frames: Frames, spelling: str) -> tuple[Crop, Crop] | None:
    """Return the left and the right part, if a space lies between letters and a number."""
    match = re.match("|".join(BOUNDARIES), spelling)
    if not match:
        return None
    height, width = crop.grey.shape
    places = (np.array(aligned(with_one_separator(frames), spelling)) + 0.5) * width / len(frames)
    start, end = places[match.end() - 1 : match.end() + 1].astype(int)
    is_blank = stretched(crop.grey)[:, start:end].max(axis=0) < INK
    gaps = start + runs_of(is_blank)
    if not len(gaps) or np.diff(gaps).max() < SPACE * height:
        return None
    left, right = gaps[np.diff(gaps).argmax()].tolist()
    margin = height / 4
    first = Crop(crop.grey[:, :right], crop.to_picture).part((0, 0, left + margin, height))
    second = crop.part((left, 0, width, height))
    return first, second.part((right - left - margin, 0, width - left, height))
