"""What a running job reports, and how it is paused or stopped."""

import threading
import time
from collections.abc import Generator
from dataclasses import dataclass
from typing import cast

from digitpad_engine.arrays import Amount, Share


@dataclass(frozen=True)
class Progress:
    fraction: float


@dataclass(frozen=True)
class TrainingProgress(Progress):
    epoch: int  # the one under way, from 1
    epochs: int
    images_per_second: float
    seconds_left: float


type Working[Result] = Generator[Progress, None, Result]


def within[Result](start: float, end: float, work: Working[Result]) -> Working[Result]:
    """Report one part of a job as the stretch of the whole from `start` to `end`."""
    while True:
        try:
            progress = next(work)
        except StopIteration as finished:
            return cast(Result, finished.value)
        yield Progress(start + (end - start) * progress.fraction)


def result_of[Result](work: Working[Result]) -> Result:
    while True:
        try:
            next(work)
        except StopIteration as finished:
            return cast(Result, finished.value)


@dataclass(frozen=True)
class CurvePoint:
    """Training figures are over the batches since the last point; validation uses all its rows."""

    epoch: Amount
    training_loss: Amount
    training_accuracy: Share
    validation_loss: Amount | None
    validation_accuracy: Share | None


def best_epoch(history: list[CurvePoint]) -> int | None:
    """Return the first whole epoch, counted from 1, with the highest validation accuracy."""
    scores = {
        int(point.epoch): point.validation_accuracy
        for point in history
        if point.epoch % 1 == 0 and point.validation_accuracy is not None
    }
    return max(scores, key=scores.__getitem__, default=None)


class Control:
    """Lets another thread pause, resume or stop a job."""

    def __init__(self) -> None:
        self.stopped = False
        self._running = threading.Event()
        self._running.set()

    def pause(self) -> None:
        if not self.stopped:
            self._running.clear()

    def resume(self) -> None:
        self._running.set()

    def stop(self) -> None:
        self.stopped = True
        self._running.set()

    def wait_while_paused(self) -> float:
        """Return the seconds spent paused."""
        if self._running.is_set():
            return 0.0
        start = time.perf_counter()
        self._running.wait()
        return time.perf_counter() - start
