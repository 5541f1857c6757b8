"""Finds images that repeat others in disguise: shifted, turned, zoomed, rounded or binarised.

Two different 1s can be as alike as any copy, so the table is judged before its rows: a sample says
whether it has copies at all, and how readily a row is then believed to be one.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from digitpad_engine.arrays import PIXELS, Images, Rows
from digitpad_engine.data.neighbours import Index
from digitpad_engine.data.sketches import Sketches, sketches_of
from digitpad_engine.data.table import Copies, DigitTable, binary_rows
from digitpad_engine.progress import Progress, Working, within

# These were tuned on copies of MNIST's training rows.
SAMPLE = 500
SURE, LIKELY = 0.07, 0.16  # remoteness: about 0.03% and 1% of strangers come this close
FEWEST_HITS = 3  # in the sample
MANY = 0.05  # the share of sure copies from which likely ones count too
CHUNK = 4_096

type Pairs = NDArray[np.int64]  # (2, pairs): a row of the images asked about, and a known row
NO_PAIRS = np.empty((2, 0), np.int64)


def copies_within(table: DigitTable) -> Working[Copies]:
    sketches = sketches_of(table.images)
    _, distinct, image_of_row = np.unique(table.hashes, return_index=True, return_inverse=True)
    known = sketches[distinct]
    pairs = yield from _close_pairs(known, len(known), known.__getitem__, itself=True)
    sample = _sample(len(distinct))
    binary = binary_rows(table.images[distinct[sample]])
    if MANY < binary.mean() < 1 - MANY:
        images = table.images[distinct]
        grey = ~binary_rows(images)
        known = sketches_of(_as_binary(images, _threshold(images[sample[binary]], images[grey])))
        more = yield from _close_pairs(known, len(known), known.__getitem__, itself=True)
        pairs = np.hstack([pairs, more])
    if table.labels is not None:
        pairs = pairs[:, np.equal(*table.labels[distinct[pairs]])]
    return Copies(sketches, _components(len(distinct), pairs)[image_of_row])


def copies_of(known: Sketches, images: Images) -> Working[NDArray[np.bool_]]:
    """Say which images repeat a known one."""
    pairs = yield from _close_pairs(known, len(images), lambda rows: sketches_of(images[rows]))
    return np.bincount(pairs[0], minlength=len(images)) > 0


def binarised_copies_of(known: Images, images: Images) -> Working[NDArray[np.bool_]]:
    """Do as `copies_of` where one side is black and white, by binarising the other likewise."""
    first, second = (binary_rows(each) for each in (known, images))
    grey, binary = (
        (known[~first], images[second])
        if first.mean() < second.mean()
        else (images[~second], known[first])
    )
    if not len(grey) or not len(binary):
        return np.zeros(len(images), bool)
    threshold = _threshold(binary[_sample(len(binary))], grey)
    sketches = sketches_of(_as_binary(known, threshold))
    return (yield from within(0, 1, copies_of(sketches, _as_binary(images, threshold))))


def _close_pairs(
    known: Sketches, count: int, sketches_at: Callable[[Rows], Sketches], itself: bool = False
) -> Working[Pairs]:
    if not count or not len(known):
        return NO_PAIRS
    index = Index(known)

    def search(rows: Rows) -> tuple[Rows, NDArray[np.float32]]:
        found = index.search(sketches := sketches_at(rows))
        found.remoteness[~sketches.any(axis=1)] = np.inf  # a blank image has no shape
        if itself:
            found.remoteness[found.rows == rows[:, None]] = np.inf
        return found.rows, found.remoteness

    hits = search(_sample(count))[1].min(axis=1) < SURE
    # One chance likeness within a table is two hits.
    if hits.sum() < min(FEWEST_HITS + itself, max(1, len(hits) / 2)):
        return NO_PAIRS
    limit, pairs = LIKELY if hits.mean() > MANY else SURE, []
    for start in range(0, count, CHUNK):
        rows, remoteness = search(np.arange(start, min(start + CHUNK, count)))
        close = remoteness < limit
        pairs.append(np.stack([start + close.nonzero()[0], rows[close]]))
        yield Progress(min(1, (start + CHUNK) / count))
    return np.hstack(pairs)


def _sample(count: int) -> Rows:
    return np.random.default_rng(0).choice(count, min(count, SAMPLE), replace=False)


def _threshold(binary: Images, grey: Images) -> int:
    """Return the grey that most often gives a binary image's nearest grey one as much ink."""
    found = Index(sketches_of(grey)).search(sketches_of(binary))
    nearest = found.rows[np.arange(len(binary)), found.remoteness.argmin(axis=1)]
    area = np.count_nonzero(binary, axis=(1, 2)).clip(1, PIXELS - 1)
    ranked = np.sort(grey[nearest].reshape(-1, PIXELS), axis=1)[:, ::-1]
    darkest_paper, faintest_ink = (ranked[np.arange(len(area)), area - n, None] for n in (0, 1))
    levels = np.arange(255)
    return int(((darkest_paper <= levels) & (levels < faintest_ink)).sum(axis=0).argmax())


def _as_binary(images: Images, threshold: int) -> Images:
    return (images > threshold).view(np.uint8)


def _components(count: int, pairs: Pairs) -> Rows:
    """Give each row the lowest number among all those that a chain of pairs joins it to."""
    groups = np.arange(count)
    while not np.array_equal(*(ends := groups[pairs])):
        np.minimum.at(groups, ends.max(axis=0), ends.min(axis=0))
        while not np.array_equal(groups, joined := groups[groups]):
            groups = joined
    return groups
