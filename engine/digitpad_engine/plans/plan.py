"""Everything that decides a training. A run stores its plan, so recipes are free to change."""

from dataclasses import dataclass
from typing import Literal

from digitpad_engine.arrays import Amount, Share
from digitpad_engine.data.edits import Edits
from digitpad_engine.plans.layers import Architecture
from digitpad_engine.plans.settings import Settings


@dataclass(frozen=True)
class Method:
    """How the weights are learnt: the part of a plan that users do not set."""

    optimizer: Literal["muon", "adam", "sgd"]
    initialise: Literal["default", "glorot", "uniform"]
    betas: tuple[Share, Share]  # Adam's
    weight_decay: Share
    muon_rate: Amount  # times the learning rate
    schedule: Literal["triangle", "constant"]
    warm_up: Share  # of a triangle's steps, in which the rate rises
    warp_fade: Share  # of its strength, which augmentation has lost by the end
    label_smoothing: Share
    mixed_precision: bool  # where the device is fast at it
    calibrate: bool
    keep_best_epoch: bool
    balance: bool = False  # draw every digit equally often
    focus: bool = False  # after the first epoch, draw doubtful rows more often


@dataclass(frozen=True)
class Plan:
    settings: Settings
    architecture: Architecture
    method: Method
    edits: Edits | None = None  # to the training rows

    def generated_rows(self, rows: int) -> tuple[int, int]:
        """Return how many generated digits, and how many other marks, join the training rows."""
        digits = min(max(rows // 2, 2_000), 30_000) * self.settings.styles
        return digits, digits // 2
