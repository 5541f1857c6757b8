import numpy as np


def calibration_error(probabilities, labels, bins=15):
    """The expected gap between confidence and accuracy, over equal bins of confidence."""
    confidence, right = probabilities.max(1), probabilities.argmax(1) == labels
    places = np.minimum(confidence * bins, bins - 1).astype(int)
    return np.abs(np.bincount(places, confidence - right)).sum() / len(labels)
