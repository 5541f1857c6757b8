"""The views of one of the canvas's two runs: its reasons, its layers, its map, and fooling it."""

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QButtonGroup, QWidget

from digitpad.draw.digit_map import MapView
from digitpad.draw.fooling import Fooling
from digitpad.draw.layers import LayersView
from digitpad.draw.reasons import EvidenceView, LookAlikesView
from digitpad.draw.timeline import Timeline
from digitpad.state.canvas import SIDES
from digitpad.state.session import Session
from digitpad.widgets import theme
from digitpad.widgets.lazy import Lazy
from digitpad.widgets.parts import STRETCH, Card, button, column, command, row, tool_button
from digitpad.widgets.saving import png_button
from digitpad.widgets.views import Switch
from digitpad_engine.arrays import Images
from digitpad_engine.runs.run import Run


class WhyPanel(Card):
    def __init__(self, session: Session) -> None:
        super().__init__()
        state = self._state = session.canvas
        self.evidence, self.alikes = EvidenceView(session), LookAlikesView(session)
        self.layers, self.map = Lazy(lambda: LayersView(session)), Lazy(lambda: MapView(session))
        self.fooling, self.timeline = Lazy(lambda: Fooling(state)), Timeline(session)
        views: dict[str, QWidget] = {
            "Why": self.evidence,
            "Look-alikes": self.alikes,
            "Layers": self.layers,
            "Map": self.map,
            "Fool it": self.fooling,
        }
        self.switch, self.sides = Switch(views), QButtonGroup(self)
        for place, side in enumerate(SIDES):
            self.sides.addButton(option := button("", lambda: None, "switch"), place)
            option.setCheckable(True)
            option.setToolTip(f"Look into the model on the {side}")
        self.enlarge = command(
            self, "Fill the &Window with the View", self._follow_size, "F", "expand"
        )
        self.enlarge.setCheckable(True)
        save = png_button("The view", self.switch, with_text=False)
        tools = row(*self.sides.buttons(), save, tool_button(self.enlarge, False, "flat"), gap=0)
        above = row(self.switch.buttons, STRETCH, tools, gap=0)
        self.fill(column(above, (self.switch, 1), self.timeline, gap=6))
        self.sides.idClicked.connect(state.ask_about)
        state.moment_changed.connect(self._show_sides)
        self._show_sides()

    def explain(self, run: Run, image: Images, digit: int) -> None:
        for view in (self.evidence, self.alikes):
            view.explain(run, image, digit)

    def forget(self) -> None:
        for view in (self.evidence, self.alikes):
            view.forget()

    def _follow_size(self) -> None:
        self.enlarge.setIcon(theme.icon("shrink" if self.enlarge.isChecked() else "expand"))

    def _show_sides(self) -> None:
        models = [run.record.model.upper() for run in self._state.chosen]
        titles = models if len(set(models)) > 1 else [side.title() for side in SIDES]
        for option, title in zip(self.sides.buttons(), titles, strict=True):
            option.setText(title)
        with QSignalBlocker(self.sides):
            self.sides.button(self._state.side).setChecked(True)
