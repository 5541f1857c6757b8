"""The line reader: the layers of RapidOCR's recogniser, with a small alphabet.

It differs in taking one grey channel, and in answering for every 4 pixels and not every 8.
"""

from typing import override

import torch
from torch import Tensor, nn
from torch.nn import functional

from digitpad_engine.ink.strips import ALPHABET

WIDTH = 120  # features of a frame
HEADS = 8


class Stem(nn.Module):
    """Shrinks the strip to a quarter of its height and width."""

    def __init__(self) -> None:
        super().__init__()
        self.first = nn.Conv2d(1, 48, 3, stride=2, padding=1)
        self.narrow = nn.Conv2d(48, 24, 2)
        self.widen = nn.Conv2d(24, 48, 2)
        self.second = nn.Conv2d(96, 48, 3, stride=2, padding=1)
        self.last = nn.Conv2d(48, 96, 1)

    @override
    def forward(self, shades: Tensor) -> Tensor:
        edges = functional.pad(self.first(shades).relu(), (0, 1, 0, 1))
        narrow = functional.pad(self.narrow(edges).relu(), (0, 1, 0, 1))
        pooled = functional.max_pool2d(edges, 2, stride=1)
        both = torch.cat([pooled, self.widen(narrow).relu()], dim=1)
        return functional.relu(self.last(self.second(both).relu()))


class Gate(nn.Module):
    """Squeeze and excitation: weighs each channel by what the whole strip shows."""

    def __init__(self, channels: int) -> None:
        super().__init__()
        self.squeeze = nn.Linear(channels, channels // 4)
        self.excite = nn.Linear(channels // 4, channels)

    @override
    def forward(self, maps: Tensor) -> Tensor:  # (strips, height, width, channels)
        summary = self.squeeze(maps.mean(dim=(1, 2), keepdim=True)).relu()
        return maps * functional.hardsigmoid(self.excite(summary))


class Block(nn.Module):
    """Mixes neighbouring pixels, then channels. One that adds channels halves the height."""

    def __init__(self, inputs: int, outputs: int, *, gated: bool = False) -> None:
        super().__init__()
        self.is_residual = inputs == outputs
        stride = (1, 1) if self.is_residual else (2, 1)
        self.spatial = nn.Conv2d(inputs, inputs, 3, stride, padding=1, groups=inputs)
        self.gate = Gate(inputs) if gated else nn.Identity()
        self.expand = nn.Linear(inputs, 2 * inputs)
        self.project = nn.Linear(2 * inputs, outputs)

    @override
    def forward(self, maps: Tensor) -> Tensor:  # (strips, channels, height, width)
        mixed = self.gate(self.spatial(maps).permute(0, 2, 3, 1))
        result: Tensor = self.project(functional.gelu(self.expand(mixed)))
        if self.is_residual:
            result = result + mixed
        return result.permute(0, 3, 1, 2)


class Attention(nn.Module):
    """A transformer layer, which lets each frame see the whole line."""

    def __init__(self) -> None:
        super().__init__()
        self.first_norm = nn.LayerNorm(WIDTH)
        self.inputs = nn.Linear(WIDTH, 3 * WIDTH)
        self.output = nn.Linear(WIDTH, WIDTH)
        self.second_norm = nn.LayerNorm(WIDTH)
        self.expand = nn.Linear(WIDTH, 2 * WIDTH)
        self.project = nn.Linear(2 * WIDTH, WIDTH)

    @override
    def forward(self, frames: Tensor) -> Tensor:  # (strips, frames, WIDTH)
        inputs = self.inputs(self.first_norm(frames)).unflatten(2, (3, HEADS, WIDTH // HEADS))
        queries, keys, values = inputs.permute(2, 0, 3, 1, 4).unbind()
        attended = functional.scaled_dot_product_attention(queries, keys, values)
        gathered: Tensor = self.output(attended.transpose(1, 2).flatten(2))
        frames = frames + gathered
        change: Tensor = self.project(functional.silu(self.expand(self.second_norm(frames))))
        return frames + change


class Reader(nn.Module):
    """Layers are declared in the order of the recogniser's graph, which `pretrained` relies on."""

    def __init__(self) -> None:
        super().__init__()
        self.stem = Stem()
        self.blocks = nn.Sequential(
            Block(96, 96, gated=True),
            Block(96, 96),
            Block(96, 96),
            Block(96, 192),
            Block(192, 192, gated=True),
            Block(192, 192),
            Block(192, 192, gated=True),
            Block(192, 192),
            Block(192, 192, gated=True),
            Block(192, 192),
            Block(192, 384),
            Block(384, 384, gated=True),
            Block(384, 384),
        )
        self.shortcut = nn.Linear(384, WIDTH)
        self.reduce = nn.Linear(384, WIDTH)
        self.nearby = nn.Conv1d(WIDTH, WIDTH, 7, padding=3, groups=WIDTH)
        self.context = nn.Sequential(Attention(), Attention(), nn.LayerNorm(WIDTH, eps=1e-6))
        self.spell = nn.Linear(WIDTH, len(ALPHABET))

    @override
    def forward(self, strips: Tensor) -> Tensor:
        """Turn (strips, 1, height, width) into logits of (strips, frames, characters)."""
        shades = 0.6 - 1.3 * strips  # the recogniser knows dark ink on greyish paper
        shades = shades.contiguous(memory_format=torch.channels_last)
        columns = self.blocks(self.stem(shades)).permute(0, 2, 3, 1).mean(dim=1)
        frames = functional.silu(self.reduce(columns))
        frames = frames + functional.silu(self.nearby(frames.mT)).mT
        features = self.context(frames) + functional.silu(self.shortcut(columns))
        logits: Tensor = self.spell(features)
        return logits
