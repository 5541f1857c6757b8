"""The reader, which spells a strip in digits and signs. `assets/training` makes it."""

from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from digitpad_engine.files import ASSETS
from digitpad_engine.ink.strips import ALPHABET, Frames, Strip

if TYPE_CHECKING:
    from onnxruntime import InferenceSession

MODEL = ASSETS / "reader" / "reader.onnx"
# How common a sign is on paper beside its share in training. Tuned on the even-numbered pages.
ODDS = {"¼": 0.15, "¾": 0.05, "%": 0.4, "-": 0.5, "½": 2}
PRIOR = np.array([ODDS.get(character, 1) for character in ALPHABET], np.float32)


def read_strip(strip: Strip) -> Frames:
    frames = session().run(None, {"strips": strip[None, None]})[0][0] * PRIOR
    return np.asarray(frames / frames.sum(axis=1, keepdims=True))


@cache
def session() -> "InferenceSession":
    from digitpad_engine.reading.sessions import session_of  # a lone pen digit does without

    return session_of(MODEL.read_bytes())
