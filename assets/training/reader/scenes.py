"""Puts writing on paper, in the places where the reader will meet it."""

from collections.abc import Callable

import cv2
import numpy as np
from numpy.random import Generator

from assets.training.reader import paper
from assets.training.reader.camera import photographed
from assets.training.reader.dice import chance, one_of
from assets.training.reader.layout import Layout, Photo, laid_out, narrowed, neighbour, show_through
from assets.training.reader.writing import UNIT, Darkness, Writing
from digitpad_engine.ink.strips import HEIGHT

# How often each thing happens in its scene.
TABLE_CUT = 0.15
TABLE_CUT_UPRIGHT = 0.3
TABLE_BORDERS = 0.4
TABLE_WORN = 0.6
TABLE_SQUARES = 0.14
TABLE_BASELINE = 0.08
TABLE_DOTTED = 0.4
TABLE_NEIGHBOUR = 0.2
TABLE_SHOW_THROUGH = 0.07
TABLE_POOR = 0.3
LOGBOOK_SHOW_THROUGH = 0.12
LOGBOOK_POOR = 0.85
CHEQUE_BASELINE = 0.3
EMPTY_BORDERS = 0.5
EMPTY_WORN = 0.5
EMPTY_RULED_OFF = 0.25
EMPTY_UPRIGHT = 0.15
EMPTY_SQUARES = 0.12
EMPTY_BLOT = 0.2
EMPTY_NEIGHBOUR = 0.4
EMPTY_SHOW_THROUGH = 0.15
EMPTY_POOR = 0.5

# Takes the writing, and a way to get other writing for its surroundings.
Scene = Callable[[Generator, Writing, Callable[[], Writing]], Photo]


def pad(random: Generator, writing: Writing, _other: Callable[[], Writing]) -> Photo:
    """Clean strokes on a screen."""
    layout = laid_out(random, writing, random.uniform(0.58, 0.92), random.uniform(0.1, 0.5))
    return layout.photo((255 * (1 - layout.ink.clip(0, 1))).astype(np.uint8))


def table(random: Generator, writing: Writing, other: Callable[[], Writing]) -> Photo:
    """A cell that was cropped to its ink, after its rules were more or less erased."""
    uniform = random.uniform
    layout = laid_out(random, writing, uniform(0.52, 0.88), uniform(0.15, 0.55))
    shape, extent = layout.shape, layout.extent
    ink = layout.ink
    if chance(random, TABLE_CUT):  # a rule ran through the writing, and took some of it along
        across = [one_of(random, (extent.bottom - uniform(0, 5), uniform(0, HEIGHT)))]
        down = [uniform(0, shape[1])] if chance(random, TABLE_CUT_UPRIGHT) else []
        ink = ink * (1 - (1.4 * paper.rules(random, shape, across, down)).clip(0, 1))
    clutter = paper.stains(random, shape) * uniform(0, 1)
    if chance(random, TABLE_BORDERS):
        lines = paper.borders(random, shape, extent, 0.45)
        clutter += (paper.worn(random, lines) if chance(random, TABLE_WORN) else lines) * uniform(
            0.3, 1.2
        )
    if chance(random, TABLE_SQUARES):
        clutter += paper.squares(random, shape) * uniform(0.1, 0.6)
    elif chance(random, TABLE_BASELINE):  # the line that the writing stands on, whole or dotted
        line = paper.rules(random, shape, [extent.bottom + uniform(-3, 2)], [])
        if chance(random, TABLE_DOTTED):
            line *= np.sin(np.arange(shape[1]) * uniform(0.9, 2.2)) > 0
        clutter += line * uniform(0.4, 1.2)
    if chance(random, TABLE_NEIGHBOUR):
        ink = np.maximum(ink, neighbour(random, layout, other()))
    if chance(random, TABLE_SHOW_THROUGH):
        clutter += show_through(random, layout, other())
    darkness = _together(ink, clutter)
    return layout.photo(
        photographed(random, darkness, layout.tall, is_poor=chance(random, TABLE_POOR))
    )


