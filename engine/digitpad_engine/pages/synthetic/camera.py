"""Photographs a made-up strip badly."""

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from digitpad_engine.ink.strips import HEIGHT, Strip
from digitpad_engine.pages.synthetic.paper import clouds

SMALLEST = 10  # pixels of a photo, for the height of its digits


def photographed(
    random: Generator, darkness: Strip, tall: float, is_poor: bool
) -> NDArray[np.uint8]:
    """The digits are `tall` pixels high. A poor photo is smaller and blurred, and is enlarged."""
    uniform, width = random.uniform, darkness.shape[1]
    shrink = min(1, uniform(SMALLEST, 20) / tall) if is_poor else min(1, uniform(0.75, 1.6))
    blur = min(uniform(0.35, 1.0) / shrink, tall / 16) if is_poor else uniform(0.2, 0.75)
    darkness = np.asarray(cv2.GaussianBlur(darkness, (0, 0), blur, sigmaY=blur * uniform(0.8, 1.2)))
    if uniform() < 0.35:  # phones sharpen, which leaves a pale rim
        darkness += uniform(0.2, 1) * (darkness - cv2.GaussianBlur(darkness, (0, 0), 1.5 / shrink))
    contrast = uniform(0.12, 0.95)
    light = uniform(110, 255) * (1 - contrast * uniform(0, 0.45) * clouds(random, width, 40))
    shade = np.sign(darkness) * np.abs(darkness.clip(-0.2, 1.1)) ** uniform(0.75, 1.3)
    grey = light * (1 - contrast * shade)
    grey = np.asarray(cv2.resize(grey, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA))
    grain = uniform(0, 1 + 7 * contrast**2) * (0.4 if is_poor else 1)
    photo = (grey + random.standard_normal(grey.shape, np.float32) * grain).clip(0, 255)
    pixels = photo.astype(np.uint8)
    if uniform() < 0.5:
        quality = int(uniform(75 if is_poor else 55, 95))
        _, packed = cv2.imencode(".jpg", pixels, (cv2.IMWRITE_JPEG_QUALITY, quality))
        pixels = np.asarray(cv2.imdecode(packed, cv2.IMREAD_GRAYSCALE))
    return np.asarray(cv2.resize(pixels, (width, HEIGHT), interpolation=cv2.INTER_CUBIC))
