"""Changes to a finished 28×28 image, to see what a model can bear."""

from dataclasses import dataclass
from typing import Literal

type Change = Literal["shift", "rotate", "zoom", "thickness", "noise"]


@dataclass(frozen=True)
class Scale:
    title: str
    amounts: tuple[float, ...]  # that robustness is measured at
    neutral: float
    step: float
    form: str

    def text(self, amount: float) -> str:
        return self.form.format(amount).replace("-", "\u2212")


CHANGES: dict[Change, Scale] = {
    "shift": Scale("Shift", (0, 1, 2, 3, 4, 6), 0, 1, "{:g} px"),
    "rotate": Scale("Turn", (0, 10, 20, 30, 45, 60), 0, 5, "{:g}°"),
    "zoom": Scale("Zoom", (0.5, 0.65, 0.8, 1, 1.2, 1.4), 1, 0.05, "{:.0%}"),
    "thickness": Scale("Thickness", (-1.5, -1, 0, 1, 2, 3), 0, 0.5, "{:g} px"),
    "noise": Scale("Noise", (0, 0.1, 0.2, 0.3, 0.45, 0.6), 0, 0.05, "{:.0%}"),
}


@dataclass(frozen=True)
class Changes:
    shift: float = 0  # pixels to the right
    rotate: float = 0  # degrees, clockwise
    zoom: float = 1
    thickness: float = 0  # pixels more across each stroke
    noise: float = 0  # its standard deviation, as a share of full ink