def logbook(random: Generator, writing: Writing, other: Callable[[], Writing]) -> Photo:
    """A whole cell with its borders, small and blurred."""
    uniform = random.uniform
    cell_width = uniform(40, 62)
    fill = uniform(0.38, 0.78)
    height, width = writing.ink.shape
    natural_width = width * fill * HEIGHT / max(height, UNIT)
    if natural_width > cell_width:  # the writer makes it fit, or nearly
        writing = narrowed(writing, max(cell_width / natural_width, uniform(0.65, 1)))
    layout = laid_out(random, writing, fill, uniform(-0.1, 0.4), cell_width)
    lines = paper.borders(random, layout.shape, layout.extent, 0.7) * uniform(0.1, 1.2)
    lines *= 1 - uniform(0, 1) * paper.clouds(random, layout.shape, uniform(6, 30))
    clutter = lines + paper.stains(random, layout.shape) * uniform(0, 1)
    if chance(random, LOGBOOK_SHOW_THROUGH):
        clutter += show_through(random, layout, other())
    darkness = _together(layout.ink, clutter)
    return layout.photo(
        photographed(random, darkness, layout.tall, is_poor=chance(random, LOGBOOK_POOR))
    )


def cheque(random: Generator, writing: Writing, _other: Callable[[], Writing]) -> Photo:
    """A tight crop from patterned paper."""
    uniform = random.uniform
    layout = laid_out(random, writing, uniform(0.6, 1.05), uniform(0.03, 0.35))
    clutter = paper.guilloche(random, layout.shape)
    if chance(random, CHEQUE_BASELINE):
        level = min(layout.extent.bottom + uniform(-3, 3), HEIGHT - 1)
        clutter += paper.rules(random, layout.shape, [level], []) * uniform(0.3, 1)
    darkness = _together(layout.ink, clutter)
    return layout.photo(photographed(random, darkness, layout.tall, is_poor=False))


def nothing(random: Generator, other: Callable[[], Writing]) -> Photo:
    """A cell with no writing of its own."""
    uniform = random.uniform
    width = int(uniform(24, 80))
    tall = uniform(14, 24)
    extent = paper.Extent(width * 0.25, HEIGHT * 0.3, width * 0.75, HEIGHT * 0.7)
    layout = Layout(np.zeros((HEIGHT, width), np.float32), tall, extent, ())
    shape = layout.shape
    darkness = paper.stains(random, shape) * uniform(0, 1)
    if chance(random, EMPTY_BORDERS):
        lines = paper.borders(random, shape, extent, 0.55)
        darkness += paper.worn(random, lines) if chance(random, EMPTY_WORN) else lines
    if chance(random, EMPTY_RULED_OFF):  # ruled off from edge to edge
        darkness += paper.rules(random, shape, [uniform(4, HEIGHT - 4)], [])
    elif chance(random, EMPTY_UPRIGHT):  # unlike a 1, a rule leaves the strip at both ends
        darkness += paper.rules(random, shape, [], [uniform(0, width)])
    elif chance(random, EMPTY_SQUARES):
        darkness += paper.squares(random, shape) * uniform(0.2, 0.8)
    elif chance(random, EMPTY_BLOT):
        centre = (int(uniform(0, width)), int(uniform(0, HEIGHT)))
        cv2.circle(darkness, centre, int(uniform(0, 3)), (uniform(0.3, 1),), cv2.FILLED)
    if chance(random, EMPTY_NEIGHBOUR):
        darkness = np.maximum(darkness, neighbour(random, layout, other()))
    if chance(random, EMPTY_SHOW_THROUGH):
        darkness += 0.5 * show_through(random, layout, other())
    return layout.photo(photographed(random, darkness, tall, is_poor=chance(random, EMPTY_POOR)))


def _together(ink: Darkness, clutter: Darkness) -> Darkness:
    return np.asarray(ink + clutter * (1 - ink.clip(0, 1)), np.float32)
