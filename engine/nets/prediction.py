"""Probabilities from stored weights, the same way on every device."""

import torch
from torch import Tensor

from engine.arrays import Images, Probabilities, Weights
from engine.errors import DigitpadError
from engine.nets.layers import Architecture
from engine.nets.network import Network, as_ink, on_device


def restore(architecture: Architecture, weights: Weights, device: torch.device) -> Network:
    try:
        network = Network(architecture)
        network.load_weights(weights)
    except RuntimeError as error:
        raise DigitpadError("The run is damaged: its weights do not fit its layers.") from error
    return network.place(device).eval()


@torch.no_grad()
def logits_of(network: Network, images: Tensor) -> Tensor:
    # A CPU is fastest with batches that fit its cache. TF32 would make a GPU's answers differ.
    batches = torch.split(images, 4_096 if images.is_cuda else 256)
    with torch.backends.cudnn.flags(enabled=True, allow_tf32=False):
        return torch.cat([network(as_ink(batch)) for batch in batches])


def probabilities_from(network: Network, logits: Tensor) -> Probabilities:
    return (logits * network.sharpness).softmax(1).cpu().numpy()


def predict(network: Network, images: Images) -> Probabilities:
    logits = logits_of(network, on_device(images, network.sharpness.device))
    return probabilities_from(network, logits)
