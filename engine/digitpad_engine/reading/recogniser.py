"""RapidOCR's recogniser, which reads words in any script.

It is opened from the file that its wheel holds, so nothing can be downloaded.
"""

from dataclasses import dataclass
from functools import cache
from importlib.metadata import distribution

import numpy as np
from onnxruntime import InferenceSession

from digitpad_engine.reading.crops import Crop
from digitpad_engine.reading.sessions import session_of

MODEL = "rapidocr/models/PP-OCRv6_rec_small.onnx"
PRINTED = 0.9  # tuned on the even-numbered pages; it is seldom so sure of handwriting
LINE_HEIGHT = 48  # pixels


@dataclass(frozen=True)
class Words:
    text: str
    confidence: float  # of its least certain character

    @property
    def is_printed(self) -> bool:
        letters = [character for character in self.text if character.isalpha()]
        # Two upright strokes are a word in Chinese.
        is_word = len(letters) > 1 or any(letter.isascii() for letter in letters)
        return is_word and self.confidence > PRINTED


def read_words(crop: Crop) -> Words:
    shades = (0.8 - 1.6 * crop.strip(LINE_HEIGHT)).clip(-1, 1)  # dark ink on light paper
    (chances,) = session().run(None, {"x": shades[None, None].repeat(3, axis=1)})[0]
    best = chances.argmax(axis=1)
    starts = np.flatnonzero(np.diff(best, prepend=-1))
    peaks = np.maximum.reduceat(chances[np.arange(len(best)), best], starts)
    spoken = [(_characters()[n], peak) for n, peak in zip(best[starts], peaks, strict=True) if n]
    text = "".join(character for character, _ in spoken).strip()
    return Words(text, min((float(peak) for said, peak in spoken if said != " "), default=0.0))


@cache
def session() -> InferenceSession:
    return session_of(distribution("rapidocr").locate_file(MODEL).read_bytes())


@cache
def _characters() -> list[str]:
    return ["", *session().get_modelmeta().custom_metadata_map["character"].splitlines(), " "]
