"""The Draw tab: the canvas and its tools beside the models' answer."""

from PySide6.QtCore import QTimer
from PySide6.QtGui import QAction, QGuiApplication, QResizeEvent
from PySide6.QtWidgets import QWidget

from digitpad.draw.answer import AnswerPanel
from digitpad.draw.boxes import Frame
from digitpad.draw.canvas import Canvas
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
from digitpad.widgets.pen_tools import PenTools

HINT = "The right button erases."
DOUBT_MS = 600  # doubt waits for the pen to rest this long, as a half-drawn digit is no digit


class DrawPage(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        state = self._state = session.canvas
        self._doubtful = False
        self.canvas, self.answer, self.notice = (
            Canvas(state.history),
            AnswerPanel(session),
            Notice(),
        )
        self.tools = PenTools(self.canvas, state.history)
        self.caption = ElidedLabel(HINT, "muted")
        self.caption.setAlignment(CENTRE)
        self._rest = QTimer(self, singleShot=True, interval=DOUBT_MS)
        self.random_digit = command(
            self, "Show a Random &Test Digit", state.fetch_random, "R", "dice"
        )
        self.random_digit.setIconText("Random")
        self.previous = command(self, "Pre&vious Digit", lambda: state.select(state.place - 1), ",")
        self.next = command(self, "&Next Digit", lambda: state.select(state.place + 1), ".")
        tools = row(self.tools.buttons(), STRETCH, tool_button(self.random_digit))
        self._pad = Card(column(tools, (self.canvas, 1), self.caption, gap=10))
        body = row(self._pad, (self.answer, 1), gap=MARGIN)
        self.setLayout(column(self.notice, (body, 1), gap=MARGIN, margin=MARGIN))

        state.history.replaced.connect(self._rest.stop)
        state.history.changed.connect(self._describe)
        state.answered.connect(self._show)
        state.answered.connect(self.notice.hide)
        state.failed.connect(self.notice.warn)
        self.canvas.pen_moved.connect(self._rest.start)
        self.canvas.box_clicked.connect(state.select)
        self._rest.timeout.connect(self._show)
        self._show()

    @property
    def pen_is_active(self) -> bool:
        return self.canvas.pen_down or self._rest.isActive()

    @property
    def edit_groups(self) -> list[list[QAction]]:
        return [*self.tools.groups, [self.random_digit, self.previous, self.next]]

    def copy(self) -> None:
        if text := self._state.reading.text():
            QGuiApplication.clipboard().setText(text)

    def setVisible(self, visible: bool) -> None:
        self.tools.set_active(visible)
        for action in self.edit_groups[-1]:
            action.setEnabled(visible)
        super().setVisible(visible)

    def resizeEvent(self, event: QResizeEvent) -> None:
        # The card hugs the square canvas, and the bars take the rest.
        width = min(self.height() - 100, self.width() // 2)
        self._pad.setFixedWidth(max(width, self._pad.minimumSizeHint().width()))

    def _describe(self) -> None:
        text = HINT
        if example := self._state.example:
            label = "" if example.label is None else f", labelled {example.label}"
            text = example.origin + label + " (edited)" * bool(self.canvas.drawing.strokes)
        self.caption.setText(text)

    def _show(self) -> None:
        state, reading = self._state, self._state.reading
        digits = reading.writing.digits
        if not digits or not self.pen_is_active:
            self._doubtful = reading.writing.doubtful
        frames = [
            Frame(
                digit.box,
                f"{reading.opinions[0][n].argmax()}{'?' * (digit.doubtful and self._doubtful)}",
                n == state.place,
            )
            for n, digit in enumerate(digits)
        ]
        self.canvas.show_frames(frames if len(frames) > 1 else [])
        if digits:
            self.answer.show_reading(reading, state.place, self._doubtful)
        elif state.loaded:
            self.answer.show_nothing("No answer yet", "Both models read along as you draw.")
        else:
            self.answer.show_nothing("Loading the models…", "You can start drawing.")
