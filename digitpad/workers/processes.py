"""Child processes that do jobs, and the window's end of their pipes."""

import pickle
import sys
import traceback
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from PySide6.QtCore import QObject, QProcess, QProcessEnvironment, QTimer, Signal

from digitpad.workers.transport import HEADER, LAST, Command, Ended, Order, packed, remove_released
from digitpad_engine.api.request import Request
from digitpad_engine.errors import DigitpadError

# -P keeps the current folder, and any module of the user in it, off the child's path.
CHILD = ["-P", "-c", "import sys, digitpad.workers.child as child; child.main(*sys.argv[1:])"]


class WorkerEndedError(DigitpadError):
    pass


@dataclass
class Job:
    number: int
    request: Request[object]  # held, as a mapped array's file goes when the array does
    listener: Callable[[object], None] | None  # which gets every event, and last an `Ended`

    def hear(self, event: object) -> None:
        if self.listener:
            self.listener(event)


class Worker(QObject):
    """A process that does its jobs in order. If it dies, the next job starts a new one."""

    crashed = Signal(str)  # with the traceback of an unexpected error

    def __init__(self, role: str, scratch: Path, niceness: int = 0, threads: int = 0) -> None:
        super().__init__()
        self._role = role
        self._arguments = [*CHILD, str(niceness), str(scratch)]
        self._jobs: deque[Job] = deque()
        self._numbers = count()
        self._received = bytearray()
        environment = QProcessEnvironment.systemEnvironment()
        if threads:
            environment.insert("OMP_NUM_THREADS", str(threads))
        self.process = QProcess(self)
        self.process.setProcessEnvironment(environment)
        self.process.setProcessChannelMode(QProcess.ProcessChannelMode.ForwardedErrorChannel)
        self.process.readyReadStandardOutput.connect(self._receive)
        self.process.finished.connect(self._fail_all)
        self.process.errorOccurred.connect(self._notice_error)

    @property
    def busy(self) -> bool:
        return bool(self._jobs)

    def start(self, *modules: str) -> None:
        """Start the process ahead of its first job, and have it import `modules` meanwhile."""
        if self.process.state() == QProcess.ProcessState.NotRunning:
            self._received.clear()
            self.process.start(sys.executable, [*self._arguments, *modules])

    def submit(
        self, request: Request[object], store: object, listener: Callable[[object], None]
    ) -> Job:
        self.start()
        self._jobs.append(job := Job(next(self._numbers), request, listener))
        self._send(Order(job.number, packed((request, store))))
        return job

    def tell(self, job: Job, command: Command) -> None:
        self._send((job.number, command))

    def close(self) -> None:
        self._jobs.clear()
        self.process.blockSignals(True)
        self.process.kill()
        self.process.waitForFinished()
        self.process.blockSignals(False)

    def _send(self, message: Order | tuple[int, Command]) -> None:
        self.process.write(packed(message))

    def _receive(self) -> None:
        self._received += self.process.readAllStandardOutput().data()
        while len(self._received) >= (end := HEADER + int.from_bytes(self._received[:HEADER])):
            reply = self._received[HEADER:end]
            del self._received[:end]
            if not self._jobs:  # closed by the listener of an earlier event
                return
            job = self._jobs.popleft() if reply.startswith(LAST) else self._jobs[0]
            try:
                event = pickle.loads(reply.removeprefix(LAST))
            except Exception as error:
                self._give_up(job, error)
                continue
            if isinstance(event, Ended) and event.trace:
                self.crashed.emit(event.trace)
            job.hear(event)
        remove_released()

    def _give_up(self, job: Job, error: Exception) -> None:
        """Fail a job whose reply cannot be read. It keeps its place until its own end arrives."""
        self.tell(job, "stop")
        if not isinstance(error, DigitpadError):
            self.crashed.emit("".join(traceback.format_exception(error)))
            error = DigitpadError(f"The {self._role} process sent a reply that could not be read.")
        job.hear(Ended(error))
        job.listener = None

    def _fail_all(self) -> None:
        jobs, self._jobs = self._jobs, deque()
        message = (
            f"The {self._role} process ended unexpectedly, perhaps for lack of memory. Try again; "
            "if it happens in training, lower the batch size or the layer widths."
        )
        for job in jobs:
            job.hear(Ended(WorkerEndedError(message)))

    def _notice_error(self, error: QProcess.ProcessError) -> None:
        if error == QProcess.ProcessError.FailedToStart:  # the one failure with no `finished`
            QTimer.singleShot(0, self, self._fail_all)


class Workers:
    """Three processes, so that training, file work and the live bars never wait for each other."""

    def __init__(self) -> None:
        self._scratch = TemporaryDirectory(prefix="digitpad-", ignore_cleanup_errors=True)
        self.scratch = Path(self._scratch.name)
        self.predictor = Worker("prediction", self.scratch, threads=1)
        self.files = Worker("file", self.scratch, niceness=3)
        self.trainer = Worker("training", self.scratch, niceness=8)

    def __iter__(self) -> Iterator[Worker]:
        return iter((self.predictor, self.files, self.trainer))

    def close(self) -> None:
        for worker in self:
            worker.close()
        self._scratch.cleanup()
