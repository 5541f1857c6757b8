"""Looks inside a network: what speaks for a digit, and what each layer makes of an image."""

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from engine.arrays import DIGITS, Images
from engine.nets.devices import CPU
from engine.nets.network import Network, as_ink, on_device

FADE_STEPS = 16


def evidence(network: Network, image: Images, digit: int) -> NDArray[np.float32]:
    """Return how much each pixel speaks for (up to 1) or against (down to -1) a digit.

    This is integrated gradients: the image fades in from blank paper, and each pixel is credited
    with what it adds on the way to the digit's lead over the others.
    """
    ink = as_ink(on_device(image[None], CPU))
    fade = (torch.arange(FADE_STEPS).view(-1, 1, 1, 1) + 0.5) / FADE_STEPS
    faded = (ink * fade).requires_grad_()
    logits = network(faded)[:, :DIGITS]
    lead = logits[:, digit] - logits[:, torch.arange(DIGITS) != digit].logsumexp(1)
    (gradients,) = torch.autograd.grad(lead.sum(), faded)
    # Single pixels are noisy, so each takes in its neighbours.
    credit = functional.avg_pool2d(gradients.mean(0) * ink[0], 3, 1, 1)[0] * ink[0, 0]
    return (credit / credit.abs().max().clamp(min=1e-12)).numpy()


@torch.no_grad()
def activations(network: Network, image: Images) -> list[NDArray[np.float32]]:
    """Return the output of every layer of the first member."""
    values, outputs = as_ink(on_device(image[None], CPU)), []
    for layer in _first(network):
        values = layer(values)
        outputs.append(values[0].numpy().copy())
    return outputs


@torch.no_grad()
def impressions(network: Network, images: Images) -> NDArray[np.float16]:
    """Return what the last hidden layer makes of each image, as vectors of length 1."""
    hidden = _first(network)[:-1]
    features: list[Tensor] = [
        hidden(as_ink(part)) for part in torch.split(on_device(images, CPU), 256)
    ]
    return functional.normalize(torch.cat(features)).half().numpy()


def likeness(known: NDArray[np.float16], wanted: NDArray[np.float16]) -> NDArray[np.float32]:
    return (torch.from_numpy(known).float() @ torch.from_numpy(wanted).float()).numpy()


def _first(network: Network) -> nn.Sequential:
    member = network.members[0]
    assert isinstance(member, nn.Sequential)
    return member
