"""The one job that a view is waiting for."""

from collections.abc import Callable, Iterator

from PySide6.QtCore import QObject, Signal

from digitpad.workers.processes import Job, Worker


class Errand(QObject):
    """Starting a job cancels the one before, so a late result never reaches the view."""

    busy_changed = Signal()
    progressed = Signal(float)  # with the share done
    reported = Signal(object)
    failed = Signal(object)

    def __init__(self, worker: Worker, doing: str = "") -> None:
        super().__init__()
        self.doing = doing  # as a progress bar says it
        self._worker = worker
        self._job: Job | None = None

    @property
    def busy(self) -> bool:
        return self._job is not None

    def start(self, job: Callable[..., Iterator[object]], *arguments: object) -> None:
        """Run a job. Any plain number that it yields is the share done."""
        if self._job:
            self._job.abandon()
        self._job = self._worker.submit(job, *arguments)
        self._job.reported.connect(self._receive)
        self._job.failed.connect(self.failed)
        self._job.finished.connect(self._finish)
        self.progressed.emit(0.0)
        self.busy_changed.emit()

    def cancel(self) -> None:
        if self._job:
            self._job.abandon()
            self._finish()

    def _receive(self, event: object) -> None:
        (self.progressed if isinstance(event, float) else self.reported).emit(event)

    def _finish(self) -> None:
        self._job = None
        self.busy_changed.emit()


class WritingErrand(Errand):
    """For a job that writes a file: if Cancel comes too late, the user must still hear of it."""

    def cancel(self) -> None:
        if self._job:
            self._job.tell("stop")
