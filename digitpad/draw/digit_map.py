"""A map of unseen digits, laid out by what a run makes of them."""

from dataclasses import replace
from typing import override

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QHideEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QPixmap,
    QShowEvent,
)
from PySide6.QtWidgets import QWidget

from digitpad.state.session import Session
from digitpad.text.wording import counted
from digitpad.widgets import theme
from digitpad.widgets.digits import paint_digit
from digitpad.widgets.gallery import Gallery
from digitpad.widgets.parts import CENTRE, ElidedLabel, column, holder, row
from digitpad.widgets.views import Placeholder
from digitpad_engine.analysis.predictions import Predictions
from digitpad_engine.analysis.projection import ANCHORS, AROUND, places_of
from digitpad_engine.api.explaining import MapDigits, StageAnswers
from digitpad_engine.arrays import DIGITS, SIDE, Probabilities, Rows
from digitpad_engine.runs.run import Run

NEAR = 10  # pixels from the pointer
RINGED = 0.2  # with a larger share of mistakes, as early in training, rings would hide everything


def _colour(digit: int) -> QColor:
    """Neighbours differ in lightness as well as hue, and each is named at the rim."""
    place = AROUND.index(digit)
    return QColor.fromHslF(place * 3 % DIGITS / DIGITS, 0.7, (0.42, 0.6)[place % 2])


class DigitMap(QWidget):
    chosen = Signal(object)  # the places of some digits

    def __init__(self) -> None:
        super().__init__()
        self.shown: Predictions | None = None
        self.drawing: Probabilities | None = None
        self.under: int | None = None
        self.places = np.empty(0, complex)
        self._zoom = 1.0
        self._region: tuple[QPointF, QPointF] | None = None
        self._dots: tuple[object, QPixmap] | None = None
        self.setAccessibleName("Map of the digits")
        self.setAccessibleDescription("A digit key lists the images that are read as that digit.")
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def show_predictions(self, shown: Predictions) -> None:
        self.shown, places = shown, places_of(shown.probabilities)
        # Early in training every answer is faint, and all would lie on one spot.
        self._zoom = 0.88 / float(np.abs(places).max(initial=1e-4))
        self.places = places * self._zoom
        self.under = self._region = self._dots = None
        self.update()

    def show_drawing(self, probabilities: Probabilities | None) -> None:
        self.drawing = probabilities
        self.update()

    def on_screen(self, places: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        width, height = self.width() / 2, self.height() / 2
        return width + places.real * (width - 10), height + places.imag * (height - 10)

    @override
    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._region = (event.position(), event.position())

    @override
    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.under = None
        if event.buttons() and self._region:
            self._region = (self._region[0], event.position())
        elif len(self.places):
            x, y = self.on_screen(self.places)
            away = np.hypot(x - event.position().x(), y - event.position().y())
            self.under = int(away.argmin()) if away.min() < NEAR else None
        self.update()

    @override
    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._region:
            area, (x, y) = (
                QRectF(*self._region).normalized().adjusted(-4, -4, 4, 4),
                self.on_screen(self.places),
            )
            within = (
                (x >= area.left()) & (x <= area.right()) & (y >= area.top()) & (y <= area.bottom())
            )
            self.chosen.emit(np.flatnonzero(within))

    @override
    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.shown and event.text() in list("0123456789"):
            self.chosen.emit(np.flatnonzero(self.shown.predicted == int(event.text())))
        else:
            super().keyPressEvent(event)

    @override
    def leaveEvent(self, event: QEvent) -> None:
        self.under = None
        self.update()

    @override
    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.shown:
            return
        colours = theme.current()
        if not self._dots or self._dots[0] != (self.size(), colours, self.font()):
            self._dots = ((self.size(), colours, self.font()), self._painted(self.shown))
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._dots[1])
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if self._region:
                painter.setPen(QPen(QColor(colours.muted), 1, Qt.PenStyle.DashLine))
                painter.drawRect(QRectF(*self._region))
            if self.drawing is not None:
                painter.setPen(QPen(QColor(colours.card), 2))
                painter.setBrush(QColor(colours.text))
                place = places_of(self.drawing) * self._zoom
                x, y = map(float, self.on_screen(place / np.maximum(1, np.abs(place))))
                painter.drawEllipse(QPointF(x, y), 7, 7)
            if self.under is not None:
                x, y = map(float, self.on_screen(self.places[self.under]))
                left = x + NEAR if x < self.width() / 2 else x - NEAR - 2 * SIDE
                top = min(max(0, y - SIDE), self.height() - 2 * SIDE)
                paint_digit(
                    painter, QRectF(left, top, 2 * SIDE, 2 * SIDE), self.shown.images[self.under]
                )

    def _painted(self, shown: Predictions) -> QPixmap:
        colours, (x, y) = theme.current(), self.on_screen(self.places)
        (pixmap := QPixmap(self.size() * self.devicePixelRatioF())).fill(QColor(colours.card))
        pixmap.setDevicePixelRatio(self.devicePixelRatioF())
        size, wrong = min(5.0, 1.5 + self.height() / 200), shown.predicted != shown.labels
        ringed = wrong & (wrong.mean() < RINGED)
        with QPainter(pixmap) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)

            def dots(rows: np.ndarray, colour: QColor, width: float) -> None:
                painter.setPen(QPen(colour, width, c=Qt.PenCapStyle.RoundCap))
                if rows.any():
                    painter.drawPointsNp(x[rows], y[rows])

            for digit in range(DIGITS):
                dots((shown.labels == digit) & ~ringed, theme.faded(_colour(digit), 0.6), size)
            dots(ringed, QColor(colours.text), size + 5)
            (font := self.font()).setBold(True)
            painter.setFont(font)
            for digit, (left, top) in enumerate(zip(*self.on_screen(ANCHORS), strict=True)):
                dots((shown.labels == digit) & ringed, _colour(digit), size + 2)
                painter.setPen(_colour(digit))
                painter.drawText(QRectF(left - 12, top - 12, 24, 24), CENTRE, str(digit))
        return pixmap


