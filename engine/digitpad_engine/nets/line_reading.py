"""Applies the line reader to strips."""

from collections import defaultdict
from functools import cache

import numpy as np
import torch
from safetensors.torch import load_file

from digitpad_engine.files import ASSETS
from digitpad_engine.ink.strips import Strip, StripReading
from digitpad_engine.nets.devices import CPU
from digitpad_engine.nets.line_network import LineNetwork
from digitpad_engine.nets.network import fold_norms, move

WEIGHTS = ASSETS / "line-reader" / "weights.safetensors"
BATCH = 1_024  # pixels along all its strips, which fits the cache


@torch.inference_mode()
def read_strips(strips: list[Strip]) -> list[StripReading]:
    of_width = defaultdict(list)
    readings: dict[int, StripReading] = {}
    for place, strip in enumerate(strips):
        of_width[strip.shape[1]].append(place)
    for width, places in of_width.items():
        for batch in np.array_split(places, min(len(places), len(places) * width // BATCH + 1)):
            logits, ink, offsets = _network()(
                torch.from_numpy(np.stack([strips[n] for n in batch]))[:, None]
            )
            owners = offsets + torch.arange(0.5, width)
            parts = zip(
                batch, logits.softmax(2).numpy(), ink.sigmoid().numpy(), owners.numpy(), strict=True
            )
            readings |= {place: StripReading(*arrays) for place, *arrays in parts}
    return [readings[place] for place in range(len(strips))]


@cache
def _network() -> LineNetwork:
    with torch.inference_mode(False):
        (network := LineNetwork()).load_state_dict(load_file(WEIGHTS))
        fold_norms(network)
        move(network, CPU, torch.channels_last)
        return network
