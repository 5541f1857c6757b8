"""Generates handwriting in styles that MNIST lacks, and marks that are not digits."""

from collections.abc import Iterator
from functools import cache
from itertools import product

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from scipy.interpolate import make_interp_spline
from scipy.ndimage import gaussian_filter1d

from digitpad_engine.arrays import DIGITS, NOT_A_DIGIT, Images, Labels
from digitpad_engine.ink.glyphs import DIGIT_GLYPHS, OTHER_GLYPHS
from digitpad_engine.ink.mnist_form import MNIST_PEN, in_mnist_form

POINTS = 140  # along each path
HURRY = 5  # points: a fast hand cuts corners and loops of about this length
CHUNK = 256  # images drawn at a time, so that the work fits the cache

type Paths = NDArray[np.float64]  # (count, POINTS, 2), about 100 high


def generate(digits: int, others: int, seed: int) -> tuple[Images, Labels]:
    """Return about that many digits, and that many marks labelled NOT_A_DIGIT."""
    random = np.random.default_rng(seed)
    kinds = [
        (digit, written(random, DIGIT_GLYPHS[digit], digits // DIGITS)) for digit in range(DIGITS)
    ]
    every_digit = np.concatenate([paths for _, paths in kinds])
    kinds += [
        (NOT_A_DIGIT, written(random, OTHER_GLYPHS, others * 14 // 20)),
        (NOT_A_DIGIT, _scribbles(random, others * 3 // 20)),
        (NOT_A_DIGIT, _pairs(random, every_digit, others * 2 // 20)),
    ]
    images = [image for _, paths in kinds for image in _inked(random, paths, 1.3, 4.0)]
    images += _inked(random, blobs := _blobs(random, others // 20), 2.4, 4.0)
    kinds.append((NOT_A_DIGIT, blobs))
    labels = np.repeat([label for label, _ in kinds], [len(paths) for _, paths in kinds])
    return np.concatenate(images), labels.astype(np.uint8)


def _inked(random: Generator, paths: Paths, thinnest: float, thickest: float) -> Iterator[Images]:
    # Most keep the one pen that the canvas's strokes are drawn again with.
    spread = 0.3 * (random.random(len(paths)) < 0.3)
    pens = np.clip(MNIST_PEN * random.lognormal(0, spread), thinnest, thickest)
    for start in range(0, len(paths), CHUNK):
        yield in_mnist_form(paths[start : start + CHUNK], pens[start : start + CHUNK])


class _Shape:
    """A template's points, and the matrices that make a curved, angular or hurried path."""

    def __init__(self, strokes: tuple[str, ...]) -> None:
        points: list[list[float]] = []
        runs: list[range] = []  # the points between two corners
        stroke_of_point: list[int] = []
        for number, stroke in enumerate(strokes):
            for place, run in enumerate(stroke.split(";")):
                first = len(points) - (place > 0)
                points += [list(map(float, point.split(","))) for point in run.split()]
                runs.append(range(first, len(points)))
            stroke_of_point += [number] * (len(points) - len(stroke_of_point))
        self.points, self.stroke_of_point = np.array(points), np.array(stroke_of_point)
        along = [np.r_[0, np.hypot(*np.diff(self.points[run], axis=0).T).cumsum()] for run in runs]
        ends = np.r_[0, np.cumsum([each[-1] for each in along])]
        counts = np.diff((ends / ends[-1] * POINTS).round()).astype(int)
        self.curved, self.angular = (
            np.vstack(
                [
                    make_interp_spline(at, np.eye(len(points))[run], min(degree, len(run) - 1))(
                        np.linspace(0, at[-1], count)
                    )
                    for run, at, count in zip(runs, along, counts, strict=True)
                ]
            )
            for degree in (2, 1)
        )
        stroke_of_sample = np.repeat([stroke_of_point[run[0]] for run in runs], counts)
        strokes_apart = np.split(self.curved, np.flatnonzero(np.diff(stroke_of_sample)) + 1)
        self.hurried = np.vstack(
            [gaussian_filter1d(each, HURRY, axis=0, mode="nearest") for each in strokes_apart]
        )

    def vary(self, random: Generator, count: int) -> Paths:
        care = random.uniform(1, 5, (count, 1, 1))
        points = self.points + random.normal(0, care, (count, *self.points.shape))
        slips = random.normal(0, 0.7 * care, (count, self.stroke_of_point[-1] + 1, 2))
        points += slips[:, self.stroke_of_point]
        manner = random.random((count, 1, 1))
        haste = np.clip(2.5 * manner - 1.5, 0, 1)
        flowing = (1 - haste) * (self.curved @ points) + haste * (self.hurried @ points)
        return np.asarray(np.where(manner < 0.15, self.angular @ points, flowing))


@cache
def _shapes(template: str) -> list[_Shape]:
    choices = [(text.strip("? "), "") if "?" in text else (text,) for text in template.split("|")]
    return [_Shape(tuple(filter(None, strokes))) for strokes in product(*choices)]


def written(random: Generator, templates: tuple[str, ...], count: int) -> Paths:
    shapes = [shape for template in templates for shape in _shapes(template)]
    counts = random.multinomial(count, np.full(len(shapes), 1 / len(shapes)))
    paths = [shape.vary(random, each) for shape, each in zip(shapes, counts, strict=True)]
    return _by_hand(random, _with_loose_ends(random, np.concatenate(paths)))


def _with_loose_ends(random: Generator, paths: Paths) -> Paths:
    """Let the pen land late and lift early, and now and then leave a hook as it does."""
    count, along = len(paths), np.arange(POINTS)
    late, early = np.abs(random.normal(0, 3.5, (2, count, 1))).astype(int)
    paths = np.take_along_axis(paths, along.clip(late, POINTS - 1 - early)[..., None], axis=1)
    for from_end in (along, along[::-1]):
        hooks = random.normal(0, 8, (count, 1, 2)) * (random.random((count, 1, 1)) < 0.2)
        paths += hooks * np.exp(-from_end / 3)[:, None]
    return paths


def _by_hand(random: Generator, paths: Paths) -> Paths:
    """Give each path a writer's proportions, slant, tremor and slips."""
    count = len(paths)

    def normal(spread: float, mean: float = 0) -> NDArray[np.float64]:
        return random.normal(mean, spread, (count, 1))

    x, y = (paths - paths.mean(axis=1, keepdims=True)).transpose(2, 0, 1)
    y = y + normal(7) * np.cos(y * np.pi / 100)  # the waist sits higher or lower
    x = x * np.exp(normal(0.22, 0.1) + normal(0.003) * y) + normal(3) * np.cos(y * np.pi / 70)
    x, y = x - normal(0.2, 0.08) * y, y + normal(0.1, -0.02) * x
    paths = np.stack([x, y], axis=2)
    tremor = random.normal(0, random.exponential(0.7, (count, 1, 1)), (count, 24, 2))
    paths += _through(24, 1) @ tremor
    dotted = random.random(count) < 0.04
    paths[dotted, 0] = random.normal(0, (28, 32), (dotted.sum(), 2))
    return paths


@cache
def _through(knots: int, degree: int) -> NDArray[np.float64]:
    """Return the matrix that takes evenly spread knots to a path through them."""
    spline = make_interp_spline(np.arange(knots), np.eye(knots), degree)
    return spline(np.linspace(0, knots - 1, POINTS))


def _scribbles(random: Generator, count: int) -> Paths:
    kinds = list(product((7, 9, 12, 16), (1, 3)))
    each = count // (len(kinds) + 2)
    paths = [_through(*kind) @ random.uniform(0, 100, (each, kind[0], 2)) for kind in kinds]
    time, turns = np.linspace(0, 1, POINTS), random.uniform(2.3, 4.5, (each, 1))
    circling = np.exp(2j * np.pi * (turns * time + random.random((each, 1))))
    for curve in (circling * 50 * time, circling.real * 40j + circling.imag * 12 + 130 * time):
        paths.append(np.stack([curve.real, curve.imag], axis=2))  # spirals, then coils
    return _by_hand(random, np.concatenate(paths))


def _blobs(random: Generator, count: int) -> Paths:
    """Fill an ellipse or a box, the way seeds fill a sunflower."""
    seeds = np.arange(POINTS)
    disc = np.sqrt(seeds / POINTS) * np.exp(2.4j * seeds)
    box = (seeds % 12 + 1j * (seeds // 12)) / 6
    filled = np.where(random.random((count, 1)) < 0.7, disc, box)
    filled = filled.real * random.uniform(0.5, 1, (count, 1)) + 1j * filled.imag
    filled *= 50 * np.exp(2j * np.pi * random.integers(0, 8, (count, 1)) / 8)
    return np.stack([filled.real, filled.imag], axis=2)


def _pairs(random: Generator, digits: Paths, count: int) -> Paths:
    """Set two digits beside or above each other, which must never pass for one."""
    first, second = (digits[random.integers(len(digits), size=count), ::2] for _ in range(2))
    step = first.max(axis=1) - second.min(axis=1) + random.uniform(4, 35, (count, 1))
    step *= np.where(random.random((count, 1)) < 0.85, (1, 0), (0, 1))
    return np.concatenate([first, second + step[:, None]], axis=1)
