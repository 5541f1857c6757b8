"""The form that says what to train: model, recipe, device and Advanced."""

import sys
from contextlib import suppress
from typing import cast, override

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent, QShowEvent, QStandardItemModel
from PySide6.QtWidgets import QButtonGroup, QPushButton, QWidget

from digitpad.state.session import Session
from digitpad.text.wording import duration
from digitpad.train.advanced import Advanced
from digitpad.widgets.parts import (
    GAP,
    choice,
    column,
    command,
    form,
    plain_tip,
    row,
    tool_button,
)
from digitpad_engine.api.training import EstimateTime
from digitpad_engine.errors import DigitpadError
from digitpad_engine.plans.recipes import Choices
from digitpad_engine.plans.settings import MODELS, RECIPE_NAMES, DeviceChoice, RecipeName

MODEL_TIPS = {
    "cnn": "A convolutional network: it looks for small shapes anywhere in the image.",
    "mlp": "A multilayer perceptron: each unit weighs all 784 pixels.",
}
RECIPE_TIPS = {
    "quick": "A good model in moments.",
    "standard": "Learns from warped copies of the digits too, and makes far fewer mistakes.",
    "best": "The highest score, for the patient.",
    "classic": "The textbook network, to compare against.",
}
DEVICE_TITLES: dict[DeviceChoice, str] = {"auto": "Auto", "cpu": "CPU", "cuda": "CUDA"}


class ChoicesForm(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.models = QButtonGroup(self)
        for place, model in enumerate(MODELS):
            option = QPushButton(model.upper())
            option.setProperty("kind", model)
            option.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            option.setCheckable(True)
            option.setToolTip(MODEL_TIPS[model])
            self.models.addButton(option, place)
        self.recipes = choice("Recipe", {name.title(): name for name in RECIPE_NAMES})
        self.devices = choice("Device", {title: name for name, title in DEVICE_TITLES.items()})
        if sys.platform == "darwin":
            self.devices.removeItem(self.devices.findData("cuda"))
        for place, name in enumerate(RECIPE_NAMES):
            self.recipes.setItemData(place, RECIPE_TIPS[name], Qt.ItemDataRole.ToolTipRole)
        self.advanced = Advanced(session.choices)
        self.advanced.setParent(self, Qt.WindowType.Popup)  # in place, it would crowd the runs out
        self.advanced.setProperty("kind", "popup")
        self.fold = command(self, "Advanced", self._open_advanced, icon="right")
        self._opener = tool_button(self.fold, kind="flat")
        self.reset = tool_button(command(self, "Reset", session.choices.reset), kind="flat")

        models = row(*self.models.buttons())
        fields = form({"Model": models, "Recipe": self.recipes, "Device": self.devices})
        fold = row(self._opener, None, self.reset)
        self.setLayout(column(fields, fold, gap=4))

        self._show()
        self.models.idClicked.connect(self._choose)
        self.recipes.activated.connect(self._choose)
        self.devices.activated.connect(lambda: session.device.choose(self.devices.currentData()))
        session.choices.changed.connect(self._show)
        session.device.changed.connect(self._show_devices)
        session.estimates.changed.connect(self._show_estimates)

    @override
    def showEvent(self, event: QShowEvent) -> None:
        self._show()

    @override
    def hideEvent(self, event: QHideEvent) -> None:
        self._session.estimates.want([])  # measuring would compete with the canvas

    def _choose(self) -> None:
        self._session.choices.choose(MODELS[self.models.checkedId()], self.recipes.currentData())

    def _estimates(self) -> dict[RecipeName, EstimateTime]:
        """Return a request for each recipe, the chosen one first and with its changes."""
        session, chosen = self._session, self._session.choices
        each: dict[RecipeName, Choices] = {}
        with suppress(DigitpadError):  # Start will say what is wrong
            each[chosen.recipe] = chosen.current()
        each |= {
            name: Choices(chosen.model, name) for name in RECIPE_NAMES if name != chosen.recipe
        }
        data, device = session.table.summary, session.device.choice
        return {name: EstimateTime(choices, data, device) for name, choices in each.items()}

    def _show(self) -> None:
        chosen = self._session.choices
        self.models.button(MODELS.index(chosen.model)).setChecked(True)
        self.recipes.setCurrentIndex(RECIPE_NAMES.index(chosen.recipe))
        self.devices.setCurrentIndex(self.devices.findData(self._session.device.choice))
        self.fold.setText("Advanced (changed)" if chosen.customised else "Advanced")
        self.reset.setVisible(chosen.customised)
        self.recipes.setToolTip(RECIPE_TIPS[chosen.recipe])
        self._show_estimates()
        if self.isVisible():
            self._session.estimates.want(list(self._estimates().values()))

    def _show_estimates(self) -> None:
        requests = self._estimates()
        for place, name in enumerate(RECIPE_NAMES):
            seconds = name in requests and self._session.estimates.seconds(requests[name])
            estimate = f"  ·  about {duration(seconds)}" if seconds else ""
            self.recipes.setItemText(place, name.title() + estimate)

    def _show_devices(self) -> None:
        if not (found := self._session.device.found):
            return
        names = (found.cuda or found.cpu, found.cpu, found.cuda or found.cuda_obstacle)
        for place, (title, name) in enumerate(zip(DEVICE_TITLES.values(), names, strict=True)):
            self.devices.setItemText(place, f"{title}  ·  {name}")
            self.devices.setItemData(place, plain_tip(f"{name}"), Qt.ItemDataRole.ToolTipRole)
        if (cuda := self.devices.findData("cuda")) >= 0:
            cast(QStandardItemModel, self.devices.model()).item(cuda).setEnabled(bool(found.cuda))
        view = self.devices.view()
        view.setMinimumWidth(min(640, view.sizeHintForColumn(0) + 2 * GAP))

    def _open_advanced(self) -> None:
        self.advanced.move(self._opener.mapToGlobal(self._opener.rect().bottomLeft()))
        self.advanced.show()
        self.advanced.numbers["epochs"].setFocus()
