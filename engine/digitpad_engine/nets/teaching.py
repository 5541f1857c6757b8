"""Teaches a trained network new digits, while holding it to its answers for old ones.

The figures were tuned on the even-numbered pen samples and on MNIST's training rows.
"""

from dataclasses import dataclass, replace

import torch
from torch import Tensor, nn
from torch.nn import functional

from digitpad_engine.arrays import Images, Labels
from digitpad_engine.nets.augment import Warp
from digitpad_engine.nets.devices import CPU
from digitpad_engine.nets.network import as_ink, on_device
from digitpad_engine.nets.optimizers import Adam
from digitpad_engine.nets.prediction import logits_of, rebuilt
from digitpad_engine.plans.parts import Part
from digitpad_engine.progress import Progress, Working

SMOOTHING = 0.1  # as in the recipes, so that the calibration still holds


@dataclass(frozen=True)
class Course:
    steps: int
    rate: float
    new_rows: int  # in each step
    old_rows: int
    warp: float  # of the new rows
    hold: float  # the weight of the old answers, where the new labels have 1
    frozen: int  # leading convolutions, which cost the most and find strokes of any hand


SAMPLES = Course(steps=40, rate=1e-3, new_rows=30, old_rows=50, warp=0.8, hold=15, frozen=2)
STYLES = Course(steps=300, rate=2.5e-3, new_rows=112, old_rows=112, warp=0.4, hold=3, frozen=0)


def course_for(samples: int) -> Course:
    return replace(SAMPLES, steps=min(max(SAMPLES.steps, samples // 8), 400))


def teach(
    name: str, part: Part, images: Images, labels: Labels, old: Images, course: Course
) -> Working[Part]:
    torch.manual_seed(0)
    network = rebuilt(name, part).place(CPU).eval()  # a few rows must not move the batch norms
    new_images, new_labels = on_device(images, CPU), on_device(labels, CPU).long()
    # The old rows are shuffled once and taken in turn, so only those that come up are scored.
    needed = torch.randperm(len(old))[: course.steps * course.old_rows]
    old_images, warp = on_device(old, CPU).index_select(0, needed), Warp(CPU)
    old_logits = logits_of(network, old_images)
    for member in network.members:
        _freeze(member, course.frozen)
    weights: list[Tensor] = [each for each in network.parameters() if each.requires_grad]
    update = Adam(weights, (0.85, 0.99), 0.0)
    # Only a network that was trained on smoothed labels needs its logits sharpened.
    smoothing = SMOOTHING * (float(network.sharpness) != 1)
    for step in range(course.steps):
        new = _rows(len(images), course.new_rows)
        kept = (torch.arange(course.old_rows) + step * course.old_rows) % len(needed)
        fresh = warp(as_ink(new_images.index_select(0, new)), torch.tensor(course.warp))
        ink = torch.cat([fresh, as_ink(old_images.index_select(0, kept))])
        learnt, held = network(ink).split([len(new), len(kept)])
        loss = functional.cross_entropy(learnt, new_labels[new], label_smoothing=smoothing)
        loss += course.hold * functional.cross_entropy(held, old_logits[kept].softmax(1))
        loss.backward()  # type: ignore[no-untyped-call]
        time = (step + 0.5) / course.steps
        with torch.no_grad():
            update(torch.tensor(course.rate * min(time / 0.1, (1 - time) / 0.9)))
        network.zero_grad()
        if step % 10 == 0:
            yield Progress(time)
    return replace(part, weights=network.weights())


def _freeze(member: nn.Module, convolutions: int) -> None:
    for layer in member.children():
        convolutions -= isinstance(layer, nn.Conv2d)
        if convolutions < 0 or isinstance(layer, nn.Linear):
            return
        layer.requires_grad_(False)


def _rows(count: int, size: int) -> Tensor:
    return torch.randperm(count)[:size] if count < 10 * size else torch.randint(count, (size,))
