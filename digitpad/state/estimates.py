"""How long each recipe would take, measured while the training process has nothing else to do."""

from PySide6.QtCore import QObject, QTimer, Signal

from digitpad.workers.processes import Worker
from engine.jobs import training
from engine.jobs.training import Request

SETTLE_MS = 400  # so that typing a number does not time each of its digits


class Estimates(QObject):
    changed = Signal()

    def __init__(self, worker: Worker) -> None:
        super().__init__()
        self._worker = worker
        self._wanted: list[tuple[Request, int]] = []
        self._seconds: dict[str, float | None] = {}
        self._timer = QTimer(self, singleShot=True, interval=SETTLE_MS)
        self._timer.timeout.connect(self._measure_next)

    def seconds(self, request: Request, rows: int) -> float | None:
        return self._seconds.get(repr((request, rows)))

    def want(self, requests: list[Request], rows: int) -> None:
        self._wanted = [(request, rows) for request in requests]
        self._timer.start()

    def _measure_next(self) -> None:
        missing = [each for each in self._wanted if repr(each) not in self._seconds]
        if missing and self._worker.busy:
            self._timer.start()
        elif missing:
            key = repr(missing[0])
            self._seconds[key] = None  # a request that fails is not tried again
            task = self._worker.submit(training.estimate, *missing[0])
            task.reported.connect(lambda seconds: self._seconds.update({key: seconds}))
            task.finished.connect(self.changed)
            task.finished.connect(self._measure_next)
