"""Puts made-up lines on made-up paper, and photographs them badly."""

from collections.abc import Iterator
from itertools import pairwise

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from engine.data.table import DigitTable
from engine.ink.strips import HEIGHT, Sample, stretched
from engine.ink.strokes import Points
from engine.pages.synthetic.characters import handwritten, printed, traced
from engine.pages.synthetic.lines import Line, Writer

WIDTHS = (32, 48, 64, 64, 80, 96, 96, 128, 160, 224)
BATCH = 4_096  # pixels along all its strips
FINE = 3  # ink is laid down at this many times the strip's size

Shades = NDArray[np.float32]


def batches(mnist: DigitTable, forms: int = 8_000) -> Iterator[list[Sample]]:
    random = np.random.default_rng(0)
    writer = Writer(
        random,
        handwritten(random, forms),
        traced(mnist.images, mnist.labels_for("training")),
        printed(),
    )
    while True:
        width = int(random.choice(WIDTHS))
        yield [sample(random, writer, width) for _ in range(BATCH // width)]


def sample(random: Generator, writer: Writer, width: int) -> Sample:
    tall = HEIGHT * (
        random.uniform(0.55, 0.98) if random.random() < 0.75 else random.uniform(0.34, 0.65)
    )
    boxed = random.random() < 0.08
    line = writer.line(width / tall * random.uniform(0.75, 1.1), boxed)
    if random.random() < 0.03:
        line = Line("", [], [])
    characters, links, tall = _set(random, line, tall, width)
    pen = np.clip(tall * random.lognormal(-2.6, 0.32), 0.7, 0.22 * tall)
    centres = [float(each[:, 0].min() + each[:, 0].max()) / 2 for each in characters]
    owners = _inked(characters, centres, pen + 1, width)[1::FINE, 1::FINE]
    weights = [random.uniform(0.75, 1) for _ in characters]
    dots = [each for each, kind in zip(characters, line.text, strict=True) if kind == "."]
    fine = np.maximum(
        _inked(characters, weights, pen, width),
        _inked(dots, [1] * len(dots), pen * random.uniform(0.85, 1.4), width),
    )
    ink = _reduced(np.ceil(fine))
    fine = np.maximum(fine, _inked(links, [random.uniform(0.4, 1)] * len(links), 0.8 * pen, width))
    if random.random() < 0.1 and not boxed:  # as on a screen
        darkness = _reduced(np.ceil(fine))
        return Sample(
            stretched((255 - 255 * darkness).astype(np.uint8)), line.text, centres, ink, owners
        )
    if random.random() < 0.15:
        fine = np.maximum(
            fine, _inked(*_neighbours(random, writer, characters, tall, width), pen, width)
        )
    pressure = 1 - random.uniform(0, 0.65) * _clouds(random, width, random.uniform(2, 8))
    darkness = _reduced(fine) * pressure
    darkness /= max(float(darkness.max()), 0.2)
    paper = np.maximum(_rules(random, characters, width, boxed), _pattern(random, width))
    darkness = np.maximum(darkness, paper) + np.float32(0.3) * np.minimum(darkness, paper)
    return Sample(stretched(_photographed(random, darkness, tall)), line.text, centres, ink, owners)


def _set(
    random: Generator, line: Line, tall: float, width: int
) -> tuple[list[Points], list[Points], float]:
    """Scale a line to pixels and place it anywhere that it fits, or very nearly."""
    if not line.text:
        return [], [], tall
    points = np.vstack(line.characters)
    low, size = points.min(axis=0), np.ptp(points, axis=0) + 1e-3
    tall = min(tall, 1.02 * HEIGHT / size[1], 1.25 * (width - 1) / size[0])
    scale = np.array([min(tall, (width - 1) / size[0]), tall])
    corner = ((width, HEIGHT) - size * scale) * random.beta(1.6, 1.6, 2)
    characters, links = (
        [(each - low) * scale + corner for each in part] for part in (line.characters, line.links)
    )
    return characters, links, tall


def _inked(paths: list[Points], values: list[float], pen: float, width: int) -> Shades:
    page = np.zeros((HEIGHT * FINE, width * FINE), np.float32)
    if not paths:
        return page
    x, y = (np.vstack(paths) * FINE).astype(int).T
    inside = (x >= 0) & (x < page.shape[1]) & (y >= 0) & (y < page.shape[0])
    page[y[inside], x[inside]] = np.repeat(values, list(map(len, paths)))[inside]
    nib = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (max(3, round(pen * FINE)),) * 2)
    return np.asarray(cv2.dilate(page, nib))


def _reduced(fine: Shades) -> Shades:
    return np.asarray(
        cv2.resize(fine, None, fx=1 / FINE, fy=1 / FINE, interpolation=cv2.INTER_AREA)
    )


def _clouds(random: Generator, width: int, size: float) -> Shades:
    """Return smooth noise from 0 to 1, in patches of about `size` pixels."""
    knots = random.random((int(HEIGHT / size) + 2, int(width / size) + 2), np.float32)
    return np.asarray(cv2.resize(knots, (width, HEIGHT)))


def _neighbours(
    random: Generator, writer: Writer, characters: list[Points], tall: float, width: int
) -> tuple[list[Points], list[float]]:
    """Return the line above or below, of which only a little shows."""
    points = np.vstack(writer.line(width / tall).characters) * tall
    own = np.vstack([*characters, [(0, HEIGHT / 2)]])[:, 1]
    shown = random.uniform(0.05, 0.3) * tall
    if random.random() < 0.5:
        points[:, 1] += min(shown, own.min()) - points[:, 1].max()
    else:
        points[:, 1] += max(HEIGHT - shown, own.max()) - points[:, 1].min()
    return [points], [1.0]


def _rules(random: Generator, characters: list[Points], width: int, boxed: bool) -> Shades:
    """Return a cell's borders, a comb of boxes, or the lines of ruled or squared paper."""
    uniform = random.uniform
    y, x = np.indices((HEIGHT, width), np.float32) + 0.5
    points = np.vstack([*characters, [(width / 2, HEIGHT / 2)]])
    (left, top), (right, bottom) = points.min(axis=0), points.max(axis=0)
    across: list[float] = []
    down: list[float] = []
    strength, kind = uniform(0.15, 1.2), uniform()
    if boxed:
        gaps = [(a[:, 0].max(), b[:, 0].min()) for a, b in pairwise(characters)]
        across, kind = [top - uniform(0, 4), bottom + uniform(0, 4)], 0
        down = [left - uniform(1, 5), *(sum(gap) / 2 for gap in gaps), right + uniform(1, 5)]
        strength = uniform(0.4, 1.5)
    elif kind < 0.46:
        across = [
            uniform(-1, min(top + 1, 7)) if top > -2 else 0,
            HEIGHT - uniform(-1, max(0, min(HEIGHT - bottom + 3, 7))),
        ]
        down = [min(left - 1, uniform(0, 8)), max(right + 1, width - uniform(0, 10))]
        across, down = ([at for at in each if uniform() < 0.65] for each in (across, down))
    elif kind < 0.6:
        across = [bottom + uniform(-4, 3)]
    elif kind < 0.72:
        pitch, strength = uniform(9, 36), uniform(0.1, 0.55)
        across = list(np.arange(uniform(0, pitch), HEIGHT, pitch))
        down = list(np.arange(uniform(0, pitch), width, pitch)) * (uniform() < 0.6)
    page = np.zeros((HEIGHT, width), np.float32)
    tilt, half = random.normal(0, 0.015), uniform(0.7, 1.4)
    closed = len(across) == 2 and kind < 0.46 and (boxed or uniform() < 0.6)
    for at in across:
        distance = np.abs(y - at - tilt * (x - width / 2))
        page = np.maximum(page, (half - distance).clip(0, 1) * uniform(0.5, 1))
    for at in down:
        distance = np.abs(x - at + (tilt + random.normal(0, 0.015)) * (y - HEIGHT / 2))
        line = (half - distance).clip(0, 1) * uniform(0.5, 1)
        page = np.maximum(page, line * ((y > across[0]) & (y < across[1])) if closed else line)
    return np.asarray(
        page * strength * (1 - uniform(0, 0.7) * _clouds(random, width, 12)), np.float32
    )


def _pattern(random: Generator, width: int) -> Shades:
    """Return a cheque's fine waves, with specks and stains."""
    uniform = random.uniform
    y, x = np.indices((HEIGHT, width), np.float32)
    page = uniform(0, 0.25) * _clouds(random, width, uniform(3, 14)) ** 3
    for _ in range(random.choice([0, 1, 2], p=[0.6, 0.2, 0.2])):
        angle = random.normal(0, 0.25) if uniform() < 0.6 else uniform(0, np.pi)
        phase = x * np.sin(angle) + y * np.cos(angle) + uniform(0, 14) * _clouds(random, width, 24)
        phase += uniform(0, 1.2) * np.sin(x / uniform(2, 8))
        page += uniform(0.04, 0.24) * (0.5 + 0.5 * np.sin(phase * uniform(1, 2.8))) ** 2
    for along in (x, y):  # a faint rule, out of focus or on the other side of the sheet
        if uniform() < 0.2:
            away = (along - uniform(0, along.max())) / uniform(0.8, 3)
            page += uniform(0.05, 0.3) * np.exp(-np.minimum(away**2, 20))
    for _ in range(random.poisson(0.5)):
        page[random.integers(HEIGHT), random.integers(width)] += uniform(0.1, 0.35)
    return np.asarray(page, np.float32)


def _photographed(random: Generator, darkness: Shades, tall: float) -> NDArray[np.uint8]:
    uniform, width = random.uniform, darkness.shape[1]
    blur = uniform(0.2, 0.55) if uniform() < 0.5 else uniform(0.4, 0.4 + tall / 28)
    darkness = np.asarray(cv2.GaussianBlur(darkness, (0, 0), blur, sigmaY=blur * uniform(0.8, 1.2)))
    contrast = uniform(0.12, 0.95)
    light = uniform(110, 255) * (1 - contrast * uniform(0, 0.45) * _clouds(random, width, 40))
    grey = light * (1 - contrast * darkness.clip(0, 1.1) ** uniform(0.7, 1.3))
    if uniform() < 0.4:  # a small picture, enlarged
        shrink = uniform(min(1, max(0.45, 11 / tall)), 1)
        grey = cv2.resize(grey, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA)
    grey += random.standard_normal(grey.shape, np.float32) * uniform(0, 1 + 7 * contrast**2)
    photo = grey.clip(0, 255).astype(np.uint8)
    if uniform() < 0.5:
        _, packed = cv2.imencode(".jpg", photo, (cv2.IMWRITE_JPEG_QUALITY, int(uniform(55, 95))))
        photo = np.asarray(cv2.imdecode(packed, cv2.IMREAD_GRAYSCALE))
    return np.asarray(cv2.resize(photo, (width, HEIGHT), interpolation=cv2.INTER_CUBIC))
