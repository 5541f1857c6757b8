"""How long each recipe would take, measured one at a time in the training process."""

from PySide6.QtCore import QObject, QTimer, Signal

from digitpad.workers.slot import JobSlot
from digitpad_engine.api.training import Estimate, EstimateTime

SETTLE_MS = 400  # so that typing a number does not time each of its digits


class Estimates(QObject):
    changed = Signal()

    def __init__(self, slot: JobSlot) -> None:
        super().__init__()
        self._slot = slot
        self._wanted: list[EstimateTime] = []
        self._measuring = ""
        self._seconds: dict[str, float | None] = {}
        self._timer = QTimer(self, singleShot=True, interval=SETTLE_MS)
        self._timer.timeout.connect(self._measure_next)
        slot.reported.connect(self._accept)
        slot.finished.connect(self._measure_next)

    def seconds(self, request: EstimateTime) -> float | None:
        return self._seconds.get(repr(request))

    def want(self, requests: list[EstimateTime]) -> None:
        self._wanted = requests
        self._timer.start() if requests else self._timer.stop()

    def _measure_next(self) -> None:
        missing = [each for each in self._wanted if repr(each) not in self._seconds]
        if missing and not self._slot.busy:
            self._measuring = repr(missing[0])
            self._seconds[self._measuring] = None  # a request that fails is not tried again
            self._slot.start(missing[0])

    def _accept(self, estimate: Estimate) -> None:
        self._seconds[self._measuring] = estimate.seconds
        self.changed.emit()
