"""The one training loop, for every recipe and device."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import ceil
from time import perf_counter

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from digitpad_engine.arrays import DIGITS, SIDE, Images, Labels, Probabilities, Rows, Weights
from digitpad_engine.errors import DigitpadError
from digitpad_engine.nets.calibration import fit_sharpness
from digitpad_engine.nets.devices import memory_explained
from digitpad_engine.nets.learner import Learner
from digitpad_engine.nets.prediction import logits_of, probabilities_from
from digitpad_engine.nets.sampling import Sampler, balanced
from digitpad_engine.plans.plan import Method, Plan
from digitpad_engine.plans.settings import Settings
from digitpad_engine.plans.summary import weight_count
from digitpad_engine.progress import Control, CurvePoint, TrainingProgress, best_epoch

PROGRESS_SECONDS = 0.1
CHECKPOINT_SECONDS = 3
SHOWING_SECONDS = 0.3
SNAPSHOTS = 12
SNAPSHOT_BYTES = 24 * 10**6  # for all of a run's together
DIVERGED_LOSS = 100  # guessing scores 2.3
OUT_OF_MEMORY = "Lower the batch size or the layer widths."


@dataclass(frozen=True)
class Outcome:
    weights: Weights
    history: list[CurvePoint]
    validation_probabilities: Probabilities
    stopped: bool
    paused_seconds: float
    final: bool


@dataclass(frozen=True)
class Moment:
    """The weights part of the way through."""

    epoch: float
    weights: Weights
    kept: bool  # as a snapshot; the others are only shown


def train(
    plan: Plan,
    images: Images,
    labels: Labels,
    rows_to_learn: Rows,
    rows_to_score: Rows,
    device: torch.device,
    control: Control,
) -> Iterator[TrainingProgress | CurvePoint | Moment | Outcome]:
    """Train, and end with the outcome. A long run also yields its outcome so far at epoch ends."""
    settings = plan.settings
    with memory_explained(OUT_OF_MEMORY):
        learner = Learner(plan, images, labels, device)
        split = (rows_to_learn, rows_to_score)
        training_rows, validation_rows = (torch.from_numpy(rows).to(device) for rows in split)
        batch_size, epoch_steps = _batching(settings, len(training_rows))
        steps = epoch_steps * settings.epochs
        marks = _curve_steps(settings.epochs, epoch_steps)
        drawn = balanced(training_rows, learner.labels) if plan.method.balance else training_rows
        sampler = Sampler(drawn, learner.labels, batch_size, epoch_steps, plan.method.focus)
        batches = sampler.batches()
        paces = _paces(plan, steps).to(device)
        step, scorer = learner.stepper(), _Scorer(learner, validation_rows, plan.method)
        snapshots = _snapshot_steps(plan, steps)
        yield Moment(0, learner.network.weights(), bool(snapshots))
        start = reported = kept = shown = perf_counter()
        paused = 0.0
        for done in range(1, steps + 1):
            rows = next(batches)
            sampler.note(rows, logits := step(rows, paces[done - 1]))
            scorer.note(rows[: sampler.fair], logits[: sampler.fair])
            paused += control.wait_while_paused()
            stopped = control.stopped and done < steps
            if done in marks or stopped:
                yield scorer.score(done / epoch_steps)
            if stopped or done == steps:
                break
            if done in snapshots or perf_counter() - shown > SHOWING_SECONDS:
                shown = perf_counter()
                yield Moment(done / epoch_steps, learner.network.weights(), done in snapshots)
                shown += 30 * max(0, perf_counter() - shown - SHOWING_SECONDS / 30)  # if it is huge
            if done % epoch_steps == 0 and perf_counter() - kept > CHECKPOINT_SECONDS:
                yield scorer.outcome(paused, stopped=True, final=False)
                kept = perf_counter()
            if (now := perf_counter()) - reported > PROGRESS_SECONDS:
                reported, each = now, (now - start - paused) / done
                epoch, left = ceil(done / epoch_steps), (steps - done) * each
                yield TrainingProgress(
                    done / steps, epoch, settings.epochs, batch_size / each, left
                )
        yield scorer.outcome(paused, stopped, final=True)


def estimate_seconds(plan: Plan, rows: int, device: torch.device) -> float:
    """Time a few real steps, and scale that to the whole run."""
    settings = plan.settings
    held_out = round(rows * (settings.validation if settings.folds == 1 else 1 / settings.folds))
    own_rows = max(2, min(rows - held_out, settings.rows or rows))
    training_rows = own_rows + sum(plan.generated_rows(own_rows))
    batch_size, epoch_steps = _batching(settings, training_rows)
    images = np.random.default_rng(0).integers(0, 256, (batch_size, SIDE, SIDE), np.uint8)
    with memory_explained(OUT_OF_MEMORY):
        step = Learner(plan, images, images[:, 0, 0] % DIGITS, device).stepper()
        batch, pace = torch.arange(batch_size, device=device), _paces(plan, 1)[0].to(device)
        step(batch, pace).cpu()
        times: list[float] = []
        while sum(times) < 0.4:
            start = perf_counter()
            step(batch, pace).cpu()
            times.append(perf_counter() - start)
    # Scoring a batch takes about a quarter as long as learning from one.
    scored = len(_curve_steps(settings.epochs, epoch_steps)) * held_out
    return min(times) * settings.folds * (epoch_steps * settings.epochs + scored / batch_size / 4)


def _batching(settings: Settings, rows: int) -> tuple[int, int]:
    """Return the batch size and the steps in an epoch."""
    return min(settings.batch_size, max(2, rows)), ceil(rows / settings.batch_size)


def _paces(plan: Plan, steps: int) -> Tensor:
    """Return each step's learning rate and warp strength, as (steps, 2)."""
    settings, method = plan.settings, plan.method
    time = (torch.arange(steps) + 0.5) / steps
    rate = torch.minimum(time / method.warm_up, (1 - time) / (1 - method.warm_up))
    if method.schedule == "constant":
        rate = torch.ones(steps)
    strength = 1 - method.warp_fade * time**2
    return torch.stack([rate * settings.learning_rate, strength * settings.augmentation], dim=1)


