"""Photographs a made-up strip, well or badly."""

import cv2
import numpy as np
from numpy.random import Generator

from assets.training.reader.dice import chance
from assets.training.reader.paper import clouds
from assets.training.reader.writing import Darkness, Grey

SMALLEST = 11  # pixels of a photo, for the height of its digits
# Shares of photos.
SHARPENED = 0.35
COMPRESSED = 0.5


def photographed(random: Generator, darkness: Darkness, tall: float, *, is_poor: bool) -> Grey:
    """The digits are `tall` pixels high. A poor photo is smaller, and blurred."""
    uniform = random.uniform
    if is_poor:
        shrink = min(1, uniform(SMALLEST, 20) / tall)
        blur = min(uniform(0.35, 1.0) / shrink, tall / 15)
    else:
        shrink = min(1, uniform(0.75, 1.6))
        blur = uniform(0.2, 0.7)
    darkness = np.asarray(cv2.GaussianBlur(darkness, (0, 0), blur, sigmaY=blur * uniform(0.8, 1.2)))
    if chance(random, SHARPENED):  # phones sharpen, which leaves a pale rim
        darkness += uniform(0.2, 1) * (darkness - cv2.GaussianBlur(darkness, (0, 0), 1.5 / shrink))
    contrast = uniform(0.15, 0.95)
    shadow = contrast * uniform(0, 0.35) * clouds(random, (len(darkness), darkness.shape[1]), 40)
    shade = np.sign(darkness) * np.abs(darkness.clip(-0.2, 1.1)) ** uniform(0.75, 1.3)
    grey = uniform(110, 255) * (1 - shadow) * (1 - contrast * shade)
    grey = np.asarray(cv2.resize(grey, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA))
    grain = uniform(0, 1 + 7 * contrast**2) * (0.4 if is_poor else 1)
    grey += random.standard_normal(grey.shape, np.float32) * grain
    photo = grey.clip(0, 255).astype(np.uint8)
    if chance(random, COMPRESSED):
        quality = int(uniform(75 if is_poor else 55, 95))
        _, packed = cv2.imencode(".jpg", photo, (cv2.IMWRITE_JPEG_QUALITY, quality))
        return np.asarray(cv2.imdecode(packed, cv2.IMREAD_GRAYSCALE), np.uint8)
    return np.asarray(photo)
