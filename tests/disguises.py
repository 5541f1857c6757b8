"""Ways in which people alter their images, and honest tables that hold no copies."""

import numpy as np
from PIL import Image
from scipy import ndimage

MIDDLE = np.array([13.5, 13.5])


def by_pillow(change):
    return lambda images: np.stack([change(Image.fromarray(image)) for image in images])


def augmented(order):
    """As Keras and torchvision do it: up to 10 degrees, 10% along each axis, and 2 pixels."""

    def augment(images):
        random, changed = np.random.default_rng(0), []
        for image in images:
            angle = np.radians(random.uniform(-10, 10))
            turn = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
            matrix = turn * random.uniform(0.9, 1.1, 2)
            offset = MIDDLE - matrix @ MIDDLE + random.uniform(-2, 2, 2)
            changed.append(ndimage.affine_transform(image, matrix, offset, order=order))
        return np.stack(changed)

    return augment


def zoomed(factor):
    shrink = (1, 1 / factor, 1 / factor)
    offset = (0, *(MIDDLE * (1 - 1 / factor)))
    return lambda images: ndimage.affine_transform(images, shrink, offset, order=1)


DISGUISES = {
    "shifted": lambda images: ndimage.shift(images, (0, 1, -2), order=0),
    "shifted by half a pixel": lambda images: ndimage.shift(images, (0, 0.5, -0.5), order=1),
    "rounded": lambda images: ((images / 255).round(1) * 255).round().astype(np.uint8),
    "binarised": lambda images: (images > 127) * np.uint8(255),
    "binarised at 0": lambda images: (images > 0) * np.uint8(255),
    "turned": by_pillow(lambda image: image.rotate(10, Image.Resampling.BILINEAR)),
    "turned by nearest pixels": by_pillow(lambda image: image.rotate(15)),
    "turned bicubically": by_pillow(lambda image: image.rotate(-15, Image.Resampling.BICUBIC)),
    "zoomed in": zoomed(1.1),
    "zoomed out": zoomed(0.9),
    "augmented": augmented(1),
    "augmented by nearest pixels": augmented(0),
}


def parted(random, labels, largest, lopsided=False):
    """Return two sets of rows that share none, of sizes from 10 up, spread evenly in their logs."""
    weights = np.ones(10)
    if lopsided:
        weights = np.where(np.arange(10) == random.integers(10), 1, 0.03)
    rows = np.flatnonzero(random.random(len(labels)) < weights[labels])
    rows = random.permutation(rows)
    known = round(np.geomspace(10, min(largest, len(rows) * 6 // 7), 1000)[random.integers(1000)])
    asked = round(np.geomspace(10, min(largest, len(rows) - known), 1000)[random.integers(1000)])
    return rows[:known], rows[known : known + asked]
