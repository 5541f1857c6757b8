"""Inks made-up lines onto made-up paper, as strips to learn from."""

from collections.abc import Iterator

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from digitpad_engine.data.table import DigitTable
from digitpad_engine.ink.strips import HEIGHT, Sample, stretched
from digitpad_engine.ink.strokes import Points
from digitpad_engine.pages.synthetic.camera import photographed
from digitpad_engine.pages.synthetic.characters import handwritten, printed, traced
from digitpad_engine.pages.synthetic.lines import Line, Writer
from digitpad_engine.pages.synthetic.paper import clouds, pattern, rules

WIDTHS = (32, 48, 64, 64, 80, 96, 96, 128, 160, 224)
BATCH = 4_096  # pixels along all its strips
FINE = 3  # ink is laid down at this many times the strip's size

type Shades = NDArray[np.float32]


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
        random.uniform(0.55, 0.95) if random.random() < 0.72 else random.uniform(0.3, 0.6)
    )
    boxed = random.random() < 0.08
    line = writer.line(width / tall * random.uniform(0.45, 1.15) ** 0.6, boxed)
    if random.random() < 0.03:
        line = Line("", [], [])
    characters, links, tall = _set(random, line, tall, width)
    pen = np.clip(tall * random.lognormal(-2.55, 0.32), 0.7, 0.22 * tall)
    centres = [float(each[:, 0].min() + each[:, 0].max()) / 2 for each in characters]
    owners = _inked(characters, centres, pen + 1, width)[1::FINE, 1::FINE]
    fine = _pen_marks(random, line.text, characters, pen, width)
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
    pressure = 1 - random.uniform(0, 0.8) * clouds(random, width, random.uniform(2, 8))
    darkness = _reduced(fine) * pressure
    darkness /= max(float(darkness.max()), 0.2)
    # A bold pattern would leave small or blurred writing illegible.
    is_poor = random.random() < 0.45
    boldness = min(1, tall / 20) * (0.5 if is_poor else 1)
    paper = np.maximum(
        rules(random, characters, width, boxed), pattern(random, width) * np.float32(boldness)
    )
    if random.random() < 0.1:
        paper = np.maximum(paper, _rubbed_out(random, writer, tall, pen, width))
    darkness = np.maximum(darkness, paper) + np.float32(0.3) * np.minimum(darkness, paper)
    return Sample(
        stretched(photographed(random, darkness, tall, is_poor)), line.text, centres, ink, owners
    )


def _set(
    random: Generator, line: Line, tall: float, width: int
) -> tuple[list[Points], list[Points], float]:
    """Scale a line to pixels and place it anywhere that it fits, or very nearly."""
    if not line.text:
        return [], [], tall
    points = np.vstack(line.characters)
    low, size = points.min(axis=0), np.ptp(points, axis=0) + 1e-3
    tall = min(tall, 1.04 * HEIGHT / size[1], 1.25 * (width - 1) / size[0])
    scale = np.array([min(tall, (width - 1) / size[0]), tall])
    corner = ((width, HEIGHT) - size * scale) * random.beta(1.6, 1.6, 2)
    if random.random() < 0.05:  # written over the edge of its cell
        over = random.uniform(0, 0.15) * tall
        corner[1] = -over if random.random() < 0.5 else HEIGHT + over - size[1] * tall
    characters, links = (
        [(each - low) * scale + corner for each in part] for part in (line.characters, line.links)
    )
    return characters, links, tall


def _pen_marks(
    random: Generator, text: str, characters: list[Points], pen: float, width: int
) -> Shades:
    """Ink the characters. A point may be a mere touch of the pen, and a ballpoint leaves blots."""
    uniform = random.uniform
    dots = [each for each, kind in zip(characters, text, strict=True) if kind == "."]
    others = [each for each, kind in zip(characters, text, strict=True) if kind != "."]
    marks = _inked(others, [uniform(0.7, 1) for _ in others], pen, width)
    if dots:
        touches = [min(1, uniform(0.5, 1.5)) for _ in dots]
        marks = np.maximum(marks, _inked(dots, touches, max(1.3, pen * uniform(0.85, 1.4)), width))
    if others and uniform() < 0.3:
        ends = [each[[random.choice([0, -1, int(each[:, 1].argmax())])]] for each in others]
        blots = [each for each in ends if uniform() < 0.5]
        marks = np.maximum(marks, _inked(blots, [1] * len(blots), pen * uniform(1.1, 1.5), width))
    return marks


def _rubbed_out(random: Generator, writer: Writer, tall: float, pen: float, width: int) -> Shades:
    """Return the smudge of other writing, erased or showing through the sheet."""
    points = np.vstack(writer.line(random.uniform(1, 3)).characters) * (-tall, tall)
    points += (random.uniform(0.3, 1.2) * width, random.uniform(-4, HEIGHT - tall + 4))
    smudge = cv2.GaussianBlur(_reduced(_inked([points], [1], pen, width)), (0, 0), tall / 11)
    return np.asarray(smudge * random.uniform(0.2, 0.7))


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