class MapView(Placeholder):
    def __init__(self, session: Session) -> None:
        self.map, self.gallery = DigitMap(), Gallery("The digits in the region")
        self.gallery.empty_text = "Drag around some dots."
        self.gallery.setMinimumHeight(40)
        self.caption = ElidedLabel(kind="muted")
        body = row((self.map, 3), (self.gallery, 1))
        super().__init__(holder(column((body, 1), self.caption, gap=2)))
        self._state, self._slot = session.canvas, session.slot(session.workers.files)
        self._run: Run | None = None
        self._stages: dict[int | None, Predictions] = {}
        self._state.moment_changed.connect(self._follow_run)
        self._state.answered.connect(self._show_drawing)
        self._slot.reported.connect(self._accept)
        self._slot.failed.connect(lambda error: self.say(str(error)))
        self.map.chosen.connect(self._list)
        self.gallery.opened.connect(lambda example: session.example_opened.emit(example, None))

    @override
    def showEvent(self, event: QShowEvent) -> None:
        self._follow_run()
        self._show_drawing()

    @override
    def hideEvent(self, event: QHideEvent) -> None:
        if self._slot.busy:  # other views need its process
            self._slot.cancel()
            self._run = None

    def _follow_run(self) -> None:
        run = self._state.chosen[self._state.side]
        if not self.isVisible():
            return
        if run != self._run:
            self._run, self._stages = run, {}
            self._slot.cancel() if run.is_live else self._slot.start(MapDigits(run))
        if not (shown := self._stages.get(self._state.stage_of(run))):
            self.say("The map appears when training ends." if run.is_live else "Drawing the map…")
        elif shown is not self.map.shown or not self.currentIndex():
            self.map.show_predictions(shown)
            self._list(shown.mistakes())
            mistakes = counted(len(shown.mistakes()), "mistake")
            mistakes += " ringed" * (len(shown.mistakes()) < RINGED * len(shown.rows))
            self.caption.setText(
                f"{len(shown.rows):,} unseen digits of {shown.source}, with {mistakes}. "
                "The large dot is yours."
            )
            self.reveal()

    def _accept(self, result: Predictions | StageAnswers) -> None:
        if isinstance(result, Predictions):
            self._stages[None] = result
        else:
            self._stages[result.stage] = replace(
                self._stages[None], probabilities=result.probabilities
            )
        self._follow_run()

    def _show_drawing(self) -> None:
        state, opinions = self._state, self._state.reading.opinions
        if self.isVisible():
            self.map.show_drawing(opinions[state.side][state.place] if opinions else None)

    def _list(self, places: Rows) -> None:
        if shown := self.map.shown:
            order = places[np.argsort(-shown.losses[places], kind="stable")]
            self.gallery.show_examples(len(order), lambda place: shown.example(order[place]))
