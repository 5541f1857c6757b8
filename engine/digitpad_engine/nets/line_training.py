"""Trains the line reader."""

from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from digitpad_engine.arrays import Weights
from digitpad_engine.ink.strips import ALPHABET, FRAME, Sample
from digitpad_engine.nets.devices import CPU
from digitpad_engine.nets.line_network import LineNetwork
from digitpad_engine.nets.network import move
from digitpad_engine.nets.optimizers import Adam, Muon, Update

RATE, WARM_UP = 0.003, 0.02
NEAR = 2  # frames from its centre, within which a character is to be named


def train_reader(batches: Iterator[list[Sample]], steps: int, start: Weights | None) -> Weights:
    torch.manual_seed(0)
    move(network := LineNetwork(), CPU, torch.channels_last)
    if start:
        network.load_state_dict({name: torch.from_numpy(each) for name, each in start.items()})
    filters: list[Tensor] = [
        weight
        for name, weight in network.named_parameters()
        if name.endswith(".0.weight") and weight.ndim == 4 and weight.shape[1] > 1
    ]
    others: list[Tensor] = [
        each for each in network.parameters() if all(each is not other for other in filters)
    ]
    updates: list[Update] = [
        Adam(others, (0.9, 0.99), 0.02),
        *(Muon([each], 5.0, torch.float32) for each in filters),
    ]
    for step, batch in zip(range(steps), batches, strict=False):
        _loss(network, batch).backward()  # type: ignore[no-untyped-call]
        rate = RATE * triangle(step, steps)
        with torch.no_grad():
            for update in updates:
                update(rate)
            torch._foreach_mul_(filters, 1 - 0.1 * float(rate))
        network.zero_grad()
    state = network.state_dict().items()
    return {
        name: (each.half() if each.is_floating_point() else each).contiguous().numpy()
        for name, each in state
    }


def triangle(step: int, steps: int) -> Tensor:
    time = (step + 0.5) / steps
    return torch.tensor(min(time / WARM_UP, (1 - time) / (1 - WARM_UP)))


def spelling_loss(logs: Tensor, texts: list[str]) -> Tensor:
    """Return the summed CTC loss of (n, frames, characters) logarithms of probabilities."""
    targets = torch.tensor([ALPHABET.index(each) for text in texts for each in text])
    lengths = torch.tensor(list(map(len, texts)))
    frames = torch.full_like(lengths, logs.shape[1])
    return functional.ctc_loss(
        logs.transpose(0, 1), targets, frames, lengths, reduction="sum", zero_infinity=True
    )


def _loss(network: LineNetwork, batch: list[Sample]) -> Tensor:
    strips, ink, owners = (
        torch.from_numpy(np.stack([getattr(sample, name) for sample in batch]))
        for name in ("strip", "ink", "owners")
    )
    logits, found_ink, offsets = network(strips[:, None])
    elsewhere = torch.full(logits.shape, -8.0)
    elsewhere[:, :, 0] = 0
    for row, sample in enumerate(batch):
        for character, centre in zip(sample.text, sample.centres, strict=True):
            frame = int(centre / FRAME)
            elsewhere[row, max(0, frame - NEAR) : frame + NEAR + 1, ALPHABET.index(character)] = 0
    # torch's CTC has the right gradient only for frames that add up to 1, so the rest is apart.
    allowed = logits.log_softmax(2) + elsewhere
    totals = allowed.logsumexp(2, keepdim=True)
    texts = [sample.text for sample in batch]
    spelling = spelling_loss(allowed - totals, texts)
    astray = functional.smooth_l1_loss(
        offsets, owners - torch.arange(0.5, strips.shape[2]), reduction="none"
    )
    loss: Tensor = (
        (spelling - totals.sum()) / sum(map(len, texts))
        + 2 * functional.binary_cross_entropy_with_logits(found_ink, ink)
        + 0.1 * (astray * ink).sum() / ink.sum()
    )
    return loss
