"""Trains the head that spells numbers from the features of a general text recogniser.

The recogniser has seen real handwriting, which made-up strips lack. They teach it only what it
lacks in turn: points, borders, and digits that it would take for letters.
"""

from collections.abc import Sequence
from typing import override

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from digitpad_engine.ink.strips import ALPHABET, Features
from digitpad_engine.nets.exporting import exported
from digitpad_engine.nets.line_training import spelling_loss, triangle
from digitpad_engine.nets.optimizers import Adam

WIDE = 160
RATE, DECAY, DROPOUT = 0.004, 0.1, 0.15


def _layer(inputs: int, kernel: int) -> nn.Sequential:
    convolution = nn.Conv1d(inputs, WIDE, kernel, padding=kernel // 2, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm1d(WIDE), nn.ReLU())


class _Head(nn.Module):
    def __init__(self, features: int) -> None:
        super().__init__()
        self.first = nn.Sequential(
            nn.BatchNorm1d(features), nn.Dropout(DROPOUT), _layer(features, 1)
        )
        self.nearby = nn.ModuleList(_layer(WIDE, 3) for _ in range(2))
        # Two answers for each frame, as narrow digits and their points crowd the recogniser's.
        self.characters = nn.Linear(WIDE, 2 * len(ALPHABET))

    def logits(self, features: Tensor) -> Tensor:
        """Map (n, frames, features) to (n, 2 × frames, characters)."""
        columns: Tensor = self.first(features.mT)
        for layer in self.nearby:
            columns = columns + layer(columns)
        pairs: Tensor = self.characters(columns.mT)
        return pairs.reshape(len(features), -1, len(ALPHABET))

    @override
    def forward(self, features: Tensor) -> Tensor:
        return functional.softmax(self.logits(features[None])[0], 1)


def train_head(batches: Sequence[tuple[Features, list[str]]], steps: int) -> bytes:
    """Each batch has its strips' features, stacked, and their texts. Return the head as ONNX."""
    torch.manual_seed(0)
    example = torch.from_numpy(batches[0][0][0]).float()
    head = _Head(example.shape[1])
    update = Adam(list(head.parameters()), (0.9, 0.99), DECAY)
    for step, place in enumerate(np.random.default_rng(0).integers(len(batches), size=steps)):
        features, texts = batches[int(place)]
        logs = head.logits(torch.from_numpy(features).float()).log_softmax(2)
        loss = spelling_loss(logs, texts) / sum(map(len, texts))
        loss.backward()  # type: ignore[no-untyped-call]
        with torch.no_grad():
            update(RATE * triangle(step, steps))
        head.zero_grad()
    return exported(head, "features", example)
