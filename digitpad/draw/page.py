"""The Draw tab: the canvas and its tools beside the models' answer."""

from PySide6.QtCore import Signal
from PySide6.QtGui import QActionGroup, QKeySequence, QResizeEvent
from PySide6.QtWidgets import QWidget

from digitpad.draw.answer import AnswerPanel
from digitpad.draw.canvas import Canvas
from digitpad.draw.live import LiveReader
from digitpad.session import Session
from digitpad.widgets.notice import Notice
from digitpad.widgets.parts import (
    CENTRE,
    MARGIN,
    STRETCH,
    Card,
    ElidedLabel,
    column,
    command,
    row,
    tool_button,
)
from engine.arrays import Images
from engine.errors import DigitpadError
from engine.ink.drawing import Drawing
from engine.jobs import tables
from engine.jobs.reading import Reading
from engine.nets.settings import MODELS
from engine.runs.run import Run

HINT = "The right button erases. Shift and the arrow keys draw too."


class DrawPage(QWidget):
    ready = Signal()  # the models have loaded

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._origins: list[tuple[Images, str]] = []
        self.loaded = False
        self.canvas, self.answer, self.notice = Canvas(), AnswerPanel(), Notice()
        self.caption = ElidedLabel(HINT, "muted")
        self.caption.setAlignment(CENTRE)
        self.reader = LiveReader(session.workers.predictor)
        self._make_commands()

        tools = row(
            *map(tool_button, (self.pen, self.eraser)),
            STRETCH,
            *(tool_button(action, with_text=False) for action in (self.undo, self.redo)),
            *map(tool_button, (self.clear, self.random_digit)),
            gap=6,
        )
        self._pad = Card(column(tools, (self.canvas, 1), self.caption, gap=10))
        body = row(self._pad, (self.answer, 1), gap=MARGIN)
        self.setLayout(column(self.notice, (body, 1), gap=MARGIN, margin=MARGIN))

        self.canvas.changed.connect(self._read)
        self.answer.models_changed.connect(self._read_afresh)
        self.reader.answered.connect(self._show)
        self.reader.failed.connect(self._fail)
        session.runs_changed.connect(self._offer_runs)
        self._offer_runs()

    def use_run(self, run: Run) -> None:
        self.answer.slots[MODELS.index(run.record.settings.model)].picker.choose(run)

    def open_image(self, image: Images, origin: str) -> None:
        self._origins.append((image, origin))
        self.reader.disregard()
        self.canvas.load(Drawing(base=image))

    def resizeEvent(self, event: QResizeEvent) -> None:
        # The card hugs the square canvas, and the bars take the rest.
        width = min(self.height() - 100, self.width() * 11 // 20)
        self._pad.setFixedWidth(max(width, self._pad.minimumSizeHint().width()))

    def _make_commands(self) -> None:
        keys, canvas = QKeySequence.StandardKey, self.canvas
        self.pen = command(self, "&Pen", self._pick_tool, "P", "pen")
        self.eraser = command(self, "&Eraser", self._pick_tool, "E", "eraser")
        tools = QActionGroup(self)
        for tool in (self.pen, self.eraser):
            tools.addAction(tool).setCheckable(True)
        self.pen.setChecked(True)
        self.undo = command(self, "&Undo", canvas.undo, keys.Undo, "undo")
        self.redo = command(self, "&Redo", canvas.redo, keys.Redo, "redo")
        self.redo.setShortcuts([QKeySequence("Ctrl+Shift+Z"), QKeySequence("Ctrl+Y")])
        self.clear = command(self, "&Clear", canvas.clear, "C", "bin")
        self.random_digit = command(self, "Show a Random &Test Digit", self._fetch, "R", "dice")
        self.random_digit.setIconText("Random digit")

    def _pick_tool(self) -> None:
        self.canvas.erasing = self.eraser.isChecked()

    def _fetch(self) -> None:
        task = self._session.workers.predictor.submit(tables.random_test_digit)
        task.reported.connect(self._open_sample)
        task.failed.connect(self.notice.warn)

    def _open_sample(self, sample: tables.Sample) -> None:
        self.open_image(sample.image, f"MNIST test row {sample.row:,}, labelled {sample.label}")

    def _offer_runs(self) -> None:
        for slot in self.answer.slots:
            slot.offer(self._session.runs)
        self._read_afresh()

    def _read_afresh(self) -> None:
        self.reader.disregard()
        self._read()

    def _read(self) -> None:
        drawing = self.canvas.drawing
        self.undo.setEnabled(self.canvas.can_undo)
        self.redo.setEnabled(self.canvas.can_redo)
        origin = next((text for image, text in self._origins if image is drawing.base), None)
        self.caption.setText(f"{origin} (edited)" if origin and drawing.strokes else origin or HINT)
        if not self.loaded:
            self.answer.show_nothing("Loading the models…", "You can start drawing.")
        elif drawing.untouched:
            self.reader.disregard()
            self.answer.show_reading(Reading(None, []))
        self.reader.ask(drawing, self.answer.runs)

    def _show(self, reading: Reading) -> None:
        self.notice.hide()
        self.answer.show_reading(reading)
        self._finish_loading()

    def _fail(self, error: DigitpadError) -> None:
        self.notice.warn(error)
        self.answer.show_nothing("No answer", "The models could not read this.")
        self._finish_loading()

    def _finish_loading(self) -> None:
        if not self.loaded:
            self.loaded = True
            self.ready.emit()
