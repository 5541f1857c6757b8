"""Warps a whole batch at once, on its device."""

import torch
from torch import Tensor
from torch.nn import functional

from digitpad_engine.arrays import SIDE

KNOTS = 5  # an elastic warp moves a grid of KNOTS × KNOTS points, and the picture follows

# The most that each warp does at strength 1.
TURN = 0.2  # radians
ZOOM = 0.1
STRETCH = 0.07
SLANT = 0.15
SHIFT = 1.4  # pixels
BEND = 1.2  # pixels


class Warp:
    """Each warp is a random sum of fixed displacement fields, so a batch needs one product."""

    def __init__(self, device: torch.device) -> None:
        pixel = 2 / SIDE  # grid_sample measures the picture from -1 to 1
        axis = (torch.arange(SIDE) + 0.5) * pixel - 1
        y, x = torch.meshgrid(axis, axis, indexing="ij")
        still = torch.zeros_like(x)
        knots = torch.eye(KNOTS**2).view(-1, 1, KNOTS, KNOTS)
        bumps = functional.interpolate(knots, SIDE, mode="bicubic", align_corners=True)[:, 0]
        moves = [still + SHIFT * pixel, *(bumps * BEND * pixel)]
        fields = [
            (-y * TURN, x * TURN),
            (x * ZOOM, y * ZOOM),
            (x * STRETCH, -y * STRETCH),
            (y * SLANT, still),
            *((move, still) for move in moves),
            *((still, move) for move in moves),
        ]
        self.identity = torch.stack([x, y]).flatten().to(device)  # (2 × 28 × 28,)
        self.fields = torch.stack([torch.stack(field) for field in fields]).flatten(1).to(device)

    def __call__(self, ink: Tensor, strength: Tensor) -> Tensor:
        amounts = ink.new_empty(len(ink), len(self.fields)).uniform_(-1, 1) * strength
        grid = torch.addmm(self.identity, amounts, self.fields).view(-1, 2, SIDE, SIDE)
        return functional.grid_sample(ink, grid.permute(0, 2, 3, 1), align_corners=False)
