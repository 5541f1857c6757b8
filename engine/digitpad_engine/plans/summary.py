"""Each layer's output, its weights and its purpose, worked out without torch."""

from dataclasses import dataclass
from math import prod

from digitpad_engine.arrays import DIGITS, SIDE
from digitpad_engine.plans.layers import Architecture, Layer
from digitpad_engine.plans.settings import MAX_WIDTH

MAX_LAYERS = 64
MAX_MEMBERS = 16

WORDS = {
    "conv": (
        "Convolution {kernel}×{kernel}",
        "Slides {width} small filters over the picture; each lights up where its pattern is.",
    ),
    "dense": ("Dense", "Each of {width} units weighs every value before it, and so finds one mix."),
    "output": ("Output", "Gives each digit a score; softmax turns the scores into probabilities."),
    "norm": ("Batch norm", "Rescales each feature to a steady range, so learning goes faster."),
    "relu": ("ReLU", "Sets negative values to zero, so that layers can build on each other."),
    "sigmoid": ("Logistic", "Squeezes each value between 0 and 1, like a soft switch."),
    "pool": ("Max pool 2×2", "Keeps the strongest value in each 2×2 square, halving the picture."),
    "dropout": ("Dropout", "Hides {rate:.0%} of the values in training, so none is relied on."),
    "flatten": ("Flatten", "Lays the values out in one row for the dense layers."),
}

type Shape = tuple[int, ...]  # (channels, height, width), or (units,) once flat


@dataclass(frozen=True)
class Step:
    layer: Layer
    takes: Shape
    gives: Shape
    bias: bool
    weights: int
    title: str
    purpose: str


def steps_of(architecture: Architecture) -> list[Step]:
    """Follow an image through one member, or raise ValueError if the layers make no sense."""
    layers, steps = architecture.layers, []
    if not (0 < len(layers) <= MAX_LAYERS and 0 < architecture.members <= MAX_MEMBERS):
        raise ValueError("it has too many or too few layers")
    shape: Shape = (1, SIDE, SIDE)
    for layer, following in zip(layers, (*layers[1:], None), strict=True):
        takes, shape = shape, _output(layer, shape)
        bias = following is None or following.kind != "norm"  # a norm would cancel it
        weights = {
            "conv": layer.width * (takes[0] * layer.kernel**2 + bias),
            "dense": layer.width * (prod(takes) + bias),
            "norm": 2 * takes[0],
        }.get(layer.kind, 0)
        words = (
            text.format(**vars(layer)) for text in WORDS[layer.kind if following else "output"]
        )
        steps.append(Step(layer, takes, shape, bias, weights, *words))
    if shape not in ((DIGITS,), (DIGITS + 1,)):
        raise ValueError("its last layer does not score ten digits")
    return steps


def weight_count(architecture: Architecture) -> int:
    return architecture.members * sum(step.weights for step in steps_of(architecture))


def _output(layer: Layer, shape: Shape) -> Shape:
    flat = len(shape) == 1
    match layer.kind:
        case "conv" if not flat and layer.stride > 0 and 0 <= 2 * layer.padding < layer.kernel:
            side = (shape[1] + 2 * layer.padding - layer.kernel) // layer.stride + 1
            shape = (layer.width, side, side)
        case "pool" if not flat:
            shape = (shape[0], shape[1] // 2, shape[2] // 2)
        case "dense" if flat:
            shape = (layer.width,)
        case "flatten":
            shape = (prod(shape),)
        case "conv" | "pool" | "dense":
            shape = (0,)
    if (
        min(shape) < 1
        or layer.width > MAX_WIDTH["mlp" if flat else "cnn"]
        or not 0 <= layer.rate < 1
    ):
        raise ValueError(f"its {layer.kind} layer does not fit")
    return shape
