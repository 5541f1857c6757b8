"""Chooses the rows of each batch."""

from collections.abc import Iterator

import torch
from torch import Tensor

from digitpad_engine.arrays import DIGITS

# These were tuned on the 18,000 tuning rows.
EVEN = 8  # one row in this many is drawn evenly even so, and stands for the whole table
SHARPNESS = 1.8  # which is about what calibration finds for smoothed labels
POWER, FLOOR = 0.7, 0.004
MEMORY = 0.5  # the weight of a row's earlier doubt
REDRAW = 8  # batches that are drawn at a time


class Sampler:
    """Shuffles the rows. With `focus`, later epochs favour those that the network is unsure of.

    A row that the network firmly disbelieves is not favoured, as its label may well be wrong.
    """

    def __init__(self, rows: Tensor, labels: Tensor, size: int, steps: int, focus: bool) -> None:
        """`steps` make one epoch."""
        self._rows, self._labels, self._size, self._steps = rows, labels, size, steps
        self._doubt = torch.full_like(labels, 0.1, dtype=torch.float32) if focus else None
        self._pending: list[tuple[Tensor, Tensor]] = []
        self.fair = size  # the first rows of a batch, which were drawn evenly

    def batches(self) -> Iterator[Tensor]:
        yield from self._shuffled(self._size, self._steps)
        while self._doubt is None:
            yield from self._shuffled(self._size, self._steps)
        self.fair = max(1, self._size // EVEN)
        while True:
            for fair in torch.split(self._shuffled(self.fair, self._steps * EVEN), REDRAW):
                self._take_note(self._doubt)
                weights = self._doubt[self._rows] ** POWER + FLOOR
                drawn = weights.multinomial(len(fair) * (self._size - self.fair), replacement=True)
                yield from torch.cat([fair, self._rows[drawn].view(len(fair), -1)], dim=1)

    def note(self, rows: Tensor, logits: Tensor) -> None:
        if self._doubt is not None:
            self._pending.append((rows, logits))

    def _take_note(self, doubt: Tensor) -> None:
        rows, logits = map(torch.cat, zip(*self._pending, strict=True))
        self._pending.clear()
        belief = (SHARPNESS * logits).softmax(1).gather(1, self._labels[rows, None])[:, 0]
        is_first = len(rows) >= len(self._rows)
        doubt[rows] = (belief * (1 - belief)).lerp(doubt[rows], 0 if is_first else MEMORY)

    def _shuffled(self, size: int, count: int) -> Tensor:
        # The last batch is filled up from the first: graphs and batch norm both want full batches.
        rows = self._rows
        places = torch.arange(size * count, device=rows.device) % len(rows)
        return rows[torch.randperm(len(rows), device=rows.device)[places]].view(-1, size)


def balanced(rows: Tensor, labels: Tensor) -> Tensor:
    """Repeat the rows of rarer digits, until each digit has about as many as the commonest."""
    counts = labels[rows].bincount()
    repeats = (counts[:DIGITS].max() / counts[labels[rows]]).round().long().clamp(min=1)
    return rows.repeat_interleave(repeats)
