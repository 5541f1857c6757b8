"""Why a model answered as it did: the ink that counted, and the training digits most like it."""

from typing import Any, override

from PySide6.QtCore import QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLayout

from digitpad.draw.shades import ShadeView, evidence_colours
from digitpad.state.session import Session
from digitpad.widgets.gallery import Gallery
from digitpad.widgets.parts import MARGIN, STRETCH, ElidedLabel, Label, column, holder, row
from digitpad.widgets.views import Placeholder
from digitpad_engine.api.explaining import Explain, Explanation, FindLookAlikes, LookAlikes
from digitpad_engine.arrays import Images
from digitpad_engine.runs.run import Run

REST_MS = 250  # the pen's pause after which it is worth working the reasons out


class _Reason(Placeholder):
    def __init__(self, session: Session, layout: QLayout) -> None:
        super().__init__(holder(layout))
        self._subject: tuple[Run, Images, int] | None = None
        self._slot = session.slot(session.workers.files)
        self._timer = QTimer(self, singleShot=True, interval=REST_MS)
        self._slot.reported.connect(self._show)
        self._slot.reported.connect(self.reveal)
        self._slot.failed.connect(lambda error: self.say(str(error)))
        self._timer.timeout.connect(self._ask_if_seen)
        self.forget()

    def explain(self, run: Run, image: Images, digit: int) -> None:
        self._slot.cancel()
        if self._subject is None:
            self.say("The reasons follow when the pen rests.")
        self._subject = (run, image, digit)
        self._timer.start()

    def forget(self) -> None:
        self._slot.cancel()
        self._subject = None
        self.say("Draw a digit to see why it is read as it is.")

    @override
    def showEvent(self, event: QShowEvent) -> None:
        self._ask_if_seen()

    def _ask_if_seen(self) -> None:
        if self._subject and self.isVisible():
            self._ask(*self._subject)

    def _ask(self, run: Run, image: Images, digit: int) -> None:
        raise NotImplementedError

    def _show(self, result: Any) -> None:
        raise NotImplementedError


class EvidenceView(_Reason):
    def __init__(self, session: Session) -> None:
        self.heat, self.meaning = ShadeView("Heat map of the ink"), Label(wrap=True)
        hint = Label("Click any bar to ask about that digit and that model.", "muted", wrap=True)
        words = column(STRETCH, self.meaning, hint, STRETCH, gap=4)
        super().__init__(session, row((self.heat, 2), (words, 3), gap=MARGIN))

    @override
    def _ask(self, run: Run, image: Images, digit: int) -> None:
        self._slot.start(Explain(run, image, digit))

    @override
    def _show(self, result: Explanation) -> None:
        self.heat.show_colours(evidence_colours(result.image, result.evidence))
        self.meaning.setText(
            f"Bright green ink speaks for {result.digit}, and magenta ink against it."
        )


class LookAlikesView(_Reason):
    def __init__(self, session: Session) -> None:
        self.gallery, self.note = Gallery("Look-alikes"), ElidedLabel(kind="muted")
        self.gallery.empty_text = ""
        self.gallery.setMinimumHeight(60)
        self.gallery.opened.connect(lambda example: session.example_opened.emit(example, None))
        super().__init__(session, column(self.note, (self.gallery, 1), gap=0))

    @override
    def _ask(self, run: Run, image: Images, digit: int) -> None:
        if run.is_live:
            self.say("Look-alikes appear when training ends.")
        else:
            self._slot.start(FindLookAlikes(run, image))

    @override
    def _show(self, result: LookAlikes) -> None:
        self.gallery.show_list(result.examples)
        done = result.searched == result.rows
        among = f"{result.rows:,}" if done else f"the first {result.searched:,}"
        self.note.setText(f"The closest, to this model, of {among} training digits")
        if not done:
            self._ask_if_seen()
