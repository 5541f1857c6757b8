"""Probabilities from stored weights, the same way on every device."""

from contextlib import nullcontext

import torch
from torch import Tensor

from digitpad_engine.arrays import DIGITS, NOT_A_DIGIT, Images, Probabilities
from digitpad_engine.errors import DigitpadError
from digitpad_engine.nets.network import Average, Classifier, Network, as_ink, fold_norms, on_device
from digitpad_engine.plans.parts import Part
from digitpad_engine.plans.summary import weight_count


def restore(name: str, parts: list[Part], device: torch.device) -> Classifier:
    networks = [rebuilt(name, part) for part in parts]
    for network in networks:
        fold_norms(network)
        _require_numbers(name, network)
        network.place(device)
    if len(parts) == 1:
        return networks[0]
    return Average(networks, [part.share for part in parts]).to(device).eval()


def rebuilt(name: str, part: Part) -> Network:
    try:
        # Layers are built only once the file is known to be as large as they are.
        size = sum(array.size for array in part.weights.values())
        if weight_count(part.architecture) > size or not 0 < part.share <= 1:
            raise RuntimeError
        network = Network(part.architecture)
        network.load_weights(part.weights)
    except (RuntimeError, TypeError) as error:
        raise DigitpadError(f"Run {name} is damaged: its weights do not fit its layers.") from error
    return network


def _require_numbers(name: str, network: Network) -> None:
    if not all(value.isfinite().all() for value in network.state_dict().values()):
        raise DigitpadError(f"Run {name} is damaged: some of its weights are not numbers.")


@torch.no_grad()
def logits_of(network: Classifier, images: Tensor) -> Tensor:
    # A CPU is fastest with batches that fit its cache. TF32 would make a GPU's answers differ.
    batches = torch.split(images, 4_096 if images.is_cuda else 256)
    exact = torch.backends.cudnn.flags(enabled=True, allow_tf32=False)
    with exact if images.is_cuda else nullcontext():
        return torch.cat([network(as_ink(batch)) for batch in batches])


def calibrated(network: Classifier, logits: Tensor) -> Tensor:
    return (logits[:, :DIGITS] * network.sharpness).softmax(1)


def probabilities_from(network: Classifier, logits: Tensor) -> Probabilities:
    return calibrated(network, logits).cpu().numpy()


def predict_and_judge(network: Classifier, images: Images) -> tuple[Probabilities, Probabilities]:
    """Return the probabilities, and each image's chance of being no digit. It needs styles."""
    logits = logits_of(network, on_device(images, network.sharpness.device))
    doubt = (logits * network.sharpness).softmax(1)[:, NOT_A_DIGIT]
    return probabilities_from(network, logits), doubt.cpu().numpy()


def predict(network: Classifier, images: Images) -> Probabilities:
    logits = logits_of(network, on_device(images, network.sharpness.device))
    return probabilities_from(network, logits)
