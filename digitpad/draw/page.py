"""The Draw tab: the canvas and its tools beside the models' answer."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QAction, QActionGroup, QGuiApplication, QKeySequence, QResizeEvent
from PySide6.QtWidgets import QFileDialog, QStackedWidget, QWidget

from digitpad.draw.answer import AnswerPanel
from digitpad.draw.boxes import Frame
from digitpad.draw.canvas import Canvas
from digitpad.draw.pasting import picture_in
from digitpad.draw.picture_view import PictureView
from digitpad.state.history import History
from digitpad.state.session import Session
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
from engine.analysis.examples import Example
from engine.api.reading import OpenPicture, Read, Reading
from engine.api.tables import RandomDigit
from engine.errors import DigitpadError
from engine.ink.drawing import Drawing
from engine.ink.picture import SUFFIXES, Picture
from engine.plans.settings import MODELS
from engine.runs.run import Run

HINT = "The right button erases. You can also drop or paste a picture."
NOTHING = Reading([], [])
DOUBT_MS = 600  # doubt waits for the pen to rest this long, as a half-drawn digit is no digit


class DrawPage(QWidget):
    ready = Signal()  # the models have loaded

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._examples: list[Example] = []
        self._opening = session.slot(session.workers.files)
        self._fetching = session.slot(session.workers.predictor)
        self._place = 0  # of the digit whose bars are shown
        self.loaded = self.doubtful = False
        self.reading, self.history = NOTHING, History()
        self.canvas, self.picture = Canvas(self.history), PictureView()
        self.answer, self.notice = AnswerPanel(session), Notice()
        self.caption = ElidedLabel(HINT, "muted")
        self.caption.setAlignment(CENTRE)
        self.reader = session.slot(session.workers.predictor)
        self._rest = QTimer(self, singleShot=True, interval=DOUBT_MS)
        self._asking = QTimer(self, singleShot=True)  # so that a burst of moves is read once
        self._failure: DigitpadError | None = None
        self._make_commands()
        self._lay_out()

        self.history.replaced.connect(self._start_over)
        for slot in (self._opening, self._fetching):
            self.history.changed.connect(slot.cancel)  # it must not replace what came since
            slot.failed.connect(self.notice.warn)
        self._fetching.reported.connect(self.open_example)
        self.history.changed.connect(self._read)
        self.canvas.pen_moved.connect(self._rest.start)
        self._asking.timeout.connect(self._ask)
        self._rest.timeout.connect(self._show)
        for view in (self.canvas, self.picture):
            view.digit_clicked.connect(self._select)
        self.answer.models_changed.connect(self._read_afresh)
        self._opening.reported.connect(self.history.load)
        self._opening.busy_changed.connect(self._describe)
        self.reader.reported.connect(self._accept)
        self.reader.failed.connect(self._fail)
        session.runs.changed.connect(self._offer_runs)
        self._offer_runs()

    @property
    def pen_is_active(self) -> bool:
        return self.canvas.pen_down or self._rest.isActive()

    @property
    def busy(self) -> bool:
        return self.reader.busy or self._asking.isActive()

    def use_run(self, run: Run) -> None:
        self.answer.slots[MODELS.index(run.record.model)].picker.choose(run)

    def open_example(self, example: Example) -> None:
        self._examples.append(example := replace(example, image=example.image.copy()))
        self.history.load(Drawing(base=example.image))

    def open_picture(self, source: Path | bytes) -> None:
        self.notice.hide()
        self._opening.start(OpenPicture(source))

    def setVisible(self, visible: bool) -> None:
        for group in self._groups:
            group.setEnabled(visible)
        super().setVisible(visible)

    def resizeEvent(self, event: QResizeEvent) -> None:
        # The card hugs the square canvas, and the bars take the rest.
        width = min(self.height() - 100, self.width() // 2)
        self._pad.setFixedWidth(max(width, self._pad.minimumSizeHint().width()))

    def _make_commands(self) -> None:
        keys, history = QKeySequence.StandardKey, self.history
        self.pen = command(self, "&Pen", self._pick_tool, "P", "pen")
        self.eraser = command(self, "&Eraser", self._pick_tool, "E", "eraser")
        tools = QActionGroup(self)
        for tool in (self.pen, self.eraser):
            tools.addAction(tool).setCheckable(True)
        self.pen.setChecked(True)
        self.undo = command(self, "&Undo", history.undo, keys.Undo, "undo")
        self.redo = command(self, "&Redo", history.redo, "Ctrl+Shift+Z", "redo")
        self.redo.setShortcuts([self.redo.shortcut(), QKeySequence("Ctrl+Y")])
        self.clear = command(self, "C&lear", history.clear, "C", "bin")
        self.random_digit = command(self, "Show a Random &Test Digit", self._fetch, "R", "dice")
        self.random_digit.setIconText("Random")
        self.browse = command(self, "Open &Picture…", self._browse, "Ctrl+Shift+O", "picture")
        self.copy = command(self, "&Copy the Number", self._copy, keys.Copy)
        self.paste = command(self, "P&aste a Picture", self._paste, keys.Paste)
        self.previous = command(self, "Pre&vious Digit", lambda: self._select(self._place - 1), ",")
        self.next = command(self, "&Next Digit", lambda: self._select(self._place + 1), ".")
        # Keys on another tab must not change the drawing, and macOS ignores a shortcut's context.
        self._groups = (tools, QActionGroup(self))
        for action in self.findChildren(QAction, options=Qt.FindChildOption.FindDirectChildrenOnly):
            if not action.actionGroup() and action is not self.browse:
                self._groups[1].addAction(action)

    def _lay_out(self) -> None:
        tools = row(
            *map(tool_button, (self.pen, self.eraser)),
            STRETCH,
            *(tool_button(action, with_text=False) for action in (self.undo, self.redo)),
            *map(tool_button, (self.clear, self.random_digit)),
            tool_button(self.browse, with_text=False),
            gap=6,
        )
        self._surface = QStackedWidget()
        for view in (self.canvas, self.picture):
            self._surface.addWidget(view)
        self._pad = Card(column(tools, (self._surface, 1), self.caption, gap=10))
        body = row(self._pad, (self.answer, 1), gap=MARGIN)
        self.setLayout(column(self.notice, (body, 1), gap=MARGIN, margin=MARGIN))

    def _pick_tool(self) -> None:
        self.canvas.erasing = self.eraser.isChecked()

    def _fetch(self) -> None:
        self._fetching.start(RandomDigit())

    def _browse(self) -> None:
        kinds = f"Pictures ({' '.join(f'*{suffix}' for suffix in SUFFIXES)});;All files (*)"
        if name := QFileDialog.getOpenFileName(self, "Open a picture", "", kinds)[0]:
            self.open_picture(Path(name))

    def _copy(self) -> None:
        if text := self.reading.text():
            QGuiApplication.clipboard().setText(text)

    def _paste(self) -> None:
        if source := picture_in(QGuiApplication.clipboard().mimeData()):
            self.open_picture(source)
        else:
            self.notice.inform("There is no picture on the clipboard.")

    def _offer_runs(self) -> None:
        for slot in self.answer.slots:
            slot.offer_runs()
        self._read_afresh()

    def _start_over(self) -> None:
        self.reader.cancel()
        self.notice.hide()
        self._rest.stop()
        self._place = 0

    def _read_afresh(self) -> None:
        self.notice.hide()
        self.reader.cancel()
        self._read()

    def _read(self) -> None:
        page = self.history.page
        self.undo.setEnabled(self.history.can_undo)
        self.redo.setEnabled(self.history.can_redo)
        self._describe()
        self._surface.setCurrentWidget(self.picture if isinstance(page, Picture) else self.canvas)
        if isinstance(page, Picture):
            self.picture.show_picture(page)
        if not self.loaded:
            self.answer.show_nothing("Loading the models…", "You can start drawing.")
        elif isinstance(page, Drawing) and page.untouched:
            self._accept(NOTHING)
        self._asking.start()

    def _ask(self) -> None:
        page = self.history.page
        if isinstance(page, Picture):
            page = replace(page, preview=None)  # the models need only the ink
        self.reader.follow(Read(page, tuple(self.answer.runs)))

    def _describe(self) -> None:
        page, text = self.history.page, HINT
        if self._opening.busy:
            text = "Reading the picture…"
        elif isinstance(page, Picture):
            text = f"{page.name} · Clear brings the canvas back"
        elif example := next((each for each in self._examples if each.image is page.base), None):
            label = "" if example.label is None else f", labelled {example.label}"
            text = example.origin + label + " (edited)" * bool(page.strokes)
        self.caption.setText(text)

    def _accept(self, answer: Reading) -> None:
        if self._failure and answer is not NOTHING:
            self._failure = None
            self.notice.hide()
        self.reading = answer
        self._show()
        self._finish_loading()

    def _select(self, place: int) -> None:
        self._place = place % max(1, len(self.reading.digits))
        self._show()

    def _show(self) -> None:
        reading, digits = self.reading, self.reading.digits
        on_picture = isinstance(self.history.page, Picture)
        if not digits or not self.pen_is_active:
            self.doubtful = any(reading.doubts)
        self._place = min(self._place, max(0, len(digits) - 1))
        marks = zip(digits, reading.text().replace("\n", ""), reading.doubts, strict=True)
        frames = [
            Frame(digit.box, text + "?" * (doubt and self.doubtful), place == self._place)
            for place, (digit, text, doubt) in enumerate(marks)
        ]
        self.picture.show_frames(frames if on_picture else [])
        self.canvas.show_frames(frames if len(frames) > 1 else [])
        if digits:
            self.answer.show_reading(reading, self._place, self.doubtful)
        elif on_picture:
            self.answer.show_nothing("No ink found", "Try a closer or a sharper picture.")
        else:
            self.answer.show_nothing("No answer yet", "Both models read along as you draw.")

    def _fail(self, error: DigitpadError) -> None:
        self._accept(NOTHING)
        self._failure = error
        self.notice.warn(error)

    def _finish_loading(self) -> None:
        if not self.loaded:
            self.loaded = True
            self.ready.emit()
