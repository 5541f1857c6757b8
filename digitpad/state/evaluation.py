"""The rows that the selected run is scored on, and how it does on them."""

from PySide6.QtCore import QObject, Signal

from digitpad.state.device import Device
from digitpad.state.runs import Runs
from digitpad.workers.slot import JobSlot
from digitpad_engine.api.scoring import Evaluate, Evaluation
from digitpad_engine.data.source import Source
from digitpad_engine.errors import DigitpadError
from digitpad_engine.progress import Progress
from digitpad_engine.runs.run import Run

AT_ONCE = 15_000  # validation rows that the window can read without a stall


class Scoring(QObject):
    changed = Signal()

    def __init__(self, slot: JobSlot, runs: Runs, device: Device) -> None:
        super().__init__()
        self._slot, self._runs, self._device = slot, runs, device
        self._run: Run | None = None
        self.source: Source | None = None  # None for the run's validation rows
        self.outcome: Evaluation | Progress | DigitpadError | None = None
        for signal in (slot.progressed, slot.reported, slot.failed):
            signal.connect(self._accept)
        runs.selection_changed.connect(self._follow_selection)
        self._follow_selection()

    def choose(self, source: Source | None) -> None:
        self.source = source
        self._slot.cancel()
        if self._run and (source or self._run.record.validation_rows > AT_ONCE):
            self._slot.start(Evaluate(self._run, source, self._device.choice))
            return
        try:
            self._accept(Evaluation.of_validation(self._run) if self._run else None)
        except DigitpadError as error:
            self._accept(error)

    def _follow_selection(self) -> None:
        before, self._run = self._run, self._runs.selected
        if not (before and self._run and before.folder == self._run.folder):  # as after a rename
            self.choose(None)

    def _accept(self, outcome: Evaluation | Progress | DigitpadError | None) -> None:
        self.outcome = outcome
        self.changed.emit()
