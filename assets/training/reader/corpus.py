"""The real handwriting that the reader learns from, and the part of it that is held out."""

import gzip
import io
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from pyarrow import parquet

from assets.training.reader.writing import Darkness, Grey
from digitpad_engine.data.formats.idx import read_images, read_labels
from digitpad_engine.files import ASSETS

HELD_OUT_EVERY = 20  # groups, or rows of MNIST
MOST_REPEATS = 60  # of a text: the registers repeat a few fees and deeds hundreds of times
LONGEST_WORD = 11  # letters: longer ones cost much time, and teach nothing about numbers
MNIST_ROWS = 30_000
INK_EDGE = 0.3  # of the darkest ink, where a picture is cropped
SQUARED_DIGITS = 0.7  # Semeion's were stretched to a square, and are narrowed to this again
DIGIT_SETS = ("swiss-digits", "hwd-1000", "optdigits", "semeion")
BLOCKY_ONES = ("optdigits", "semeion")  # their 1s were stretched into blocks
LINE_SETS = ("lectaurep-numbers", "lectaurep-words", "dhsd-words")
LETTER_SET = "omniglot-latin"


@dataclass(frozen=True, eq=False)
class Picture:
    grey: Grey
    text: str
    group: str  # its writer or page

    def ink(self) -> Darkness:
        """Return the darkness of a picture with clean paper, cropped to its ink."""
        darkness = np.subtract(self.grey.max(), self.grey, dtype=np.float32)
        darkness /= max(float(darkness.max()), 1)
        left, top, width, height = cv2.boundingRect((darkness > INK_EDGE).astype(np.uint8))
        return darkness[max(0, top - 1) : top + height + 1, max(0, left - 1) : left + width + 1]


Corpus = dict[str, list[Picture]]  # by the name of the set


def read_corpus(folder: Path, *, held_out: bool = False) -> Corpus:
    """Return the training part, or the rest. A set with no groups is all for training."""
    corpus = {"mnist": _mnist(held_out)}
    for name in (*DIGIT_SETS, *LINE_SETS, LETTER_SET):
        pictures = _read_set(folder, name)
        groups = sorted({picture.group for picture in pictures})
        held = set(groups[HELD_OUT_EVERY // 2 :: HELD_OUT_EVERY])
        part = [picture for picture in pictures if (picture.group in held) == held_out]
        if part:
            corpus[name] = _without_repeats(part) if name in LINE_SETS else part
    return corpus


def _read_set(folder: Path, name: str) -> list[Picture]:
    pictures = []
    for row in parquet.read_table(folder / f"{name}.parquet").to_pylist():
        text = row["text"].rstrip(".")  # a last point is labelled only now and then
        if not 0 < len(text) <= LONGEST_WORD or (text == "1" and name in BLOCKY_ONES):
            continue
        grey = np.asarray(cv2.imdecode(np.frombuffer(row["png"], np.uint8), cv2.IMREAD_GRAYSCALE))
        if name == "semeion":
            grey = cv2.resize(grey, None, fx=2 * SQUARED_DIGITS, fy=2)
        if np.ptp(grey) > 0:
            pictures.append(Picture(grey, text, row["group"] or name))
    return pictures


def _without_repeats(pictures: list[Picture]) -> list[Picture]:
    seen: Counter[str] = Counter()
    kept = []
    for place in np.random.default_rng(0).permutation(len(pictures)):
        picture = pictures[place]
        seen[picture.text] += 1
        if seen[picture.text] <= MOST_REPEATS:
            kept.append(picture)
    return kept


def _unpacked(name: str) -> io.BytesIO:
    return io.BytesIO(gzip.decompress((ASSETS / "mnist" / name).read_bytes()))


def _mnist(held_out: bool) -> list[Picture]:
    images = read_images("MNIST", _unpacked("train-images-idx3-ubyte.gz"))
    labels = read_labels("MNIST", _unpacked("train-labels-idx1-ubyte.gz"), len(images))
    return [
        Picture(255 - images[row], str(labels[row]), "mnist")
        for row in range(MNIST_ROWS)
        if (row % HELD_OUT_EVERY == 0) == held_out
    ]
