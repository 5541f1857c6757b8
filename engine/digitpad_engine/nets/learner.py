"""A network with its data and optimizers: everything that one training step needs."""

from collections.abc import Callable

import torch
from torch import Tensor, nn
from torch.nn import functional

from digitpad_engine.arrays import Images, Labels
from digitpad_engine.nets import devices
from digitpad_engine.nets.augment import Warp
from digitpad_engine.nets.graphs import Replayed
from digitpad_engine.nets.network import Network, as_ink, on_device
from digitpad_engine.nets.optimizers import updates_for
from digitpad_engine.plans.plan import Plan


class Learner:
    def __init__(self, plan: Plan, images: Images, labels: Labels, device: torch.device) -> None:
        settings, method = plan.settings, plan.method
        # Once glibc has freed a block this large, it keeps a step's memory for the next step.
        torch.empty(31 * 2**20, dtype=torch.uint8)
        torch.manual_seed(settings.seed)
        network = Network(plan.architecture)
        _initialise(network, method.initialise)
        self.network = network.place(device)
        self.images = on_device(images, device)
        self.labels = on_device(labels, device).long()
        self.mixed = method.mixed_precision and devices.has_fast_bfloat16(device)
        self.smoothing = method.label_smoothing
        self.warp = Warp(device) if settings.augmentation else None
        self.updates = updates_for(network, method, torch.bfloat16 if self.mixed else torch.float32)

    def stepper(self) -> Callable[[Tensor, Tensor], Tensor]:
        return Replayed(self._step) if self.images.is_cuda else self._step

    def _step(self, rows: Tensor, pace: Tensor) -> Tensor:
        """Learn from a batch at `pace`, a rate and a warp strength. Return the batch's logits."""
        rate, strength = pace
        # On a CPU, index_select copies whole rows, fifteen times faster than indexing does.
        ink, labels = as_ink(self.images.index_select(0, rows)), self.labels[rows]
        for member in self.network.members:
            warped = self.warp(ink, strength) if self.warp else ink
            with torch.autocast(ink.device.type, torch.bfloat16, self.mixed, cache_enabled=False):
                logits: Tensor = member(warped).float()
            loss = functional.cross_entropy(logits, labels, label_smoothing=self.smoothing)
            loss.backward()  # type: ignore[no-untyped-call]
        with torch.no_grad():
            for update in self.updates:
                update(rate)
        self.network.zero_grad()
        return logits.detach()


def _initialise(network: Network, scheme: str) -> None:
    for weight in network.parameters():
        if scheme == "uniform":
            nn.init.uniform_(weight, -1, 1)
        elif scheme == "glorot":
            nn.init.xavier_uniform_(weight) if weight.ndim > 1 else nn.init.zeros_(weight)
