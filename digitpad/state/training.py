"""The training that is under way, if any."""

from collections.abc import Callable, Iterator
from typing import Literal

from PySide6.QtCore import QObject, Signal

from digitpad.state.session import Session
from digitpad.workers.child import Command
from digitpad.workers.processes import Job
from engine.jobs import training
from engine.plans.settings import DeviceChoice
from engine.progress import CurvePoint, Progress
from engine.runs.run import Run

State = Literal["idle", "running", "paused", "stopping"]


class Training(QObject):
    state_changed = Signal()
    began = Signal()
    progressed = Signal(object)
    curve_grew = Signal()
    saved = Signal(object)
    failed = Signal(object)

    _task: Job

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.state: State = "idle"
        self.live: training.Started | None = None
        self.history: list[CurvePoint] = []

    @property
    def active(self) -> bool:
        return self.state != "idle"

    def start(self, request: training.Request) -> None:
        opened = self._session.opened
        self._submit(training.train, opened.table if opened else None, request)

    def refit(self, run: Run, device: DeviceChoice) -> None:
        self._submit(training.refit, run, device)

    def toggle_pause(self) -> None:
        if self.state == "running":
            self._tell("pause", "paused")
        elif self.state == "paused":
            self._tell("resume", "running")

    def stop(self) -> None:
        if self.active:
            self._tell("stop", "stopping")

    def _submit(self, job: Callable[..., Iterator[object]], *arguments: object) -> None:
        session = self._session
        task = self._task = session.workers.trainer.submit(
            job, session.store, *arguments, controlled=True
        )
        task.reported.connect(self._receive)
        task.failed.connect(self.failed)
        task.finished.connect(self._finish)
        self._become("running")

    def _tell(self, command: Command, state: State) -> None:
        self._task.tell(command)
        self._become(state)

    def _become(self, state: State) -> None:
        self.state = state
        self.state_changed.emit()

    def _receive(self, event: training.Event) -> None:
        match event:
            case training.Started():
                self.live, self.history = event, []
                self.began.emit()
            case Progress():
                self.progressed.emit(event)
            case CurvePoint():
                self.history.append(event)
                self.curve_grew.emit()
            case Run():
                self.live = None
                self.saved.emit(event)

    def _finish(self) -> None:
        self.live = None
        self._become("idle")
