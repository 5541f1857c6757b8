"""Runs jobs in child processes, and turns their events into signals."""

import pickle
import sys
from collections import deque
from collections.abc import Callable, Iterator
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from PySide6.QtCore import QObject, QProcess, QProcessEnvironment, QTimer, Signal

from digitpad.workers.child import Command, Ended, Order
from digitpad.workers.transport import HEADER, packed
from engine.errors import DigitpadError

# -P keeps the current folder, and any engine.py in it, off the child's path.
CHILD = ["-P", "-c", "import sys, digitpad.workers.child as child; child.main(*sys.argv[1:])"]


class Job(QObject):
    """One job. It always ends with `finished`, after `failed` if it went wrong."""

    reported = Signal(object)
    failed = Signal(object)
    finished = Signal()

    def __init__(self, send: Callable[[Command], None], arguments: tuple[object, ...]) -> None:
        super().__init__()
        self._send: Callable[[Command], None] | None = send
        self._arguments = arguments  # held, as a mapped array's file goes when the array does

    def tell(self, command: Command) -> None:
        if self._send:
            self._send(command)

    def abandon(self) -> None:
        """Hear no more of the job, and end it at its next event."""
        self.tell("stop")
        self.blockSignals(True)

    def end(self, error: DigitpadError | None) -> None:
        self._send, self._arguments = None, ()
        if error:
            self.failed.emit(error)
        self.finished.emit()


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
        self, job: Callable[..., Iterator[object]], *arguments: object, controlled: bool = False
    ) -> Job:
        """Queue `job(*arguments)`. A controlled job also gets its job's `control`."""
        self.start()
        number = next(self._numbers)
        self._jobs.append(queued := Job(lambda command: self._send((number, command)), arguments))
        self._send(Order(number, packed((job, arguments)), controlled))
        return queued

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
            event = pickle.loads(self._received[HEADER:end])
            del self._received[:end]
            if not self._jobs:  # closed by the handler of an earlier event
                return
            if isinstance(event, Ended):
                self._jobs.popleft().end(event.error)
                if event.trace:
                    self.crashed.emit(event.trace)
            else:
                self._jobs[0].reported.emit(event)

    def _fail_all(self) -> None:
        jobs, self._jobs = self._jobs, deque()
        message = (
            f"The {self._role} process ended unexpectedly, perhaps for lack of memory. Try again; "
            "if it happens in training, lower the batch size or the layer widths."
        )
        for job in jobs:
            job.end(DigitpadError(message))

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
