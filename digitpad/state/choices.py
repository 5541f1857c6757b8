"""What the next training is to be: a model, a recipe, and any changes to it."""

from contextlib import suppress

from PySide6.QtCore import QObject, Signal

from digitpad.state.device import Device
from digitpad.state.preferences import Preferences
from digitpad.state.table import TrainingTable
from engine.api.training import Train
from engine.plans.recipes import Choices
from engine.plans.settings import (
    LIMITS,
    MODELS,
    RECIPE_NAMES,
    Model,
    RecipeName,
    Settings,
    parse_widths,
)

COMPARABLE = (
    "seed",
    "split_seed",
    "validation",
)  # these outlast a change of recipe, so that runs compare


class TrainingChoices(QObject):
    changed = Signal()

    def __init__(self, table: TrainingTable, device: Device, preferences: Preferences) -> None:
        super().__init__()
        self._table, self._device, self._preferences = table, device, preferences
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
        return bool(self.numbers or self.widths or self.styles)

    def usual(self) -> Settings:
        return (
            Choices(self.model, self.recipe)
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
        return Train(self._table.data, self.current(), self._device.choice)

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
        self.numbers, self.widths, self.styles = {}, "", False
        self.changed.emit()

    def _save(self) -> None:
        advanced = {name: str(self.numbers.get(name, "")) for name in LIMITS}
        advanced |= {"widths": self.widths, "styles": "yes" * self.styles}
        for name, text in advanced.items():
            self._preferences.set(f"advanced/{name}", text)
        self._preferences.set("train/model", self.model)
        self._preferences.set("train/recipe", self.recipe)
