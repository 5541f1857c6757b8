"""The form that says what to train: model, recipe, device and Advanced."""

from dataclasses import replace
from typing import cast

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent, QShowEvent, QStandardItemModel
from PySide6.QtWidgets import QButtonGroup, QPushButton, QWidget

from digitpad.state.estimates import Estimates
from digitpad.state.session import Session
from digitpad.text.wording import duration
from digitpad.train.advanced import Advanced
from digitpad.widgets import theme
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
from engine.errors import DigitpadError
from engine.jobs import training
from engine.jobs.training import Request
from engine.plans.settings import MODELS, RECIPE_NAMES, DeviceChoice, RecipeName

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


class Choices(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.found: training.Devices | None = None
        self.estimates = Estimates(session.workers.trainer)
        self.models = QButtonGroup(self)
        for place, model in enumerate(MODELS):
            option = QPushButton(model.upper())
            option.setProperty("kind", model)
            option.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            option.setCheckable(True)
            option.setChecked(place == 0 or model == session.preferences.get("train/model"))
            option.setToolTip(MODEL_TIPS[model])
            self.models.addButton(option, place)
        self.recipes = choice("Recipe", {name.title(): name for name in RECIPE_NAMES})
        self.devices = choice("Device", {title: name for name, title in DEVICE_TITLES.items()})
        for place, name in enumerate(RECIPE_NAMES):
            self.recipes.setItemData(place, RECIPE_TIPS[name], Qt.ItemDataRole.ToolTipRole)
        for box, field in ((self.recipes, "recipe"), (self.devices, "device")):
            places = map(
                box.findData, (session.preferences.get(f"train/{field}"), getattr(Request, field))
            )
            box.setCurrentIndex(next(place for place in places if place >= 0))
        self.advanced = Advanced()
        self.advanced.restore(session.preferences)
        self.advanced.hide()
        self.fold = command(self, "Advanced", self._toggle_advanced, icon="right")
        resetting = command(self, "Reset to the recipe", self.advanced.reset)
        self.reset = tool_button(resetting, kind="flat")

        models = row(*self.models.buttons())
        fields = form({"Model": models, "Recipe": self.recipes, "Device": self.devices})
        fold = row(tool_button(self.fold, kind="flat"), None, self.reset)
        self.setLayout(column(fields, fold, self.advanced, gap=4))

        self.models.idToggled.connect(lambda _, on: self._follow_recipe() if on else None)
        self.recipes.currentIndexChanged.connect(self._follow_recipe)
        self.devices.currentIndexChanged.connect(self._refresh)
        self.advanced.edited.connect(self._refresh)
        self.estimates.changed.connect(self._show_estimates)
        session.table_changed.connect(self._refresh)
        self._refresh()

    @property
    def device(self) -> DeviceChoice:
        return cast(DeviceChoice, self.devices.currentData())

    def request(self) -> Request:
        """Return what the form asks for, or raise DigitpadError at a bad setting."""
        request = replace(self._plain_request(), chosen=self.advanced.chosen())
        request.settings(self._session.rows)
        return request

    def find_devices(self) -> None:
        task = self._session.workers.trainer.submit(training.find_devices)
        task.reported.connect(self._show_devices)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        self.estimates.want([], 0)  # measuring would compete with the canvas

    def _plain_request(self) -> Request:
        return Request(MODELS[self.models.checkedId()], self.recipes.currentData(), {}, self.device)

    def _requests(self) -> dict[RecipeName, Request]:
        """Return a request for each recipe, the chosen one first and with its changes."""
        plain = self._plain_request()
        others = {
            name: replace(plain, recipe=name) for name in RECIPE_NAMES if name != plain.recipe
        }
        try:
            return {plain.recipe: self.request(), **others}
        except DigitpadError:  # Start will say what is wrong
            return others

    def _follow_recipe(self) -> None:
        self.advanced.follow_recipe()
        self._refresh()

    def _refresh(self) -> None:
        self._session.device = self.device
        cuda = bool(self.found and self.found.cuda) and self.device != "cpu"
        self.advanced.show_defaults(self._plain_request().settings(self._session.rows, cuda))
        for name in ("model", "recipe", "device"):
            self._session.preferences.set(f"train/{name}", getattr(self._plain_request(), name))
        self.advanced.save(self._session.preferences)
        self.fold.setText("Advanced (changed)" if self.advanced.changed else "Advanced")
        self.reset.setVisible(self.advanced.changed)
        self.recipes.setToolTip(RECIPE_TIPS[self.recipes.currentData()])
        self._show_estimates()
        if self.isVisible():
            self.estimates.want(list(self._requests().values()), self._session.rows)

    def _show_estimates(self) -> None:
        requests = self._requests()
        for place, name in enumerate(RECIPE_NAMES):
            seconds = name in requests and self.estimates.seconds(
                requests[name], self._session.rows
            )
            estimate = f"  ·  about {duration(seconds)}" if seconds else ""
            self.recipes.setItemText(place, name.title() + estimate)

    def _show_devices(self, found: training.Devices) -> None:
        names = (found.cuda or found.cpu, found.cpu, found.cuda or found.cuda_obstacle)
        for place, (title, name) in enumerate(zip(DEVICE_TITLES.values(), names, strict=True)):
            self.devices.setItemText(place, f"{title}  ·  {name}")
            self.devices.setItemData(place, plain_tip(f"{name}"), Qt.ItemDataRole.ToolTipRole)
        cuda = self.devices.findData("cuda")
        cast(QStandardItemModel, self.devices.model()).item(cuda).setEnabled(bool(found.cuda))
        if not found.cuda and self.device == "cuda":
            self.devices.setCurrentIndex(0)
        self.found = found
        self._refresh()
        view = self.devices.view()
        view.setMinimumWidth(min(640, view.sizeHintForColumn(0) + 2 * GAP))

    def _toggle_advanced(self) -> None:
        self.advanced.setHidden(not self.advanced.isHidden())
        self.fold.setIcon(theme.icon("right" if self.advanced.isHidden() else "down"))