def _curve_steps(epochs: int, epoch_steps: int) -> set[int]:
    """Return the steps to score after. Each costs a validation, so long runs have fewer."""
    parts = 6 if epochs == 1 else 3 if epochs <= 30 else 1
    return {ceil(point * epoch_steps / parts) for point in range(1, epochs * parts + 1)}


def _snapshot_steps(plan: Plan, steps: int) -> set[int]:
    """Return the steps to keep the weights after: closer together early on, when most changes."""
    count = min(SNAPSHOTS, SNAPSHOT_BYTES // (2 * weight_count(plan.architecture)))
    places = range(count) if count > 2 else ()
    return {max(place, round(steps * (place / count) ** 3)) for place in places}


class _Scorer:
    """Turns the steps into a curve, calibrating as it goes so that both losses share a scale."""

    def __init__(self, learner: Learner, validation_rows: Tensor, method: Method) -> None:
        self.network, self.labels = learner.network, learner.labels
        self.validation_images = learner.images[validation_rows]
        self.validation_labels = learner.labels[validation_rows]
        self.method = method
        self.history: list[CurvePoint] = []
        self.batches: list[tuple[Tensor, Tensor]] = []
        self.validation_logits = torch.empty(0, DIGITS, device=self.labels.device)
        self.best: tuple[Weights, Probabilities] | None = None

    def note(self, rows: Tensor, logits: Tensor) -> None:
        self.batches.append((rows, logits))

    def score(self, epoch: float) -> CurvePoint:
        rows, logits = map(torch.cat, zip(*self.batches, strict=True))
        self.batches.clear()
        training = held_out = (logits, self.labels[rows])
        if len(self.validation_labels):
            self.validation_logits = logits_of(self.network.eval(), self.validation_images)
            self.network.train()
            held_out = (self.validation_logits[:, :DIGITS], self.validation_labels)
        if not (
            functional.cross_entropy(*training) < DIVERGED_LOSS and held_out[0].isfinite().all()
        ):
            raise DigitpadError("Training diverged: the loss blew up. Lower the learning rate.")
        if self.method.calibrate:
            # With no validation rows the latest batches stand in: each was scored before the
            # network learnt from it, and freshly warped.
            self.network.sharpness.copy_(fit_sharpness(*held_out))
        validation = self._figures(*held_out) if held_out is not training else (None, None)
        self.history.append(point := CurvePoint(epoch, *self._figures(*training), *validation))
        if self.method.keep_best_epoch and best_epoch(self.history) == epoch:
            self.best = self._snapshot()
        return point

    def outcome(self, paused: float, stopped: bool, final: bool) -> Outcome:
        weights, probabilities = self.best or self._snapshot()
        return Outcome(weights, list(self.history), probabilities, stopped, paused, final)

    def _snapshot(self) -> tuple[Weights, Probabilities]:
        return self.network.weights(), probabilities_from(self.network, self.validation_logits)

    def _figures(self, logits: Tensor, labels: Tensor) -> tuple[float, float]:
        loss = functional.cross_entropy(logits * self.network.sharpness, labels)
        return loss.item(), int((logits.argmax(1) == labels).sum()) / len(labels)
