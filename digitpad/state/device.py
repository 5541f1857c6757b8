"""The device that training and scoring use."""

from typing import get_args

from PySide6.QtCore import QObject, Signal

from digitpad.state.preferences import Preferences
from digitpad.workers.slot import JobSlot
from digitpad_engine.api.training import Devices, FindDevices
from digitpad_engine.errors import DigitpadError
from digitpad_engine.plans.settings import DeviceChoice


class Device(QObject):
    changed = Signal()
    failed = Signal(object)

    def __init__(self, finding: JobSlot, preferences: Preferences) -> None:
        super().__init__()
        self._finding, self._preferences = finding, preferences
        self.choice: DeviceChoice = preferences.one_of(
            "train/device", get_args(DeviceChoice), "auto"
        )
        self.found: Devices | None = None
        finding.reported.connect(self._accept)
        finding.failed.connect(self._fail)

    @property
    def is_cuda(self) -> bool:
        return bool(self.found and self.found.cuda) and self.choice != "cpu"

    def find(self) -> None:
        self._finding.start(FindDevices())

    def choose(self, choice: DeviceChoice) -> None:
        self.choice = choice
        self._preferences.set("train/device", choice)
        self.changed.emit()

    def _accept(self, found: Devices) -> None:
        self.found = found
        self.choose("auto" if self.choice == "cuda" and not found.cuda else self.choice)

    def _fail(self, error: DigitpadError) -> None:
        self.found = Devices("CPU", None, "the search for it failed")
        self.changed.emit()
        self.failed.emit(error)
