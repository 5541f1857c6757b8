"""What is on the canvas, the two runs that read it, and what they make of it."""

from dataclasses import replace

from PySide6.QtCore import QObject, QTimer, Signal

from digitpad.state.history import MAX_STEPS, History
from digitpad.state.preferences import Preferences
from digitpad.state.runs import Runs
from digitpad.workers.slot import JobSlot
from engine.analysis.examples import Example
from engine.api.reading import ReadDrawing, Reading
from engine.api.tables import RandomDigit
from engine.errors import DigitpadError
from engine.ink.drawing import Drawing
from engine.ink.writing import Writing
from engine.plans.settings import MODELS
from engine.runs.run import Run

NOTHING = Reading(Writing([]), [])
SIDES = ("left", "right")
TAP = 1.0  # cells


class CanvasState(QObject):
    ready = Signal()  # the models have loaded
    answered = Signal()
    runs_changed = Signal()
    failed = Signal(object)

    def __init__(
        self, reader: JobSlot, fetching: JobSlot, runs: Runs, preferences: Preferences
    ) -> None:
        super().__init__()
        self._reader, self._fetching = reader, fetching
        self._runs, self._preferences = runs, preferences
        self._keys = [preferences.get(f"draw/{side}") for side in SIDES]
        self._examples: list[Example] = []
        self.history = History(self, Drawing())
        self.reading, self.loaded = NOTHING, False
        self.place = 0  # of the digit whose bars are shown
        self._asking = QTimer(self, singleShot=True)  # so that a burst of moves is read once
        self._asking.timeout.connect(self._ask)
        self.history.replaced.connect(self._start_over)
        self.history.changed.connect(self._read)
        runs.changed.connect(self._follow_runs)
        reader.reported.connect(self._accept)
        reader.failed.connect(self._fail)
        fetching.reported.connect(self.open_example)
        fetching.failed.connect(self.failed)
        self._read()

    @property
    def busy(self) -> bool:
        return self._reader.busy or self._asking.isActive()

    @property
    def runs(self) -> list[Run]:
        chosen = (
            self._runs.find(key) or self._runs.find(f"builtin-{model}")
            for key, model in zip(self._keys, MODELS, strict=True)
        )
        return [run for run in chosen if run]

    @property
    def example(self) -> Example | None:
        """The table's row that the drawing began from, if any."""
        return next(
            (each for each in self._examples if each.image is self.history.drawing.base), None
        )

    def choose(self, side: int, key: str) -> None:
        self._keys[side] = key
        self._preferences.set(f"draw/{SIDES[side]}", key)
        self._follow_runs()

    def use(self, run: Run) -> None:
        self.choose(MODELS.index(run.record.model), run.id)

    def select(self, place: int) -> None:
        self.place = place % max(1, len(self.reading.writing.digits))
        self.answered.emit()

    def open_example(self, example: Example) -> None:
        self._examples = [
            *self._examples[-MAX_STEPS:],
            example := replace(example, image=example.image.copy()),
        ]
        self.history.load(Drawing(base=example.image))

    def fetch_random(self) -> None:
        self._fetching.start(RandomDigit())

    def _follow_runs(self) -> None:
        self._reader.cancel()
        self._read()
        self.runs_changed.emit()

    def _start_over(self) -> None:
        self._reader.cancel()  # a late reply must not undo Clear
        self.place = 0

    def _read(self) -> None:
        self._fetching.cancel()  # it must not replace what came since
        if self.loaded and self.history.drawing.untouched:
            self._accept(NOTHING)
        self._asking.start()

    def _ask(self) -> None:
        self._reader.follow(ReadDrawing(self.history.drawing, tuple(self.runs), TAP))

    def _accept(self, reading: Reading) -> None:
        self.reading, first = reading, not self.loaded
        self.loaded, self.place = True, min(self.place, max(0, len(reading.writing.digits) - 1))
        self.answered.emit()
        if first:
            self.ready.emit()

    def _fail(self, error: DigitpadError) -> None:
        self._accept(NOTHING)
        self.failed.emit(error)
