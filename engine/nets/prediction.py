"""Probabilities from stored weights, the same way on every device."""

import torch
from torch import Tensor

from engine.arrays import DIGITS, NOT_A_DIGIT, Images, Probabilities, Weights
from engine.errors import DigitpadError
from engine.nets.network import Network, as_ink, fold_norms, on_device
from engine.plans.layers import Architecture
from engine.plans.summary import weight_count


def restore(
    name: str, architecture: Architecture, weights: Weights, device: torch.device
) -> Network:
    try:
        # Layers are built only once the file is known to be as large as they are.
        if weight_count(architecture) > sum(array.size for array in weights.values()):
            raise RuntimeError
        network = Network(architecture)
        network.load_weights(weights)
    except (RuntimeError, TypeError) as error:
        raise DigitpadError(f"Run {name} is damaged: its weights do not fit its layers.") from error
    fold_norms(network)
    if not all(value.isfinite().all() for value in network.state_dict().values()):
        raise DigitpadError(f"Run {name} is damaged: some of its weights are not numbers.")
    return network.place(device)


@torch.no_grad()
def logits_of(network: Network, images: Tensor) -> Tensor:
    # A CPU is fastest with batches that fit its cache. TF32 would make a GPU's answers differ.
    batches = torch.split(images, 4_096 if images.is_cuda else 256)
    with torch.backends.cudnn.flags(enabled=True, allow_tf32=False):
        return torch.cat([network(as_ink(batch)) for batch in batches])


def probabilities_from(network: Network, logits: Tensor) -> Probabilities:
    return (logits[:, :DIGITS] * network.sharpness).softmax(1).cpu().numpy()


def predict_and_judge(network: Network, images: Images) -> tuple[Probabilities, Probabilities]:
    """Return the probabilities, and each image's chance of being no digit. It needs styles."""
    logits = logits_of(network, on_device(images, network.sharpness.device))
    doubt = (logits * network.sharpness).softmax(1)[:, NOT_A_DIGIT]
    return probabilities_from(network, logits), doubt.cpu().numpy()


def predict(network: Network, images: Images) -> Probabilities:
    logits = logits_of(network, on_device(images, network.sharpness.device))
    return probabilities_from(network, logits)
