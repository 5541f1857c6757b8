"""Decides whether one image is a copy of another, from those two alone.

Two different 1s can be nearly alike, so the simpler a shape is, the closer its match must be.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from digitpad_engine.arrays import PIXELS, Images, Pairs
from digitpad_engine.data import alignment
from digitpad_engine.data.binarised import corners_of, is_binary
from digitpad_engine.data.candidates import GreySets, grey_sets, is_grey
from digitpad_engine.data.harmonics import Harmonics, best_turns, harmonics_of, turned_vectors
from digitpad_engine.data.sketches import (
    Sketches,
    Vectors,
    sketches_of,
    slight_changes,
    unit_vectors,
)

# These were tuned on MNIST's training rows and on the even-numbered writers of pen digits.
SIMILAR = 0.22  # the distance between turned sketches, beyond which hardly a smooth copy lies
ALIKE = 0.08  # likewise, once slight changes have explained what they can
# The limits go with the ink's deviation across its length, in pixels: a straight 1 has about 1.
BREADTHS = (1.0, 1.8, 2.6)
SKETCH_LIMITS = (0.0, 0.03, 0.04)
PIXEL_LIMITS = (0.022, 0.032, 0.042)
PLAIN_LIMITS = (0.0, 0.032, 0.042)  # for images with few greys, which match by chance
CRISP = 0.55  # the steepest step in a digit that has been resampled once, as a share of its ink
BLURRED = 0.07  # an error that may only mean that the other image is the resampled one
ROUGHLY_SIMILAR = 0.4  # as SIMILAR, for a copy by nearest pixels
SAME_GREYS = 0.8  # the share of its greys that such a copy keeps
FEWEST_GREYS = 8
JAGGED = 0.3  # as SIMILAR, for a black-and-white copy
JAGGED_CORNERS = 44  # in its outline
JAGGED_BREADTH = 1.5  # a slanted 1 has many corners too
TOLERANCE = 0.12  # pixels, by which an alignment may be off
WRONG_PIXELS = 0.015  # for each corner
BATCH = 128  # pairs, which then fit the cache

type Flags = NDArray[np.bool_]


@dataclass(frozen=True, eq=False)
class Shapes:
    """Images, with what the search and the proofs need of each."""

    images: Images | None  # None where only their sketches are known
    vectors: Vectors
    harmonics: Harmonics
    greys: GreySets

    @classmethod
    def of(cls, images: Images | None, sketches: Sketches | None = None) -> Self:
        if images is not None:
            # Grey paper would count as ink, and make all images alike.
            paper = np.sort(images[:, 4:24:5, [3, 24]].reshape(-1, 8), axis=1)[:, 2]
            if paper.any():
                level = paper[:, None, None]
                images = np.maximum(images, level) - level
            if sketches is None:
                sketches = sketches_of(images)
            elif paper.any():
                sketches = sketches.copy()
                sketches[paper > 0] = sketches_of(images[paper > 0])
        assert sketches is not None
        vectors = unit_vectors(sketches)
        greys = np.zeros((len(vectors), 4), np.uint64) if images is None else grey_sets(images)
        return cls(images, vectors, harmonics_of(vectors), greys)


def smooth_copies(asked: Shapes, known: Shapes, pairs: Pairs) -> Pairs:
    """Keep the pairs that a shift, turn, zoom or rounding explains."""
    assert asked.images is not None
    angles, distances = best_turns(known.harmonics[pairs[1]], asked.harmonics[pairs[0]])
    pairs, angles = pairs[:, distances < SIMILAR], angles[distances < SIMILAR]
    turned = turned_vectors(known.harmonics[pairs[1]], angles)
    changes = np.concatenate([turned[None], turned @ slight_changes().mT]).swapaxes(0, 1)
    _, errors = alignment.fitted(changes, asked.vectors[pairs[0]])
    pairs, angles, errors = pairs[:, errors < ALIKE], angles[errors < ALIKE], errors[errors < ALIKE]
    images = asked.images[pairs[0]]
    breadths = alignment.moments(images)[1][:, 0]
    crispness = _crispness(images)
    is_copy = errors < crispness * np.interp(breadths, BREADTHS, SKETCH_LIMITS)
    if known.images is not None:
        limits = crispness * np.where(
            _count(asked.greys[pairs[0]]) < FEWEST_GREYS,
            np.interp(breadths, BREADTHS, PLAIN_LIMITS),
            np.interp(breadths, BREADTHS, PIXEL_LIMITS),
        )
        for batch in _batches(~is_copy):
            originals = known.images[pairs[1, batch]]
            is_copy[batch] = _pixels_match(originals, images[batch], angles[batch], limits[batch])
    return pairs[:, is_copy]


def rough_copies(asked: Shapes, known: Shapes, pairs: Pairs) -> Pairs:
    """Keep the pairs where one image was made from the nearest pixels of the other."""
    own, theirs = asked.greys[pairs[0]], known.greys[pairs[1]]
    shared = _count(own & theirs)
    pairs = pairs[:, (shared >= FEWEST_GREYS) & (shared >= SAME_GREYS * _count(own | theirs))]
    _, firsts = np.unique(pairs[0] * len(known.greys) + pairs[1], return_index=True)
    pairs = pairs[:, firsts]
    angles, distances = best_turns(known.harmonics[pairs[1]], asked.harmonics[pairs[0]])
    is_copy = distances < ROUGHLY_SIMILAR
    for batch in _batches(is_copy):
        assert asked.images is not None
        assert known.images is not None
        images, originals = asked.images[pairs[0, batch]], known.images[pairs[1, batch]]
        is_copy[batch] = _greys_match(originals, images, angles[batch])
    return pairs[:, is_copy]


def jagged_copies(asked: Shapes, known: Shapes, pairs: Pairs) -> Pairs:
    """Keep the pairs where a black-and-white image is the other, moved and then thresholded."""
    if asked.images is None or known.images is None:
        return pairs[:, :0]
    pairs = pairs[:, (_count(asked.greys[pairs[0]]) <= 1) | (_count(known.greys[pairs[1]]) <= 1)]
    angles, distances = best_turns(known.harmonics[pairs[1]], asked.harmonics[pairs[0]])
    is_copy = distances < JAGGED
    for batch in _batches(is_copy):
        images, originals = asked.images[pairs[0, batch]], known.images[pairs[1, batch]]
        forwards = _is_thresholded(originals, images, angles[batch])
        is_copy[batch] = forwards | _is_thresholded(images, originals, -angles[batch])
    return pairs[:, is_copy]


def _is_thresholded(first: Images, second: Images, angles: Vectors) -> Flags:
    matches = is_binary(second) & (corners_of(second) >= JAGGED_CORNERS)
    matches &= alignment.moments(second)[1][:, 0] > JAGGED_BREADTH
    first, ink = first[matches], second[matches].reshape(-1, PIXELS) > 0
    _, places = alignment.aligned(first, second[matches], angles[matches])
    around = alignment.nearest_greys(first, places, TOLERANCE)
    # At the best threshold, how much of its ink is too faint there, and of its paper too dark?
    too_faint = _counts(around.max(axis=0), ink).cumsum(axis=1)
    too_dark = _counts(around.min(axis=0), ~ink)[:, ::-1].cumsum(axis=1)[:, ::-1]
    wrong = (too_faint[:, :-1] + too_dark[:, 1:]).min(axis=1)
    matches[matches] = wrong <= WRONG_PIXELS * corners_of(second[matches])
    return matches


def _counts(greys: Images, counted: Flags) -> NDArray[np.intp]:
    """Return (images, 256): how many of the counted pixels have each grey."""
    keys = counted.nonzero()[0] * 256 + greys[counted]
    return np.bincount(keys, minlength=len(greys) * 256).reshape(-1, 256)


def _greys_match(first: Images, second: Images, angles: Vectors) -> Flags:
    # In a table of few greys every image has them all, but not equally often.
    matches: Flags = np.minimum(_histograms(first), _histograms(second)).sum(axis=1) >= SAME_GREYS
    first, second = first[matches], second[matches]
    _, places = alignment.aligned(first, second, angles[matches])
    grey = is_grey(second).reshape(-1, PIXELS)
    around = alignment.nearest_greys(first, places, 0.5)
    kept = (around == second.reshape(-1, PIXELS)).any(axis=0) & grey
    matches[matches] = kept.sum(axis=1) >= SAME_GREYS * grey.sum(axis=1)
    return matches


def _histograms(images: Images) -> NDArray[np.float64]:
    """Return each grey's share of an image's grey pixels."""
    grey = is_grey(images)
    return np.asarray(_counts(images, grey) / grey.sum(axis=(1, 2))[:, None])


def _pixels_match(
    first: Images, second: Images, angles: Vectors, limits: NDArray[np.float64]
) -> Flags:
    errors, _ = alignment.aligned(first, second, angles)
    again = (errors >= limits) & (errors < BLURRED)
    errors[again], _ = alignment.aligned(second[again], first[again], -angles[again])
    return errors < limits


def _crispness(images: Images) -> NDArray[np.float64]:
    """Blur hides what tells two images apart. Return 1 for sharp edges, and less for soft ones."""
    steps = [np.abs(np.diff(images.astype(np.int16), axis=axis)) for axis in (1, 2)]
    steepest = np.maximum(*(step.max(axis=(1, 2), initial=0) for step in steps))
    peaks = images.max(axis=(1, 2), initial=1)
    return np.asarray((steepest / peaks / CRISP).clip(max=1) ** 2)


def _count(greys: GreySets) -> NDArray[np.uint64]:
    return np.asarray(np.bitwise_count(greys).sum(axis=1))


def _batches(wanted: Flags) -> list[NDArray[np.intp]]:
    places = np.flatnonzero(wanted)
    return [places[start : start + BATCH] for start in range(0, len(places), BATCH)]
