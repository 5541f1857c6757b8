"""What is on the canvas, the two runs that read it, and what they make of it."""

from dataclasses import replace

from PySide6.QtCore import QObject, Signal

from digitpad.state.history import MAX_STEPS, History
from digitpad.state.preferences import Preferences
from digitpad.state.runs import LIVE, Runs
from digitpad.state.training import Training
from digitpad.workers.slot import JobSlot
from digitpad_engine.analysis.examples import Example
from digitpad_engine.api.reading import ReadDrawing, Reading
from digitpad_engine.api.tables import RandomDigit
from digitpad_engine.errors import DigitpadError
from digitpad_engine.ink.changes import Changes
from digitpad_engine.ink.drawing import Drawing
from digitpad_engine.ink.writing import Writing
from digitpad_engine.plans.settings import MODELS
from digitpad_engine.runs.run import Run

NOTHING = Reading(Writing([]), [])
SIDES = ("left", "right")
TAP = 1.0  # cells


class CanvasState(QObject):
    ready = Signal()  # the models have loaded
    answered = Signal()
    runs_changed = Signal()
    moment_changed = Signal()  # the snapshot that is shown, or the run in training
    changes_changed = Signal()
    failed = Signal(object)

    def __init__(
        self,
        reader: JobSlot,
        fetching: JobSlot,
        runs: Runs,
        training: Training,
        preferences: Preferences,
    ) -> None:
        super().__init__()
        self._reader, self._fetching = reader, fetching
        self._runs, self._training, self._preferences = runs, training, preferences
        self.keys = [preferences.get(f"draw/{side}") for side in SIDES]
        self._examples: list[Example] = []
        self.history = History(self, Drawing())
        self.reading, self.loaded = NOTHING, False
        self.place = 0  # of the digit whose bars are shown
        self.side = 0  # whose insides and reasons are shown
        self.moment: int | None = None  # a snapshot's place, or None for the end of training
        self.changes, self.centred, self._looking_inside = Changes(), True, False
        self.history.replaced.connect(self._start_over)
        self.history.changed.connect(self._read)
        runs.changed.connect(self._follow_runs)
        training.moved_on.connect(self._follow_training)
        reader.reported.connect(self._accept)
        reader.failed.connect(self._fail)
        fetching.reported.connect(self.open_example)
        fetching.failed.connect(self.failed)
        self._read()

    @property
    def busy(self) -> bool:
        return self._reader.busy

    @property
    def chosen(self) -> list[Run]:
        live, find = self._training.moment, self._runs.find
        latest = (
            live.run if live else next((run for run in self._runs.all if run.record.plan), None)
        )
        chosen = (
            (latest if key == LIVE else find(key)) or find(f"builtin-{model}")
            for key, model in zip(self.keys, MODELS, strict=True)
        )
        return [run for run in chosen if run]

    @property
    def runs(self) -> list[Run]:
        """The chosen runs, each at the moment that is shown if it has snapshots."""
        return [run.at(self.stage_of(run)) for run in self.chosen]

    @property
    def is_altered(self) -> bool:
        return self.changes != Changes() or not self.centred

    @property
    def example(self) -> Example | None:
        """The table's row that the drawing began from, if any."""
        return next(
            (each for each in self._examples if each.image is self.history.drawing.base), None
        )

    def stage_of(self, run: Run) -> int | None:
        is_kept = self.moment is not None and self.moment < len(run.record.snapshots)
        return self.moment if is_kept else None

    def choose(self, side: int, key: str) -> None:
        self.keys[side], self.moment = key, None
        self._preferences.set(f"draw/{SIDES[side]}", key)
        self._follow_runs()

    def use(self, run: Run) -> None:
        self.side = MODELS.index(run.record.model)
        self.choose(self.side, run.id)

    def select(self, place: int) -> None:
        self.place = place % max(1, len(self.reading.writing.digits))
        self._look_again()

    def ask_about(self, side: int) -> None:
        self.side = side
        self.moment_changed.emit()
        self._look_again()

    def look_inside(self, looking: bool) -> None:
        self._looking_inside = looking
        self._ask()

    def go_to(self, moment: int | None) -> None:
        self.moment = moment
        self._ask()
        self.moment_changed.emit()

    def alter(self, changes: Changes, centred: bool) -> None:
        self.changes, self.centred = changes, centred
        self._ask()
        self.changes_changed.emit()

    def open_example(self, example: Example) -> None:
        self._examples = [
            *self._examples[-MAX_STEPS:],
            example := replace(example, image=example.image.copy()),
        ]
        self.history.load(Drawing(base=example.image))

    def fetch_random(self) -> None:
        self._fetching.start(RandomDigit())

    def _look_again(self) -> None:
        self.answered.emit()
        if self._looking_inside:
            self._ask()

    def _follow_runs(self) -> None:
        self._reader.cancel()
        self._read()
        self.runs_changed.emit()
        self.moment_changed.emit()

    def _follow_training(self) -> None:
        if LIVE in self.keys:
            self.go_to(None)

    def _start_over(self) -> None:
        self._reader.cancel()  # a late reply must not undo Clear
        self.place = 0

    def _read(self) -> None:
        self._fetching.cancel()  # it must not replace what came since
        if self.loaded and self.history.drawing.untouched:
            self._accept(NOTHING)
        self._ask()

    def _ask(self) -> None:
        inside = (self.side, self.place) if self._looking_inside else None
        view = (self.changes, self.centred, inside)
        self._reader.follow(ReadDrawing(self.history.drawing, tuple(self.runs), TAP, *view))

    def _accept(self, reading: Reading) -> None:
        self.reading, first = reading, not self.loaded
        self.loaded, self.place = True, min(self.place, max(0, len(reading.writing.digits) - 1))
        self.answered.emit()
        if first:
            self.ready.emit()

    def _fail(self, error: DigitpadError) -> None:
        if LIVE in self.keys and self._training.active:
            return  # its weights go when it ends, a moment before the run is there
        self._accept(NOTHING)
        self.failed.emit(error)
