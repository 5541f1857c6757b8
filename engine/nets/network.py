"""Builds the torch module that an architecture describes."""

import warnings

import torch
from torch import Tensor, nn

from engine.arrays import SIDE, Images, Weights
from engine.nets.layers import Architecture, Layer


class Network(nn.Module):
    sharpness: Tensor

    def __init__(self, architecture: Architecture) -> None:
        super().__init__()
        self.members = nn.ModuleList(
            _stack(architecture.layers) for _ in range(architecture.members)
        )
        # Calibration scales the logits by this, the inverse of a softmax temperature.
        self.register_buffer("sharpness", torch.ones(()))

    def forward(self, ink: Tensor) -> Tensor:
        """Map (rows, 1, 28, 28) ink to (rows, 10) logits, before calibration."""
        return torch.stack([member(ink) for member in self.members]).float().mean(0)

    def place(self, device: torch.device) -> "Network":
        # Convolutions are fastest with channels last, on CPUs and on tensor cores alike.
        self.to(device, memory_format=torch.channels_last)  # type: ignore[call-overload]
        return self

    def weights(self) -> Weights:
        return {name: value.cpu().numpy().copy() for name, value in self.state_dict().items()}

    def load_weights(self, weights: Weights) -> None:
        self.load_state_dict({name: torch.from_numpy(value) for name, value in weights.items()})


def on_device(array: Images, device: torch.device) -> Tensor:
    with warnings.catch_warnings(action="ignore"):  # about read-only arrays; nothing writes to it
        return torch.from_numpy(array).to(device)


def as_ink(images: Tensor) -> Tensor:
    """Map (rows, 28, 28) bytes to (rows, 1, 28, 28) values from 0 to 1."""
    return images.unsqueeze(1) / 255


def _stack(layers: tuple[Layer, ...]) -> nn.Sequential:
    stack = nn.Sequential()
    width, side = 1, SIDE  # the next layer's input; a side of 0 means that it is flat
    for layer, following in zip(layers, (*layers[1:], None), strict=True):
        bias = following is None or following.kind != "norm"  # a norm would cancel it
        match layer.kind:
            case "conv":
                shape = (layer.kernel, layer.stride, layer.padding)
                stack.append(nn.Conv2d(width, layer.width, *shape, bias=bias))
                width = layer.width
                side = (side + 2 * layer.padding - layer.kernel) // layer.stride + 1
            case "dense":
                stack.append(nn.Linear(width, layer.width, bias=bias))
                width = layer.width
            case "norm":
                norm = nn.BatchNorm2d if side else nn.BatchNorm1d
                stack.append(norm(width, momentum=0.25))  # short runs need it to keep up
            case "relu":
                stack.append(nn.ReLU(inplace=True))
            case "sigmoid":
                stack.append(nn.Sigmoid())
            case "pool":
                stack.append(nn.MaxPool2d(2))
                side //= 2
            case "dropout":
                stack.append(nn.Dropout(layer.rate))
            case "flatten":
                stack.append(nn.Flatten())
                width, side = width * side * side, 0
    return stack
