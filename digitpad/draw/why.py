"""Why a model answered as it did: the ink that counted, look-alikes, and the layers' outputs."""

from PySide6.QtCore import QTimer
from PySide6.QtGui import QShowEvent

from digitpad.draw.shades import ShadeView, evidence_colours, mosaic_colours
from digitpad.state.session import Session
from digitpad.widgets import theme
from digitpad.widgets.gallery import Gallery
from digitpad.widgets.parts import (
    MARGIN,
    RIGHT,
    STRETCH,
    Card,
    ElidedLabel,
    Label,
    choice,
    column,
    holder,
    row,
)
from digitpad.widgets.saving import png_button
from digitpad.widgets.views import Placeholder, Switch
from engine.api.explaining import Explain, Explanation, FindLookAlikes, LayerView, LookAlikes
from engine.arrays import SIDE, Images
from engine.runs.run import Run

REST_MS = 250  # the pen's pause after which it is worth working the reasons out


class WhyPanel(Card):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._subject: tuple[Run, Images, int] | None = None
        self._slot = session.slot(session.workers.files)
        self._layers: list[LayerView] = []
        self._timer = QTimer(self, singleShot=True, interval=REST_MS)
        self.heading = ElidedLabel(kind="muted")
        self.heading.setAlignment(RIGHT)

        self.heat, self.meaning = ShadeView("Heat map of the ink"), Label(wrap=True)
        self.heat.setFixedSize(4 * SIDE, 4 * SIDE)
        hint = Label("Click any bar to ask about that digit and that model.", "muted", wrap=True)
        evidence = row(
            self.heat, (column(STRETCH, self.meaning, hint, STRETCH, gap=4), 1), gap=MARGIN
        )
        self.alikes, self.alikes_note = Gallery("Look-alikes"), ElidedLabel(kind="muted")
        self.alikes.empty_text = ""
        self.layer, self.purpose = choice("Layer", {}), ElidedLabel(kind="muted")
        self.layer.setFixedWidth(160)
        self.mosaic = ShadeView("The layer's output")
        views = {
            "Why this answer": evidence,
            "Look-alikes": column(self.alikes_note, (self.alikes, 1), gap=0),
            "Layers": column(row(self.layer, (self.purpose, 1)), (self.mosaic, 1), gap=6),
        }
        self.switch = Switch({title: holder(layout) for title, layout in views.items()})
        self._views = Placeholder(self.switch)
        above = row(self.switch.buttons, (self.heading, 1), png_button("Reasons", self._views))
        self.fill(column(above, (self._views, 1), gap=6))

        self._slot.reported.connect(self._show)
        self._slot.failed.connect(self._show_failure)
        self._timer.timeout.connect(self._ask)
        self.switch.currentChanged.connect(self._ask)
        self.layer.currentIndexChanged.connect(self._show_layer)
        self.alikes.opened.connect(lambda example: session.example_opened.emit(example, None))
        self.forget()

    def explain(self, run: Run, image: Images, digit: int) -> None:
        self._slot.cancel()
        if self._subject is None:
            self._views.say("The reasons follow when the pen rests.")
        self._subject = (run, image, digit)
        self._timer.start()

    def forget(self) -> None:
        self._slot.cancel()
        self._subject = None
        self.heading.clear()
        self._views.say("Draw a digit to see why it is read as it is.")

    def showEvent(self, event: QShowEvent) -> None:
        self._timer.start()

    def _ask(self) -> None:
        self._slot.cancel()
        if not self._subject or not self.isVisible():
            return
        run, image, digit = self._subject
        if self.switch.currentIndex() == 1:
            self._slot.start(FindLookAlikes(run, image))
        else:
            self._slot.start(Explain(run, image, digit))

    def _show_failure(self, error: Exception) -> None:
        self._views.say(str(error))

    def _show(self, result: Explanation | LookAlikes) -> None:
        assert self._subject
        self.heading.setText(self._subject[0].record.name)
        self._views.reveal()
        if isinstance(result, LookAlikes):
            self.alikes.show_list(result.examples)
            done = result.searched == result.rows
            among = f"{result.rows:,}" if done else f"the first {result.searched:,}"
            self.alikes_note.setText(f"The closest, to this model, of {among} training digits")
            if not done:
                self._ask()
            return
        self.heat.show_colours(evidence_colours(result.image, result.evidence))
        self.meaning.setText(
            f"Bright green ink speaks for {result.digit}, and magenta ink against it."
        )
        place, self._layers = max(0, self.layer.currentIndex()), result.layers
        self.layer.clear()
        self.layer.addItems([f"{n}. {each.title}" for n, each in enumerate(result.layers, 1)])
        self.layer.setCurrentIndex(min(place, len(result.layers) - 1))

    def _show_layer(self, place: int) -> None:
        if self._subject and 0 <= place < len(self._layers):
            layer, model = self._layers[place], self._subject[0].record.model
            self.purpose.setText(layer.purpose)
            self.purpose.setToolTip(layer.purpose)
            self.mosaic.show_colours(mosaic_colours(layer.mosaic, theme.DARK.of(model)))
