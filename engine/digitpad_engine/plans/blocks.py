"""A network as it is pictured: each weighted layer, with its pooling and its activation."""

from dataclasses import dataclass

from digitpad_engine.arrays import SIDE
from digitpad_engine.plans.layers import Architecture
from digitpad_engine.plans.summary import Shape, steps_of


@dataclass(frozen=True)
class Block:
    title: str
    purpose: str
    first: int  # the place of its weighted layer
    last: int  # and of the layer whose output is shown
    shape: Shape
    # What one of its values sees of the input: a square, its step to the next, and its start.
    field: int
    stride: int
    start: int

    def patch(self, row: int, column: int) -> tuple[int, int, int, int]:
        """Return the left, top, right and bottom of what a value sees."""
        if len(self.shape) == 1:
            return 0, 0, SIDE, SIDE
        left, top = (self.start + self.stride * place for place in (column, row))
        return max(0, left), max(0, top), min(SIDE, left + self.field), min(SIDE, top + self.field)


def blocks_of(architecture: Architecture) -> list[Block]:
    blocks: list[Block] = []
    field, stride, start = 1, 1, 0
    for place, step in enumerate(steps_of(architecture)):
        layer = step.layer
        if layer.kind == "conv":
            field, start = field + (layer.kernel - 1) * stride, start - layer.padding * stride
            stride *= layer.stride
        elif layer.kind == "pool":
            field, stride = field + stride, 2 * stride
        output = (place, step.gives, field, stride, start)
        if layer.kind in ("conv", "dense"):
            blocks.append(Block(step.title, step.purpose, place, *output))
        elif blocks and len(step.gives) == len((own := blocks[-1]).shape):
            blocks[-1] = Block(own.title, own.purpose, own.first, *output)
    return blocks
