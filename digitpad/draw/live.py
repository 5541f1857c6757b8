"""Keeps the models' answer up to date with the canvas."""

from PySide6.QtCore import QObject, Signal

from digitpad.workers.processes import Job, Worker
from engine.jobs import reading
from engine.runs.run import Run


class LiveReader(QObject):
    """One request is in flight, and only the newest waits, so the answer never falls behind."""

    answered = Signal(object)
    failed = Signal(object)

    def __init__(self, worker: Worker) -> None:
        super().__init__()
        self._worker = worker
        self._task: Job | None = None
        self._wanted = True
        self._waiting: tuple[reading.Page, list[Run]] | None = None

    @property
    def busy(self) -> bool:
        return self._task is not None

    def ask(self, page: reading.Page, runs: list[Run]) -> None:
        self._waiting = (page, runs)
        if self._task is None:
            self._send()

    def disregard(self) -> None:
        """Drop the answer under way, so that a late reply cannot undo Clear."""
        self._wanted = False

    def _send(self) -> None:
        request, self._waiting, self._task = self._waiting, None, None
        if request:
            self._wanted = True
            self._task = self._worker.submit(reading.read, *request)
            self._task.reported.connect(self._deliver)
            self._task.failed.connect(self._refuse)
            self._task.finished.connect(self._send)

    def _refuse(self, error: Exception) -> None:
        if self._wanted:
            self.failed.emit(error)

    def _deliver(self, answer: reading.Reading) -> None:
        if self._wanted:
            self.answered.emit(answer)
