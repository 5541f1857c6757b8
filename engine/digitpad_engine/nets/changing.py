"""Applies changes to images."""

from math import cos, radians, sin

import torch
from torch import Tensor
from torch.nn import functional

from digitpad_engine.arrays import SIDE, Images
from digitpad_engine.ink.changes import Changes
from digitpad_engine.nets.devices import CPU
from digitpad_engine.nets.network import as_ink, on_device


def changed(images: Images, changes: Changes, all_ways: bool = False) -> Images:
    """With `all_ways`, the images take turns to be shifted and turned in each direction."""
    if changes == Changes():
        return images
    ink = _thickened(as_ink(on_device(images, CPU)), changes.thickness)
    if changes.shift or changes.rotate or changes.zoom != 1:
        ways = [(1, 0), (0, -1), (0, 1), (-1, 0)] if all_ways else [(1, 0)]
        maps = torch.stack([_inverse(changes, *way) for way in ways])
        grids = functional.affine_grid(maps, [len(ways), 1, SIDE, SIDE], align_corners=False)
        grid = grids[torch.arange(len(ink)) % len(ways)]
        ink = functional.grid_sample(ink, grid, align_corners=False)
    if changes.noise:
        ink += changes.noise * torch.randn(ink.shape, generator=torch.Generator().manual_seed(0))
    return (ink[:, 0].clamp(0, 1) * 255).round().byte().numpy()


def _inverse(changes: Changes, across: int, down: int) -> Tensor:
    """Return the (2, 3) map from the changed image to the first, from -1 to 1 on each side."""
    angle = radians(changes.rotate) * (across + down)
    turn = torch.tensor([[cos(angle), sin(angle)], [-sin(angle), cos(angle)]]) / changes.zoom
    shift = torch.tensor([[across], [down]]) * (2.0 * changes.shift / SIDE)
    return torch.cat([turn, -turn @ shift], dim=1)


def _thickened(ink: Tensor, pixels: float) -> Tensor:
    sign, left = (1 if pixels > 0 else -1), abs(pixels)
    while left > 0:  # the strongest of a pixel and its four neighbours adds two across a stroke
        around = sign * functional.pad(ink, (1, 1, 1, 1))
        upright = around[..., :-2, 1:-1].maximum(around[..., 2:, 1:-1])
        level = around[..., 1:-1, :-2].maximum(around[..., 1:-1, 2:])
        ink = ink.lerp(sign * upright.maximum(level).maximum(sign * ink), min(1, left / 2))
        left -= 2
    return ink
