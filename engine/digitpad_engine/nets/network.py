"""Builds the torch module that an architecture describes."""

from __future__ import annotations

import warnings
from itertools import pairwise
from math import log
from typing import override

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.fusion import fuse_conv_bn_eval, fuse_linear_bn_eval

from digitpad_engine.arrays import DIGITS, Images, Weights
from digitpad_engine.plans.layers import Architecture
from digitpad_engine.plans.summary import Step, steps_of


class Classifier(nn.Module):
    """Maps (rows, 1, 28, 28) ink to (rows, 10 or 11) logits, before calibration."""

    sharpness: Tensor

    def __init__(self) -> None:
        super().__init__()
        # Calibration scales the logits by this, the inverse of a softmax temperature.
        self.register_buffer("sharpness", torch.ones(()))

    def first(self) -> nn.Sequential:
        return next(each for each in self.modules() if isinstance(each, nn.Sequential))


class Network(Classifier):
    def __init__(self, architecture: Architecture) -> None:
        super().__init__()
        steps = steps_of(architecture)
        self.members = nn.ModuleList(
            nn.Sequential(*map(_module, steps)) for _ in range(architecture.members)
        )

    @override
    def forward(self, ink: Tensor) -> Tensor:
        return torch.stack([member(ink) for member in self.members]).float().mean(0)

    def place(self, device: torch.device) -> Network:
        # Convolutions are fastest with channels last, on CPUs and on tensor cores alike.
        move(self, device, torch.channels_last)
        return self

    def weights(self) -> Weights:
        return {name: value.cpu().numpy().copy() for name, value in self.state_dict().items()}

    def load_weights(self, weights: Weights) -> None:
        self.load_state_dict({name: torch.from_numpy(value) for name, value in weights.items()})


class Average(Classifier):
    """The weighted mean of several networks' calibrated probabilities, as logits."""

    def __init__(self, parts: list[Network], shares: list[float]) -> None:
        super().__init__()
        self.parts, self.shares = nn.ModuleList(parts), shares

    @override
    def forward(self, ink: Tensor) -> Tensor:
        logs = [
            (part(ink)[:, :DIGITS] * part.sharpness).log_softmax(1) + log(share)
            for part, share in zip(self.parts, self.shares, strict=True)
        ]
        return torch.stack(logs).logsumexp(0)


def move(network: nn.Module, device: torch.device, layout: torch.memory_format) -> None:
    network.to(device, memory_format=layout)  # type: ignore[call-overload]


def fold_norms(network: nn.Module) -> None:
    """For prediction only, fold each batch norm that follows a weighted layer into that layer."""
    for layers in [each for each in network.eval().modules() if isinstance(each, nn.Sequential)]:
        for place, (layer, norm) in enumerate(pairwise(list(layers))):
            if isinstance(layer, nn.Conv2d) and isinstance(norm, nn.BatchNorm2d):
                layers[place], layers[place + 1] = fuse_conv_bn_eval(layer, norm), nn.Identity()
            elif isinstance(layer, nn.Linear) and isinstance(norm, nn.BatchNorm1d):
                layers[place], layers[place + 1] = fuse_linear_bn_eval(layer, norm), nn.Identity()


def on_device(array: Images, device: torch.device) -> Tensor:
    with warnings.catch_warnings(action="ignore"):  # about read-only arrays; nothing writes to it
        return torch.from_numpy(array).to(device)


def as_ink(images: Tensor) -> Tensor:
    """Map (rows, 28, 28) bytes to (rows, 1, 28, 28) values from 0 to 1."""
    return images.unsqueeze(1) / 255


class _Convolution(nn.Conv2d):
    @override
    def forward(self, input: Tensor) -> Tensor:
        is_dense = input.shape[2:] == self.kernel_size and self.padding == (0, 0)
        if not (is_dense and self.training and input.is_cpu):
            return super().forward(input)
        # Its one window covers the picture, and a plain product learns that twice as fast.
        rows, weights = (each.permute(0, 2, 3, 1).flatten(1) for each in (input, self.weight))
        return functional.linear(rows, weights, self.bias)[..., None, None]


def _module(step: Step) -> nn.Module:
    layer, inputs = step.layer, step.takes[0]
    match layer.kind:
        case "conv":
            shape = (layer.kernel, layer.stride, layer.padding)
            return _Convolution(inputs, layer.width, *shape, bias=step.bias)
        case "dense":
            return nn.Linear(inputs, layer.width, bias=step.bias)
        case "norm":
            norm = nn.BatchNorm1d if len(step.takes) == 1 else nn.BatchNorm2d
            return norm(inputs, momentum=0.25)  # short runs need it to keep up
        case "relu":
            return nn.ReLU(inplace=True)
        case "sigmoid":
            return nn.Sigmoid()
        case "pool":
            return nn.MaxPool2d(2)
        case "dropout":
            return nn.Dropout(layer.rate)
        case "flatten":
            return nn.Flatten()
