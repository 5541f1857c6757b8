"""Makes probabilities mean what they say. Label smoothing would otherwise cap them near 90%."""

import torch
from torch import Tensor

MAX_ROWS = 6_000


def fit_sharpness(logits: Tensor, labels: Tensor) -> Tensor:
    """Return the factor on the logits that gives the lowest loss."""
    logits, labels = logits[-MAX_ROWS:], labels[-MAX_ROWS:]
    # As in Platt scaling, n right answers are no proof of a confidence beyond (n + 1) / (n + 2).
    doubt = 1 / (len(labels) + 2)
    target = logits.gather(1, labels[:, None]).mean() * (1 - doubt) + logits.mean() * doubt
    factors = torch.logspace(-2, 3, 51, base=2, device=logits.device)
    losses = (factors[:, None, None] * logits.T.contiguous()).logsumexp(1).mean(1)
    return factors.take((losses - factors * target).argmin())
