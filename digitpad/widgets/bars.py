"""One model's ten probabilities."""

from typing import override

from PySide6.QtCore import QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFont, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from digitpad.widgets import theme
from digitpad.widgets.parts import LEFT, RIGHT
from digitpad_engine.analysis.answers import Answer, percent
from digitpad_engine.arrays import DIGITS, Probabilities
from digitpad_engine.plans.settings import Model


class Bars(QWidget):
    clicked = Signal(int)

    def __init__(self, name: str, clickable: bool = False) -> None:
        super().__init__()
        self._marked: int | None = None
        self._full = 1.0  # the share that fills a bar
        if clickable:
            self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.model: Model = "cnn"
        self.probabilities: Probabilities | None = None
        self._answer: int | None = None
        self._texts = [""] * DIGITS
        self.setAccessibleName(name)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)

    @override
    def minimumSizeHint(self) -> QSize:
        return QSize(140, DIGITS * self.fontMetrics().height())

    @override
    def sizeHint(self) -> QSize:
        return QSize(140, DIGITS * (self.fontMetrics().height() + 3))

    def show_probabilities(self, model: Model, probabilities: Probabilities | None) -> None:
        looked = self._looks()
        self.model, self.probabilities = model, probabilities
        self._answer, self._texts = None, [""] * DIGITS
        if probabilities is not None:
            self._answer = Answer.of(probabilities).digit
            self._texts = [percent(share, 1) for share in probabilities.tolist()]
        spoken = (f"{digit}: {text}" for digit, text in enumerate(self._texts) if text)
        self.setAccessibleDescription(", ".join(spoken))
        # As the pen moves, most bars stay empty.
        for digit, (before, now) in enumerate(zip(looked, self._looks(), strict=True)):
            if before != now or digit == self._answer:
                self.update(self._line(digit))

    def _looks(self) -> list[object]:
        return [(self.model, text, digit == self._answer) for digit, text in enumerate(self._texts)]

    def _line(self, digit: int) -> QRect:
        top, bottom = (round(each * self.height() / DIGITS) for each in (digit, digit + 1))
        return QRect(0, top, self.width(), bottom - top)

    def show_spread(self, model: Model, shares: Probabilities) -> None:
        """Show shares of a whole, none of which is an answer."""
        self.show_probabilities(model, shares)
        self._answer, self._full = None, float(shares.max())
        self.update()

    def mark(self, digit: int | None) -> None:
        if digit != self._marked:
            self._marked = digit
            self.update()

    @override
    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.clicked.emit(
            min(DIGITS - 1, max(0, int(event.position().y() * DIGITS / self.height())))
        )

    @override
    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.text() in list("0123456789"):
            self.clicked.emit(int(event.text()))
        else:
            super().keyPressEvent(event)

    @override
    def paintEvent(self, event: QPaintEvent) -> None:
        colours = theme.current()
        pitch = self.height() / DIGITS
        bold = QFont(self.font())
        bold.setWeight(QFont.Weight.DemiBold)
        figures = self.fontMetrics().horizontalAdvance("100.0%") + 10
        left = self.fontMetrics().horizontalAdvance("0") + 10
        thickness = min(16, round(pitch * 0.6))
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for digit in range(DIGITS):
                if not event.region().intersects(self._line(digit)):
                    continue
                line = QRectF(self._line(digit))
                chosen = digit == self._answer
                painter.setFont(bold if chosen else self.font())
                painter.setPen(QColor(colours.text if chosen else colours.muted))
                painter.drawText(line, LEFT, str(digit))
                painter.drawText(line, RIGHT, self._texts[digit])

                top = round(line.center().y() - thickness / 2)
                bar = QRectF(left, top, self.width() - left - figures, thickness)
                ringed = digit == self._marked or self.hasFocus()
                ring = QColor(colours.text if digit == self._marked else colours.cnn)
                painter.setPen(ring if ringed else Qt.PenStyle.NoPen)
                painter.setBrush(QColor(colours.fill))
                painter.drawRoundedRect(bar, 3, 3)
                painter.setPen(Qt.PenStyle.NoPen)
                if self.probabilities is not None:
                    bar.setWidth(bar.width() * float(self.probabilities[digit]) / self._full)
                    painter.setBrush(theme.faded(colours.of(self.model), 1 if chosen else 0.6))
                    painter.drawRoundedRect(bar, 3, 3)
