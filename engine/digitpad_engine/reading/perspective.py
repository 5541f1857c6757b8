"""Finds the homography that makes a page's rules, edges or lines of writing level and upright."""

import cv2
import numpy as np
from numpy.typing import NDArray

from digitpad_engine.reading.pixels import Marks, Matrix, Pixels, mapped, straight_lines

# These were tuned on the even-numbered pages.
SHORTEST_LINE = 4  # heights of the writing
AGREEMENT = 0.03  # the sine of the angle within which a line points at a vanishing point
FOCAL_LENGTH = 1.0  # of a usual camera, in lengths of the picture
NEAREST_VANISHING = 0.9  # lengths of the picture; a nearer point is chance
SKEW = 0.35  # the cosine between a page's two sides, beyond which one of them is wrong
MAX_TILT = 15  # degrees, for writing with no lines to go by
APART = 0.1  # lengths of the picture; one line alone may be a shadow's edge
TRIALS = 300
LONGEST_KEPT = 150

type Lines = NDArray[np.float64]  # (count, 2 ends, x and y)
type Direction = NDArray[np.float64]  # (3,): a vanishing point, as a ray from the camera


def levelling(ink: Pixels, paper: Pixels, height: float) -> Matrix:
    """Return the map from the picture to the level page, which keeps the middle's scale."""
    size = FOCAL_LENGTH * max(ink.shape)
    camera = np.array([[size, 0, ink.shape[1] / 2], [0, size, len(ink) / 2], [0, 0, 1]])
    lines = mapped(_long_lines(ink, paper, height).reshape(-1, 2), np.linalg.inv(camera))
    families = _families(lines.reshape(-1, 2, 2))
    across, down = map(_vanishing_point, families)
    if across is None and down is None:
        angle = _tilt_of_writing(ink, height)
        across = np.array([np.cos(angle), np.sin(angle), 0])
    if across is None:
        assert down is not None
        across = np.array([down[1], -down[0], 0]) / np.hypot(*down[:2])
    if down is None or abs(across @ down) > SKEW:
        down = np.array([-across[1], across[0], 0]) / np.hypot(*across[:2])
    page_to_rays = np.column_stack(
        [across * np.sign(across[0]), down * np.sign(down[1]), (0, 0, 1)]
    )
    return np.asarray(camera @ np.linalg.inv(camera @ page_to_rays))


def _long_lines(ink: Pixels, paper: Pixels, height: float) -> Lines:
    marks = Marks.of(ink)
    least = max(1.6 * height, min(SHORTEST_LINE * height, 0.8 * min(ink.shape)))
    least = min(least, 0.85 * ink.size**0.5)  # in a close-up, rules are no longer than the writing
    rules = marks.mask(np.maximum(marks.widths, marks.heights) > least)
    edges = cv2.Canny(paper, 40, 100)
    lines = straight_lines(np.asarray(rules | edges, np.uint8), least, max(3, 0.15 * height))
    return lines[np.argsort(-_lengths(lines))[:LONGEST_KEPT]]


def _lengths(lines: Lines) -> NDArray[np.float64]:
    return np.asarray(np.linalg.norm(lines[:, 1] - lines[:, 0], axis=1))


def _families(lines: Lines) -> tuple[Lines, Lines]:
    """Part the lines that run across the page from those that run down it."""
    steps = (lines[:, 1] - lines[:, 0]) @ (1, 1j)
    usual = np.angle((steps**4 / np.abs(steps) ** 3).sum()) / 4
    is_across = np.cos(2 * (np.angle(steps) - usual)) > 0
    return lines[is_across], lines[~is_across]


def _vanishing_point(lines: Lines) -> Direction | None:
    """Return the point that the most length of line agrees on."""
    lengths = _lengths(lines)
    if len(lines) < 2 or lengths.sum() < 0.6:
        return None
    ends = np.concatenate([lines, np.ones((len(lines), 2, 1))], axis=2)
    normals = np.cross(ends[:, 0], ends[:, 1]) / lengths[:, None]
    pairs = np.random.default_rng(0).choice(len(lines), (2, TRIALS), p=lengths / lengths.sum())
    parallels = np.c_[normals[:, 1], -normals[:, 0], np.zeros(len(lines))]
    points = np.vstack([parallels, np.cross(*normals[pairs])])
    points = points[np.hypot(*points[:, :2].T) > NEAREST_VANISHING * np.abs(points[:, 2]) + 1e-9]
    towards = points[:, None, :2] - lines.mean(axis=1) * points[:, None, 2:]
    errors = np.abs(points @ normals.T) / np.linalg.norm(towards, axis=2)
    best = ((1 - errors / AGREEMENT).clip(0) @ lengths).argmax()
    agreeing = errors[best] < AGREEMENT
    first = normals[agreeing][0]
    if lengths[agreeing].sum() < 0.5 or np.ptp(ends[agreeing].mean(axis=1) @ first) < APART:
        return None
    # Lines that lie close together cannot say where they meet, and are taken for parallel.
    weighted = normals[agreeing] * lengths[agreeing, None]
    reluctance = np.diag([0, 0, 1e-3 * (lengths[agreeing] ** 2).sum()])
    return np.asarray(np.linalg.eigh(weighted.T @ weighted + reluctance)[1][:, 0])


def _tilt_of_writing(ink: Pixels, height: float) -> float:
    """Return the angle along which the writing gathers into the sharpest lines, on any side."""
    y, x = np.nonzero(ink)
    if not len(x) or max(np.ptp(x), np.ptp(y)) < 6 * height:
        return 0.0
    points = (x + 1j * y)[:: len(x) // 20_000 + 1]

    def sharpness(angle: float) -> float:
        turned = points * np.exp(-1j * angle) / (height / 4)
        profiles = (
            np.bincount((side - side.min()).astype(int)) for side in (turned.real, turned.imag)
        )
        return max(float((profile**2).sum()) for profile in profiles)

    angles = np.radians(np.arange(-MAX_TILT, MAX_TILT + 0.1, 0.5))
    return float(max(angles, key=sharpness))
