"""What the reader is trained to lessen."""

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from assets.training.reader.network import Reader
from assets.training.reader.writing import LabelledStrip
from digitpad_engine.ink.strips import ALPHABET, FRAME

WORD_WEIGHT = 0.3  # counting a word's letters is hard, and matters little
SPIKE_REACH = 0.3  # of a character's width, from its middle
LEAST_REACH = 1.25 * FRAME  # pixels, so that narrow repeats have room for a blank between them
STRAY_WEIGHT = 0.3  # CTC alone lets a character be read anywhere, and boxes are cut by where


def batch_loss(reader: Reader, batch: list[LabelledStrip]) -> Tensor:
    """Return CTC's loss, and a penalty for characters that are read away from their ink."""
    strips = torch.from_numpy(np.stack([sample.strip for sample in batch]))[:, None]
    logs = reader(strips).log_softmax(dim=2)  # (strips, frames, characters)
    count, frames, _ = logs.shape
    classes = [ALPHABET.index(character) for sample in batch for character in sample.text]
    spelling = functional.ctc_loss(
        logs.transpose(0, 1),
        torch.tensor(classes, dtype=torch.long),
        torch.full((count,), frames),
        torch.tensor([len(sample.text) for sample in batch]),
        reduction="none",
    )
    allowed = torch.stack([_allowed(sample, frames) for sample in batch])
    stray = -logs.masked_fill(~allowed, -torch.inf).logsumexp(dim=2).sum(dim=1)
    weights = torch.tensor([WORD_WEIGHT if "???" in sample.text else 1.0 for sample in batch])
    total: Tensor = (weights * (spelling + STRAY_WEIGHT * stray)).sum()
    return total


def _allowed(sample: LabelledStrip, frames: int) -> Tensor:
    """Return which characters may be read in each frame."""
    if not sample.spans:
        return torch.ones(frames, len(ALPHABET), dtype=torch.bool)
    allowed = np.zeros((frames, len(ALPHABET)), bool)
    allowed[:, 0] = True
    middles = (np.arange(frames) + 0.5) * FRAME
    for character, (left, right) in zip(sample.text, sample.spans, strict=True):
        reach = max(SPIKE_REACH * (right - left), LEAST_REACH)
        allowed[:, ALPHABET.index(character)] |= np.abs(middles - (left + right) / 2) <= reach
    return torch.from_numpy(allowed)
