"""Looks inside a network: what speaks for a digit, and what each layer makes of an image."""

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from engine.arrays import DIGITS, SIDE, Images
from engine.nets.devices import CPU
from engine.nets.network import Network, as_ink, on_device
from engine.nets.prediction import logits_of

RUBBER = 2  # pixels to each side
MAX_FEATURES = 256


@torch.no_grad()
def evidence(network: Network, image: Images, digit: int) -> NDArray[np.float32]:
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
def activations(network: Network, image: Images) -> list[NDArray[np.float32]]:
    """Return the output of every layer of the first member."""
    values, outputs = as_ink(on_device(image[None], CPU)), []
    for layer in _first(network):
        values = layer(values)
        outputs.append(values[0].numpy().copy())
    return outputs


@torch.no_grad()
def features(network: Network, images: Images) -> NDArray[np.float16]:
    """Return what the last hidden layer makes of each image, as vectors of length 1."""
    hidden = _first(network)[:-1]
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


def _first(network: Network) -> nn.Sequential:
    member = network.members[0]
    assert isinstance(member, nn.Sequential)
    return member
