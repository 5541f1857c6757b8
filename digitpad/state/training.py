"""The training that is under way, if any."""

from typing import Literal

from PySide6.QtCore import QObject, Signal

from digitpad.state.runs import LIVE, Runs
from digitpad.workers.slot import JobSlot
from digitpad.workers.transport import Command
from digitpad_engine.api.training import Live, MakeRun, Started, TrainingEvent
from digitpad_engine.progress import CurvePoint, Progress, TrainingProgress
from digitpad_engine.runs.run import Run

type State = Literal["idle", "running", "paused", "stopping"]


class Training(QObject):
    state_changed = Signal()
    began = Signal()
    progressed = Signal(object)
    curve_grew = Signal()
    moved_on = Signal()  # the weights of the run in training
    saved = Signal(object)
    failed = Signal(object)

    def __init__(self, slot: JobSlot, runs: Runs) -> None:
        super().__init__()
        self._slot, self._runs = slot, runs
        self.state: State = "idle"
        self.live: Started | None = None
        self.history: list[CurvePoint] = []
        self.moment: Live | None = None
        self.queue: list[MakeRun] = []
        slot.reported.connect(self._receive)
        slot.progressed.connect(self._advance)
        slot.failed.connect(self.failed)
        slot.finished.connect(self._finish)

    @property
    def active(self) -> bool:
        return self.state != "idle"

    def start(self, request: MakeRun) -> None:
        """Start now, or after the trainings that were asked for earlier."""
        if self.active:
            self.queue.append(request)
            self.state_changed.emit()
        else:
            self._slot.start(request)
            self._become("running")

    def clear_queue(self) -> None:
        self.queue.clear()
        self.state_changed.emit()

    def toggle_pause(self) -> None:
        if self.state == "running":
            self._tell("pause", "paused")
        elif self.state == "paused":
            self._tell("resume", "running")

    def stop(self) -> None:
        if self.active:
            self._tell("stop", "stopping")

    def _tell(self, command: Command, state: State) -> None:
        self._slot.tell(command)
        self._become(state)

    def _become(self, state: State) -> None:
        self.state = state
        self.state_changed.emit()

    def _advance(self, progress: Progress) -> None:
        if isinstance(progress, TrainingProgress):
            self.progressed.emit(progress)

    def _receive(self, event: TrainingEvent) -> None:
        match event:
            case Started():
                self.live, self.history = event, []
                if not event.fold:
                    self._runs.select(LIVE)
                self.began.emit()
            case Live():
                self.moment = event
                self.moved_on.emit()
            case CurvePoint():
                self.history.append(event)
                self.curve_grew.emit()
            case Run():
                self.live = self.moment = None
                self._runs.refresh(event.id if self._runs.key == LIVE else None)
                self.saved.emit(event)

    def _finish(self) -> None:
        self.live = self.moment = None
        self._runs.refresh()  # one that failed may have left its last epoch
        if self._runs.key == LIVE:
            self._runs.select_newest()
        self.moved_on.emit()
        if self.queue:
            self._slot.start(self.queue.pop(0))
        self._become("running" if self._slot.busy else "idle")
