"""Looks inside a network: what speaks for a digit, and what each layer makes of an image."""

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from digitpad_engine.arrays import DIGITS, SIDE, Images
from digitpad_engine.nets.devices import CPU
from digitpad_engine.nets.network import Classifier, as_ink, on_device
from digitpad_engine.nets.prediction import logits_of
from digitpad_engine.plans.blocks import Block

RUBBER = 2  # pixels to each side
MAX_FEATURES = 256


@torch.no_grad()
def evidence(network: Classifier, image: Images, digit: int) -> NDArray[np.float32]:
    """Return how much each pixel speaks for (up to 1) or against (down to -1) a digit.

    The ink around each pixel is rubbed out in turn, to see what the digit's lead loses by it.
    """
    rows, columns = np.nonzero(image)
    near_row, near_column = (
        np.abs(at[:, None] - np.arange(SIDE)) <= RUBBER for at in (rows, columns)
    )
    rubbed = image * ~(near_row[:, :, None] & near_column[:, None, :])
    logits = logits_of(network, on_device(np.r_[image[None], rubbed], CPU))[:, :DIGITS]
    lead = logits[:, digit] - logits[:, torch.arange(DIGITS) != digit].logsumexp(1)
    credit = np.zeros(image.shape, np.float32)
    credit[rows, columns] = (lead[0] - lead[1:]).numpy() * image[rows, columns]
    return credit / np.float32(np.abs(credit).max() or 1)


@torch.no_grad()
def activations(network: Classifier, image: Images, blocks: list[Block]) -> list[Images]:
    """Return each hidden block's output in the first member, from 0 to 255 at its strongest."""
    values, outputs = as_ink(on_device(image[None], CPU)), []
    shown = {block.last for block in blocks[:-1]}
    for place, layer in enumerate(network.first()):
        values = layer(values)
        if place in shown:
            output = values[0].numpy().clip(0)
            outputs.append((output * (255 / max(float(output.max()), 1e-6))).astype(np.uint8))
    return outputs


def filter_of(network: Classifier, block: Block, unit: int) -> NDArray[np.float32] | None:
    """Return a unit's weights from -1 to 1, if it looks at the pixels themselves."""
    weight = network.first().get_parameter(f"{block.first}.weight").detach()[unit]
    if block.first > 1:
        return None
    picture = weight[0] if weight.ndim == 3 else weight.view(SIDE, SIDE)
    return (picture / picture.abs().max().clamp(min=1e-12)).numpy()


@torch.no_grad()
def excitement(network: Classifier, block: Block, images: Images) -> NDArray[np.float16]:
    """Return the strongest output of each of a block's units for each image."""
    layers = network.first()[: block.last + 1]
    outputs = (layers(as_ink(batch)) for batch in torch.split(on_device(images, CPU), 256))
    peaks = [each.amax((2, 3)) if each.ndim == 4 else each for each in outputs]
    return torch.cat(peaks).half().numpy()


@torch.no_grad()
def features(network: Classifier, images: Images) -> NDArray[np.float16]:
    """Return what the last hidden layer makes of each image, as vectors of length 1."""
    hidden = network.first()[:-1]
    batches = torch.split(on_device(images, CPU), 256)
    vectors = torch.cat([_shortened(hidden(as_ink(batch))) for batch in batches])
    return functional.normalize(vectors).half().numpy()


def _shortened(vectors: Tensor) -> Tensor:
    """Add long vectors up in pieces under fixed random signs, which roughly keeps their angles."""
    if vectors.shape[1] <= MAX_FEATURES:
        return vectors
    coins = torch.rand(vectors.shape[1], generator=torch.Generator().manual_seed(0))
    signed = functional.pad(vectors * (coins - 0.5).sign(), (0, -len(coins) % MAX_FEATURES))
    return signed.view(len(vectors), -1, MAX_FEATURES).sum(1)


def likeness(known: NDArray[np.float16], wanted: NDArray[np.float16]) -> NDArray[np.float32]:
    return (torch.from_numpy(known).float() @ torch.from_numpy(wanted).float()).numpy()
