"""The Draw tab: the canvas and its tools beside the models' answer."""

from typing import override

from PySide6.QtCore import QTimer
from PySide6.QtGui import QAction, QGuiApplication, QResizeEvent
from PySide6.QtWidgets import QWidget

from digitpad.draw.answer import AnswerPanel
from digitpad.draw.boxes import Frame
from digitpad.draw.canvas import Canvas
from digitpad.draw.teaching import TeachingBar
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
        self.teaching = TeachingBar(session, self.notice, self.caption.setText)
        self._rest = QTimer(self, singleShot=True, interval=DOUBT_MS)
        self.random_digit = command(
            self, "Show a Random &Test Digit", state.fetch_random, "R", "dice"
        )
        self.random_digit.setIconText("Random")
        self.previous = command(self, "Pre&vious Digit", lambda: state.select(state.place - 1), ",")
        self.next = command(self, "&Next Digit", lambda: state.select(state.place + 1), ".")
        tools = row(self.tools.buttons(), STRETCH, dice := tool_button(self.random_digit))
        for widget in (dice, self.teaching):  # they would keep the canvas wide
            self.answer.why.enlarge.toggled.connect(widget.setHidden)
        self._pad = Card(column(tools, (self.canvas, 1), self.caption, self.teaching, gap=8))
        body = row((self._pad, 100), (self.answer, 1), gap=MARGIN)
        self.setLayout(column(self.notice, (body, 1), gap=MARGIN, margin=MARGIN))

        state.history.replaced.connect(self._rest.stop)
        state.history.changed.connect(self._describe)
        state.answered.connect(self._show)
        state.answered.connect(lambda: self.notice.hide() if self.notice.is_warning else None)
        self.canvas.labelled.connect(self.teaching.keep)
        self.canvas.entered.connect(self.teaching.keep_asked)
        self.answer.why.enlarge.toggled.connect(self._share_room)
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
        return [
            *self.tools.groups,
            [self.random_digit, self.previous, self.next, self.answer.why.enlarge],
        ]

    def copy(self) -> None:
        if text := self._state.reading.text():
            QGuiApplication.clipboard().setText(text)

    @override
    def setVisible(self, visible: bool) -> None:
        self.tools.set_active(visible)
        for action in self.edit_groups[-1]:
            action.setEnabled(visible)
        super().setVisible(visible)

    @override
    def resizeEvent(self, event: QResizeEvent) -> None:
        self._share_room()

    def _share_room(self) -> None:
        # The card hugs the square canvas, and the models take the rest.
        share = 0.25 if self.answer.why.enlarge.isChecked() else 0.42
        width = min(self.height() - 136, int(self.width() * share))
        self._pad.setMaximumWidth(max(width, self._pad.minimumSizeHint().width()))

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
        answers = (each.argmax(axis=1).tolist() for each in reading.opinions)
        tags = ["≠".join(map(str, dict.fromkeys(pair))) for pair in zip(*answers, strict=True)]
        frames = [
            Frame(
                digit.box,
                tags[n] + "?" * (digit.doubtful and self._doubtful),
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
