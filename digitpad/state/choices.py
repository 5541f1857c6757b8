"""What the next training is to be: a model, a recipe, and any changes to it."""

from contextlib import suppress
from dataclasses import asdict, replace
from typing import Any

from PySide6.QtCore import QObject, Signal

from digitpad.state.device import Device
from digitpad.state.edits import RowEdits
from digitpad.state.preferences import Preferences
from digitpad.state.table import TrainingTable
from digitpad_engine.api.training import Train
from digitpad_engine.plans.recipes import Choices
from digitpad_engine.plans.settings import (
    LIMITS,
    MODELS,
    RECIPE_NAMES,
    Model,
    RecipeName,
    Settings,
    parse_widths,
)

# These outlast a change of recipe, so that runs compare.
COMPARABLE = (
    "seed",
    "split_seed",
    "validation",
    "folds",
    "rows",
)


class TrainingChoices(QObject):
    changed = Signal()

    def __init__(
        self, table: TrainingTable, device: Device, edits: RowEdits, preferences: Preferences
    ) -> None:
        super().__init__()
        self._table, self._device, self._preferences = table, device, preferences
        self._edits, self.seeds = edits, 1
        self.model: Model = preferences.one_of("train/model", MODELS, Choices.model)
        self.recipe: RecipeName = preferences.one_of("train/recipe", RECIPE_NAMES, Choices.recipe)
        self.numbers: dict[str, float] = {}
        for name, (low, high) in LIMITS.items():
            with suppress(ValueError):
                if low <= (value := float(preferences.get(f"advanced/{name}"))) <= high:
                    self.numbers[name] = int(value) if Settings.is_whole(name) else value
        self.widths = preferences.get("advanced/widths")  # as typed; empty for the recipe's
        self.styles = bool(preferences.get("advanced/styles"))
        table.changed.connect(self.changed)
        device.changed.connect(self.changed)
        self.changed.connect(self._save)

    @property
    def customised(self) -> bool:
        return bool(self.numbers or self.widths or self.styles or self.seeds > 1)

    def usual(self) -> Settings:
        rows = {"rows": int(self.numbers.get("rows", 0))}  # fewer rows get more epochs
        return (
            Choices(self.model, self.recipe, rows if rows["rows"] > 1 else {})
            .plan(self._table.summary, self._device.is_cuda)
            .settings
        )

    def current(self) -> Choices:
        """Raise DigitpadError at a bad setting."""
        widths = {"widths": parse_widths(self.widths)} if self.widths else {}
        choices = Choices(
            self.model, self.recipe, {**self.numbers, **widths, "styles": self.styles}
        )
        choices.plan(self._table.summary)
        return choices

    def request(self) -> Train:
        edits = self._edits.of(self._table.summary.fingerprint)
        choices = replace(self.current(), edits=edits if edits.changes else None)
        return Train(self._table.data, choices, self._device.choice, seeds=self.seeds)

    def follow(self, settings: Settings, name: str, value: Any) -> None:
        """Take a run's settings, with one of them changed."""
        self.model, self.recipe, self.styles = settings.model, settings.recipe, settings.styles
        self.numbers, wanted = {"rows": settings.rows}, asdict(settings) | {name: value}
        usual = asdict(self.usual()) | {"rows": 0}
        self.numbers = {each: wanted[each] for each in LIMITS if wanted[each] != usual[each]}
        self.widths = ", ".join(map(str, wanted["widths"])) * (wanted["widths"] != usual["widths"])
        self.changed.emit()

    def set_seeds(self, seeds: float) -> None:
        self.seeds = int(seeds)
        self.changed.emit()

    def choose(self, model: Model, recipe: RecipeName) -> None:
        if (model, recipe) != (self.model, self.recipe):
            self.model, self.recipe, self.widths = model, recipe, ""
            self.numbers = {name: self.numbers[name] for name in COMPARABLE if name in self.numbers}
            self.changed.emit()

    def set_number(self, name: str, value: float) -> None:
        self.numbers[name] = int(value) if Settings.is_whole(name) else value
        self.changed.emit()

    def set_widths(self, text: str) -> None:
        self.widths = text
        self.changed.emit()

    def set_styles(self, styles: bool) -> None:
        self.styles = styles
        self.changed.emit()

    def reset(self) -> None:
        self.numbers, self.widths, self.styles, self.seeds = {}, "", False, 1
        self.changed.emit()

    def _save(self) -> None:
        advanced = {name: str(self.numbers.get(name, "")) for name in LIMITS}
        advanced |= {"widths": self.widths, "styles": "yes" * self.styles}
        for name, text in advanced.items():
            self._preferences.set(f"advanced/{name}", text)
        self._preferences.set("train/model", self.model)
        self._preferences.set("train/recipe", self.recipe)
