"""The choices that a user makes about training, and their limits."""

from dataclasses import dataclass
from typing import Literal, get_args

from digitpad_engine.data.table import MAX_ROWS
from digitpad_engine.errors import DigitpadError

# Typer and `get_args` cannot see through a `type` statement.
Model = Literal["cnn", "mlp"]
RecipeName = Literal["quick", "standard", "best", "classic"]
DeviceChoice = Literal["auto", "cpu", "cuda"]

MODELS: tuple[Model, ...] = get_args(Model)
RECIPE_NAMES: tuple[RecipeName, ...] = get_args(RecipeName)

LIMITS = {
    "epochs": (1, 10_000),
    "batch_size": (2, 8_192),
    "learning_rate": (0.000_001, 10),
    "dropout": (0, 0.9),
    "augmentation": (0, 3),
    "validation": (0, 0.9),
    "folds": (1, 20),
    "rows": (0, MAX_ROWS),
    "seed": (0, 2**31 - 1),
    "split_seed": (0, 2**31 - 1),
}
MAX_SEEDS = 50
MAX_DEPTH = 8
MAX_WIDTH = {"cnn": 1_024, "mlp": 8_192}


@dataclass(frozen=True)
class Settings:
    model: Model
    recipe: RecipeName
    epochs: int
    batch_size: int
    learning_rate: float
    widths: tuple[int, ...]
    dropout: float
    augmentation: float
    validation: float
    seed: int
    styles: bool  # also learn from generated handwriting, and what is not a digit
    split_seed: int = 0
    folds: int = 1  # with more, each row is held out once, and the validation share is 0
    rows: int = 0  # the most training rows to use, or 0 for all

    @classmethod
    def is_whole(cls, name: str) -> bool:
        return cls.__annotations__[name] is not float

    def check(self) -> None:
        for name, (low, high) in LIMITS.items():
            if not low <= (value := getattr(self, name)) <= high:
                raise DigitpadError(
                    f"The {name.replace('_', ' ')} setting must be from {low:,} to {high:,}, "
                    f"not {value}."
                )
        if self.rows == 1:
            raise DigitpadError("Training needs at least 2 rows.")
        widest = MAX_WIDTH[self.model]
        if not 1 <= len(self.widths) <= MAX_DEPTH or not all(
            1 <= width <= widest for width in self.widths
        ):
            raise DigitpadError(
                f"The layer widths must be 1 to {MAX_DEPTH} numbers, each from 1 to {widest:,}."
            )


def parse_widths(text: str) -> tuple[int, ...]:
    try:
        return tuple(int(word) for word in text.replace(",", " ").split())
    except ValueError:
        raise DigitpadError(
            f"The layer widths must be whole numbers, such as 64,32, not {text!r}."
        ) from None
