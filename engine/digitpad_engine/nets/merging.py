"""Sets an ensemble's CNNs side by side in one network, as a few images cost by the layer."""

from copy import deepcopy
from typing import override

import torch
from torch import Tensor, nn

from digitpad_engine.nets.devices import CPU
from digitpad_engine.nets.network import Classifier, move


class Merged(Classifier):
    """Gives the ensemble's own logits. Only the last layer of its members may be dense."""

    def __init__(self, ensemble: Classifier) -> None:
        super().__init__()
        members = [each for each in ensemble.modules() if isinstance(each, nn.Sequential)]
        alike = zip(*members, strict=True)
        self.layers = nn.Sequential(*(_joined(own, not place) for place, own in enumerate(alike)))
        self.sharpness = ensemble.sharpness
        move(self.eval(), CPU, torch.channels_last)

    @override
    def forward(self, ink: Tensor) -> Tensor:
        logits: Tensor = self.layers(ink)
        return logits


def _joined(layers: tuple[nn.Module, ...], is_first: bool) -> nn.Module:
    count, joined = len(layers), deepcopy(layers[0])
    state = {}
    for name, first in joined.state_dict().items():
        own = [each.state_dict()[name] for each in layers]
        if isinstance(joined, nn.Linear):  # which takes the mean of the members
            total = torch.cat(own, 1) if first.ndim == 2 else torch.stack(own).sum(0)
            state[name] = total / count
        elif first.ndim:
            state[name] = torch.cat(own)
    for name, value in state.items():
        getattr(joined, name).data = value
    if isinstance(joined, nn.Conv2d) and not is_first:  # the first all see the same picture
        joined.groups = count
    return joined
