"""Turns a table's numbers into greys and labels, however the pixels were scaled."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from digitpad_engine.arrays import DIGITS, PIXELS, SIDE, Images, Labels
from digitpad_engine.errors import DigitpadError

OVERSHOOT = 0.3  # of the whole range: a bicubic turn or zoom rings past paper and ink
DIM = 128  # a table that never reaches this grey was scaled to another maximum

type Numbers = NDArray[Any]
type Refuse = Callable[
    [int, int, str], NoReturn
]  # takes a row, a column of the numbers, and the rule


@dataclass(frozen=True)
class _Scale:
    low: float
    high: float
    whole: bool = False


class Collector:
    """Takes rows of 784 pixels and perhaps a label, a chunk at a time."""

    def __init__(self) -> None:
        self._pixels, self._labels = bytearray(), bytearray()
        self._scale: _Scale | None = None  # known from the first chunk with ink
        self._blank: list[float] = []  # the one value of each row before that

    def add(self, numbers: Numbers, refuse: Refuse) -> None:
        pixels = numbers[:, :PIXELS]
        if pixels.dtype.kind == "f":
            _require(np.isfinite(pixels), refuse, "every pixel and label needs a number")
        if not self._scale and pixels.min() < pixels.max():
            self._scale = _scale_of(pixels, refuse)
        if self._scale:
            self._pixels += _greys(pixels, self._scale, refuse).tobytes()
        else:
            self._blank += [float(pixels[0, 0])] * len(pixels)
        if numbers.shape[1] > PIXELS:
            self._labels += as_labels(
                numbers[:, PIXELS], lambda row, _, rule: refuse(row, PIXELS, rule)
            ).tobytes()

    def images(self) -> Images:
        images = np.frombuffer(self._pixels, np.uint8).reshape(-1, SIDE, SIDE)
        if self._blank:
            scale = self._scale or _Scale(0, 255)
            greys = (np.array(self._blank) - scale.low) * 255 / (scale.high - scale.low)
            blank = np.rint(greys).clip(0, 255).astype(np.uint8).repeat(PIXELS)
            images = np.concatenate([blank.reshape(-1, SIDE, SIDE), images])
        if 0 < (peak := int(images.max(initial=0))) < DIM:
            images = np.rint(np.arange(peak + 1) * 255 / peak).astype(np.uint8)[images]
        return images

    def labels(self) -> Labels | None:
        return np.frombuffer(self._labels, np.uint8) if self._labels else None


def refusal(name: str, numbers: Numbers, first_row: int) -> Refuse:
    def refuse(row: int, column: int, rule: str) -> NoReturn:
        found = numbers[row, column]
        raise DigitpadError(f"{name}, row {first_row + row + 1:,}: found {found:g}, but {rule}.")

    return refuse


def as_labels(numbers: Numbers, refuse: Refuse) -> Labels:
    _require(_whole_below(numbers[:, None], DIGITS), refuse, "labels are whole numbers from 0 to 9")
    return numbers.astype(np.uint8)


def _scale_of(pixels: Numbers, refuse: Refuse) -> _Scale:
    low, high, paper = float(pixels.min()), float(pixels.max()), float(np.median(pixels))
    ink = pixels[pixels != paper]
    if paper >= 0 and high > 1 and (ink == ink.round()).mean() > 0.9:
        return _Scale(0, 255, whole=True)  # where a stray 1.5 or 256 is a fault
    if low < -OVERSHOOT * high and (pixels.min(axis=0) < paper).mean() > 0.3:
        row, column = divmod(int(pixels.argmin()), PIXELS)
        refuse(row, column, "all pixels need one scale, and each column seems to have its own")
    if paper in (0, 1) and low > -OVERSHOOT and 0.9 < high < 1 + OVERSHOOT:
        # Some divide by 256, which shows in whole greys coming back.
        by_256 = np.abs(ink * 256 - np.rint(ink * 256)).mean() < 0.12 and high < 1
        return _Scale(0, 255 / 256 if by_256 else 1)
    if paper >= 0 and DIM < high < 255 * (1 + OVERSHOOT):
        return _Scale(0, 255)
    return _Scale(paper if paper - low < high - paper else low, high)


def _greys(pixels: Numbers, scale: _Scale, refuse: Refuse) -> Images:
    if scale.whole:
        _require(
            _whole_below(pixels, 256), refuse, "the other pixels are whole numbers from 0 to 255"
        )
        return pixels.astype(np.uint8)
    shares = (pixels - np.float32(scale.low)) / np.float32(scale.high - scale.low)
    rule = f"the first rows' pixels go from {scale.low:.3g} to {scale.high:.3g}"
    _require((shares > -OVERSHOOT) & (shares < 1 + OVERSHOOT), refuse, rule)
    return np.asarray(np.rint(shares * 255).clip(0, 255), np.uint8)


def _whole_below(numbers: Numbers, limit: int) -> NDArray[np.bool_]:
    in_range = (numbers >= 0) & (numbers < limit)
    return in_range & (numbers == numbers.round()) if numbers.dtype.kind == "f" else in_range


def _require(good: NDArray[np.bool_], refuse: Refuse, rule: str) -> None:
    if not good.all():
        row, column = np.argwhere(~good)[0].tolist()
        refuse(row, column, rule)
