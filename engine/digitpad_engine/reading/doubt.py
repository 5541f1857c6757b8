"""The one calibrator, for paper and pen: the chance that a reading is right."""

import json
from functools import cache
from math import exp, log

from digitpad_engine.files import ASSETS

WEIGHTS = ASSETS / "reader" / "calibrator.json"
TRUSTED = 0.85  # tuned on the even-numbered samples; a number below this confidence is doubtful
SUREST = 1 - 1e-5


def features_of(text: str, probability: float) -> list[float]:
    probability = min(max(probability, 1 - SUREST), SUREST)
    has_sign = not text.isdigit()
    return [1, log(probability / (1 - probability)), log(max(1, len(text))), has_sign]


def confidence_of(text: str, probability: float) -> float:
    pairs = zip(_weights(), features_of(text, probability), strict=True)
    return 1 / (1 + exp(-sum(weight * feature for weight, feature in pairs)))


@cache
def _weights() -> list[float]:
    return list(json.loads(WEIGHTS.read_text()))
