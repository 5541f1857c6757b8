"""The ready-made ways to train each model."""

from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, field, replace
from math import ceil
from typing import Any

from digitpad_engine.arrays import DIGITS
from digitpad_engine.data.edits import Edits
from digitpad_engine.data.table import TableSummary
from digitpad_engine.plans import layers
from digitpad_engine.plans.layers import Architecture, Layer, Layers
from digitpad_engine.plans.plan import Method, Plan
from digitpad_engine.plans.settings import Model, RecipeName, Settings

KAGGLE_ROWS = 42_000
RARE_AUGMENTATION = 1.2
SHAPING = ("widths", "dropout", "styles")  # the settings that the layers depend on

MODERN = Method(
    optimizer="muon",
    initialise="default",
    betas=(0.85, 0.99),
    weight_decay=0.05,
    muon_rate=5.0,
    schedule="triangle",
    warm_up=0.05,
    warp_fade=0.35,
    label_smoothing=0.1,
    mixed_precision=True,
    calibrate=True,
    keep_best_epoch=False,
)
TEXTBOOK = replace(
    MODERN,
    optimizer="adam",
    initialise="glorot",
    betas=(0.9, 0.999),
    weight_decay=0.0,
    schedule="constant",
    label_smoothing=0.0,
    mixed_precision=False,
    calibrate=False,
)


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
    method: Method = MODERN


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
        method=TEXTBOOK,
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
        method=replace(TEXTBOOK, optimizer="sgd", initialise="uniform", keep_best_epoch=True),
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
# A CPU's time goes by the work. On a large table most rows teach nothing after the first epoch.
LARGE = 20_000  # rows
FOCUSED = replace(MODERN, focus=True)
LARGE_ON_CPU: dict[tuple[Model, RecipeName], dict[str, Any]] = {
    ("cnn", "quick"): {"widths": (8, 16, 32, 128)},
    ("cnn", "standard"): {
        "widths": (24, 40, 80, 128),
        "epochs": 5,
        "learning_rate": 0.016,
        "augmentation": 0.8,
        "min_steps": 800,
        "method": FOCUSED,
    },
    ("cnn", "best"): {"epochs": 14, "augmentation": 1.0, "method": FOCUSED},
    ("mlp", "standard"): {
        "widths": (416, 256),
        "epochs": 22,
        "batch_size": 384,
        "learning_rate": 0.007,
        "augmentation": 1.25,
        "method": FOCUSED,
    },
}


@dataclass(frozen=True)
class Choices:
    """What a user asks for: a recipe or a stored plan, and the settings to change in it."""

    model: Model = "cnn"
    recipe: RecipeName = "standard"
    changes: Mapping[str, Any] = field(default_factory=dict)
    stored: Plan | None = None
    edits: Edits | None = None

    def plan(self, data: TableSummary, cuda: bool = False) -> Plan:
        """Resolve the choices for a table, or raise DigitpadError at a bad setting."""
        used = replace(data, rows=max(1, min(data.rows, self.changes.get("rows") or data.rows)))
        base = self.stored or _recipe_plan(self.model, self.recipe, used, cuda)
        settings = replace(base.settings, **self.changes)
        settings.check()
        if settings.folds > 1:
            settings = replace(settings, validation=0.0)
        architecture, edits = base.architecture, self.edits or base.edits
        if any(getattr(settings, name) != getattr(base.settings, name) for name in SHAPING):
            architecture = _architecture(settings, architecture.members)
        applies = edits and edits.changes and edits.fingerprint == data.fingerprint
        return Plan(settings, architecture, base.method, edits if applies else None)


def name_of(plan: Plan, data: TableSummary, cuda: bool) -> str:
    """Name a plan by its recipe, and by what differs from that."""
    settings = plan.settings
    kept = {"folds": settings.folds, "rows": settings.rows}
    usual = Choices(settings.model, settings.recipe, kept).plan(data, cuda).settings
    phrases = [f"{settings.model.upper()} {settings.recipe}"]
    for name, value in asdict(settings).items():
        if value == (getattr(Settings, name) if name in kept else getattr(usual, name)):
            continue
        if name in ("epochs", "folds", "rows"):
            phrases.append(f"{value:,} {name[: -1 if value == 1 else None]}")
        elif name == "widths":
            phrases.append(f"widths {'-'.join(map(str, value))}")
        else:
            shown = "" if value is True else f" {value:.10g}"
            phrases.append(name.replace("_", " ") + shown)
    return ", ".join(phrases + ["edited rows"] * bool(plan.edits))


def _recipe_plan(model: Model, name: RecipeName, data: TableSummary, cuda: bool) -> Plan:
    is_large = data.rows >= LARGE and not data.lopsided
    variants = ON_CUDA if cuda else LARGE_ON_CPU if is_large else {}
    recipe = replace(RECIPES[model, name], **variants.get((model, name), {}))
    if data.lopsided:  # the few rows of a rare digit come round often, and must differ each time
        warped = max(recipe.augmentation, RARE_AUGMENTATION * (name != "classic"))
        recipe = replace(recipe, augmentation=warped, method=replace(recipe.method, balance=True))
    settings = Settings(
        model,
        name,
        epochs=max(recipe.epochs, ceil(recipe.min_steps / ceil(data.rows / recipe.batch_size))),
        batch_size=recipe.batch_size,
        learning_rate=recipe.learning_rate,
        widths=recipe.widths,
        dropout=recipe.dropout,
        augmentation=recipe.augmentation,
        validation=recipe.validation,
        seed=0,
        styles=False,
    )
    return Plan(settings, _architecture(settings, recipe.members), recipe.method)


def _architecture(settings: Settings, members: int) -> Architecture:
    hidden = RECIPES[settings.model, settings.recipe].layers(settings.widths, settings.dropout)
    return Architecture((*hidden, Layer("dense", DIGITS + settings.styles)), members)
