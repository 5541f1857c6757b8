"""The ready-made ways to train each model."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from math import ceil
from typing import Any, Literal

from engine.arrays import DIGITS
from engine.plans import layers
from engine.plans.layers import Architecture, Layer, Layers
from engine.plans.settings import Model, RecipeName, Settings

KAGGLE_ROWS = 42_000


@dataclass(frozen=True)
class Recipe:
    layers: Callable[[tuple[int, ...], float], Layers]
    widths: tuple[int, ...]
    epochs: int
    learning_rate: float
    batch_size: int = 256
    augmentation: float = 0.0
    dropout: float = 0.0
    validation: float = 0.1
    members: int = 1
    min_steps: int = 1  # a small table gets more epochs, until it has had this many steps
    optimizer: Literal["muon", "adam", "sgd"] = "muon"
    initialise: Literal["default", "glorot", "uniform"] = "default"
    keep_best_epoch: bool = False
    # A textbook recipe has float32, a constant rate, plain cross-entropy and no calibration.
    textbook: bool = False


RECIPES: dict[tuple[Model, RecipeName], Recipe] = {
    ("cnn", "quick"): Recipe(layers.cnn, (16, 16, 48, 128), 1, 0.03, min_steps=80),
    ("cnn", "standard"): Recipe(
        layers.cnn, (24, 48, 96, 128), 7, 0.01, augmentation=0.9, min_steps=400
    ),
    ("cnn", "best"): Recipe(
        layers.cnn, (32, 64, 128, 192), 25, 0.01, augmentation=1.05, members=4, min_steps=800
    ),
    ("cnn", "classic"): Recipe(
        layers.classic_cnn,
        (64, 128),
        epochs=15,
        learning_rate=0.002,
        batch_size=32,
        dropout=0.4,
        validation=1 - 28_800 / KAGGLE_ROWS,
        optimizer="adam",
        initialise="glorot",
        textbook=True,
    ),
    ("mlp", "quick"): Recipe(layers.mlp, (256, 256), 5, 0.015, augmentation=0.7, min_steps=400),
    ("mlp", "standard"): Recipe(
        layers.mlp, (384, 256, 128), 45, 0.005, 512, augmentation=1.25, min_steps=1_500
    ),
    ("mlp", "best"): Recipe(
        layers.mlp, (512, 384, 256), 110, 0.004, 512, augmentation=1.35, members=3, min_steps=3_000
    ),
    ("mlp", "classic"): Recipe(
        layers.classic_mlp,
        (100, 50, 20),
        epochs=250,
        learning_rate=0.1,
        batch_size=100,
        validation=0.15,
        optimizer="sgd",
        initialise="uniform",
        keep_best_epoch=True,
        textbook=True,
    ),
}
# A GPU's time goes by the number of steps, hardly by their size: it takes fewer, larger ones.
ON_CUDA: dict[tuple[Model, RecipeName], dict[str, Any]] = {
    ("cnn", "quick"): {
        "widths": (32, 64, 128, 256),
        "batch_size": 1_024,
        "learning_rate": 0.02,
        "min_steps": 40,
    },
}


def settings_for(model: Model, name: RecipeName, rows: int, cuda: bool, **chosen: Any) -> Settings:
    """Return a recipe's settings for a table of `rows`, with the user's choices laid over them."""
    recipe = replace(RECIPES[model, name], **ON_CUDA.get((model, name), {}) if cuda else {})
    settings = Settings(
        model,
        name,
        epochs=max(recipe.epochs, ceil(recipe.min_steps / ceil(rows / recipe.batch_size))),
        batch_size=recipe.batch_size,
        learning_rate=recipe.learning_rate,
        widths=recipe.widths,
        dropout=recipe.dropout,
        augmentation=recipe.augmentation,
        validation=recipe.validation,
        seed=0,
        styles=False,
    )
    settings = replace(settings, **chosen)
    settings.check()
    return settings


def generated_rows(settings: Settings, rows: int) -> tuple[int, int]:
    """Return how many generated digits, and how many other marks, join `rows` training rows."""
    digits = min(max(rows // 2, 2_000), 30_000) * settings.styles
    return digits, digits // 2


def recipe_of(settings: Settings) -> Recipe:
    return RECIPES[settings.model, settings.recipe]


def architecture_of(settings: Settings) -> Architecture:
    recipe = recipe_of(settings)
    output = Layer("dense", DIGITS + settings.styles)
    return Architecture((*recipe.layers(settings.widths, settings.dropout), output), recipe.members)
