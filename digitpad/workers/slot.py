"""The one job that a view or a piece of state is waiting for."""

from PySide6.QtCore import QObject, Signal

from digitpad.workers.processes import Job, Worker
from digitpad.workers.transport import Command, Ended
from digitpad_engine.api.request import Request
from digitpad_engine.progress import Progress
from digitpad_engine.runs.store import Store


class JobSlot(QObject):
    """Nothing is heard of a job once it is cancelled or replaced."""

    busy_changed = Signal()
    progressed = Signal(object)
    reported = Signal(object)
    failed = Signal(object)
    finished = Signal()  # whether it failed or not

    def __init__(self, worker: Worker, store: Store, doing: str = "") -> None:
        super().__init__()
        self.doing = doing  # as a progress bar says it
        self._worker, self._store = worker, store
        self._job: Job | None = None
        self._waiting: Request[object] | None = None

    @property
    def busy(self) -> bool:
        return self._job is not None

    def start(self, request: Request[object]) -> None:
        """Replace the job under way."""
        self._abandon()
        self._job = self._worker.submit(request, self._store, self._hear)
        self.progressed.emit(Progress(0))
        self.busy_changed.emit()

    def follow(self, request: Request[object]) -> None:
        """Let the job under way finish, and then do only the latest request."""
        if self._job:
            self._waiting = request
        else:
            self.start(request)

    def cancel(self) -> None:
        if self._job:
            self._abandon()
            self.busy_changed.emit()

    def tell(self, command: Command) -> None:
        """Pause, resume or stop the job, and still hear what it has done."""
        if self._job:
            self._worker.tell(self._job, command)

    def _abandon(self) -> None:
        if self._job:
            self.tell("stop")
            self._job.listener = None
        self._job = self._waiting = None

    def _hear(self, event: object) -> None:
        if not isinstance(event, Ended):
            (self.progressed if isinstance(event, Progress) else self.reported).emit(event)
            return
        self._job = None
        if self._waiting:
            self.start(self._waiting)
        else:
            self.busy_changed.emit()
        if event.error:
            self.failed.emit(event.error)
        self.finished.emit()
