"""Fits the calibrator to what the shipped reader makes of writing that it has not learnt."""

import json
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, special

from assets.training.reader.mixture import held_out_strips
from assets.training.reader.writing import LabelledStrip
from digitpad_engine.jobs.models import judge
from digitpad_engine.reading.crops import Crop
from digitpad_engine.reading.decoding import value_of
from digitpad_engine.reading.doubt import WEIGHTS, features_of
from digitpad_engine.reading.transcription import transcribed

GENERATED = 3_000  # strips, beside the real ones


def calibrate(folder: Path) -> None:
    strips = list(held_out_strips(folder, GENERATED))
    transcripts = transcribed(list(map(_crop_of, strips)), judge, with_words=False)
    features = []
    are_right = []
    for strip, transcript in zip(strips, transcripts, strict=True):
        best = transcript.best
        # Words and struck-out values are doubted whatever their confidence.
        if any(map(str.isdecimal, best.text)) and set(best.text).isdisjoint("=#?"):
            features.append(features_of(best.text, best.probability))
            truth = value_of(strip.text.replace(",", ".").replace(" ", ""))
            are_right.append(best.text == truth)
    weights = logistic_weights(np.array(features), np.array(are_right))
    WEIGHTS.write_text(json.dumps(weights.round(3).tolist()) + "\n")
    print(f"fitted to {len(are_right):,} readings, of which {np.mean(are_right):.1%} are right")


def logistic_weights(
    features: NDArray[np.float64], outcomes: NDArray[np.bool_]
) -> NDArray[np.float64]:
    signs = np.where(outcomes, 1, -1)

    def loss(weights: NDArray[np.float64]) -> float:
        return float(-special.log_expit(signs * (features @ weights)).mean())

    return np.asarray(optimize.minimize(loss, np.zeros(features.shape[1])).x)


def _crop_of(labelled: LabelledStrip) -> Crop:
    grey = (200 - 160 * labelled.strip).clip(0, 255).astype(np.uint8)
    return Crop(grey, np.eye(3))
