"""Fine-tunes the reader with CTC."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor

from assets.training.reader.loss import batch_loss
from assets.training.reader.mixture import Mixture
from assets.training.reader.network import Reader
from assets.training.reader.writing import LabelledStrip

BATCH_COLUMNS = 560  # pixels along all the strips of a batch
BATCHES_A_STEP = 2  # a batch has one width, and so is mostly one kind of text
ROUND = 500  # steps between checkpoints
RELATIVE_RATE = 6e-4  # of a tensor's mean magnitude, as folded norms left their scales far apart
LEAST_MAGNITUDE = 0.02
# Shares of the steps.
WARM_UP = 0.015
COOL_DOWN = 0.75
UNHURRIED = 0.6  # hurried hands, whose digits are the most ambiguous, join after these
LARGEST_GRADIENT = 1.0


def train(
    reader: Reader, mixture: Mixture, steps: int, checkpoint: Path
) -> Iterator[tuple[int, float]]:
    """Yield the step and the mean loss after each round. Go on from a checkpoint, if one exists."""
    # The first layers find edges well as they are, and at their size are the dearest to train.
    for layer in (reader.stem.first, reader.stem.narrow, reader.stem.widen):
        layer.requires_grad_(False)
    parameters = [parameter for parameter in reader.parameters() if parameter.requires_grad]
    rates = [_peak_rate(parameter) for parameter in parameters]
    groups = [{"params": [parameter]} for parameter in parameters]
    optimizer = torch.optim.Adam(groups, betas=(0.9, 0.99), fused=True)
    done = 0
    if checkpoint.exists():
        saved = torch.load(checkpoint)
        reader.load_state_dict(saved["reader"])
        optimizer.load_state_dict(saved["optimizer"])
        done = saved["step"]
    for start in range(done, steps, ROUND):
        # A seed for each round makes a resumed run the same as an unbroken one.
        random = np.random.default_rng([0, start])
        batches = _batches(mixture, random, with_hurried=start >= UNHURRIED * steps)
        end = min(start + ROUND, steps)
        losses = []
        for step in range(start, end):
            for group, rate in zip(optimizer.param_groups, rates, strict=True):
                group["lr"] = rate * _schedule(step, steps)
            optimizer.zero_grad()
            for _ in range(BATCHES_A_STEP):
                loss = batch_loss(reader, next(batches)) / BATCH_COLUMNS
                torch.autograd.backward(loss)
                losses.append(loss.item())
            torch.nn.utils.clip_grad_norm_(parameters, LARGEST_GRADIENT)
            optimizer.step()
        draft = checkpoint.with_suffix(".part")
        state = {"reader": reader.state_dict(), "optimizer": optimizer.state_dict(), "step": end}
        torch.save(state, draft)
        draft.replace(checkpoint)
        yield end, float(np.mean(losses))


def _batches(
    mixture: Mixture, random: Generator, *, with_hurried: bool
) -> Iterator[list[LabelledStrip]]:
    waiting: dict[int, list[LabelledStrip]] = defaultdict(list)
    while True:
        sample = mixture.draw(random, with_hurried=with_hurried)
        width = sample.strip.shape[1]
        waiting[width].append(sample)
        if len(waiting[width]) >= round(BATCH_COLUMNS / width):
            yield waiting.pop(width)


def _peak_rate(parameter: Tensor) -> float:
    return RELATIVE_RATE * max(float(parameter.detach().abs().mean()), LEAST_MAGNITUDE)


def _schedule(step: int, steps: int) -> float:
    rising = (step + 1) / (WARM_UP * steps)
    falling = (steps - step) / (COOL_DOWN * steps)
    return min(rising, 1, falling)
