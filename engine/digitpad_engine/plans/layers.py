"""A network's shape as plain data, so that a stored run does not depend on today's recipes."""

from dataclasses import dataclass
from typing import Literal

type Kind = Literal["conv", "dense", "norm", "relu", "sigmoid", "pool", "dropout", "flatten"]


@dataclass(frozen=True)
class Layer:
    kind: Kind
    width: int = 0
    kernel: int = 0
    stride: int = 1
    padding: int = 0
    rate: float = 0.0


@dataclass(frozen=True)
class Architecture:
    layers: tuple[Layer, ...]
    members: int = 1  # an ensemble averages several networks of this shape


type Layers = tuple[Layer, ...]
_ACTIVATE = (Layer("norm"), Layer("relu"))


# Each of these gives a network's layers up to its output.


def cnn(widths: tuple[int, ...], dropout: float) -> Layers:
    """Shrink the picture at once, as full-size layers cost the most: 28, 12, 10, 5, 3, 1."""
    layers = [Layer("conv", widths[0], kernel=5, stride=2), *_ACTIVATE]
    for place, width in enumerate(widths[1:], 1):
        # Any layers beyond the usual four go in the middle, and keep the picture at 5×5.
        padding = int(2 <= place < len(widths) - 2)
        pool = [Layer("pool")] * (place == 1)
        layers += [Layer("conv", width, kernel=3, padding=padding), *pool, *_ACTIVATE]
    return (*layers, Layer("flatten"), *_dropout(dropout))


def mlp(widths: tuple[int, ...], dropout: float) -> Layers:
    hidden = (layer for width in widths for layer in (Layer("dense", width), *_ACTIVATE))
    return (Layer("flatten"), *hidden, *_dropout(dropout))


def classic_cnn(widths: tuple[int, ...], dropout: float) -> Layers:
    filters, *dense = widths
    layers = [Layer("conv", filters, kernel=3), Layer("relu"), Layer("pool"), Layer("flatten")]
    for width in dense:
        layers += [*_dropout(dropout), Layer("dense", width), Layer("relu")]
    return (*layers, *_dropout(dropout))


def classic_mlp(widths: tuple[int, ...], dropout: float) -> Layers:
    hidden = (layer for width in widths for layer in (Layer("dense", width), Layer("sigmoid")))
    return (Layer("flatten"), *hidden, *_dropout(dropout))


def _dropout(rate: float) -> Layers:
    return (Layer("dropout", rate=rate),) if rate else ()
