"""The Layers view: the network's picture, and what the selected unit has learnt."""

from typing import override

from PySide6.QtGui import QHideEvent, QShowEvent

from digitpad.draw.network_layout import Unit
from digitpad.draw.network_picture import NetworkPicture
from digitpad.draw.shades import ShadeView, weight_colours
from digitpad.state.session import Session
from digitpad.widgets.gallery import Gallery
from digitpad.widgets.parts import MARGIN, ElidedLabel, column, holder, row
from digitpad.widgets.views import Placeholder
from digitpad_engine.api.explaining import InspectUnit, UnitView
from digitpad_engine.arrays import SIDE
from digitpad_engine.plans.blocks import blocks_of

HINT = "Point at a unit to see what it looks at. Click it to see what it has learnt."


class LayersView(Placeholder):
    def __init__(self, session: Session) -> None:
        self.picture, self.caption = NetworkPicture(), ElidedLabel(HINT, "muted")
        self.weights = ShadeView("The unit's weights")
        self.weights.setFixedWidth(2 * SIDE)
        self.weights.setToolTip(
            "Its weights: ink on green excites it, and ink on magenta calms it."
        )
        self.favourites = Gallery("The training digits that excite it most", grid=(1, 12))
        self.favourites.empty_text = ""
        self._unit = holder(row(self.weights, (self.favourites, 1), gap=MARGIN))
        self._unit.setFixedHeight(2 * SIDE)
        self._unit.hide()
        super().__init__(holder(column((self.picture, 1), self._unit, self.caption, gap=2)))
        self._state, self._slot = session.canvas, session.slot(session.workers.files)
        self._state.answered.connect(self._show)
        self._state.moment_changed.connect(self._inspect)
        self.picture.pointed.connect(self._describe)
        self.picture.selected.connect(self._select)
        self._slot.reported.connect(self._show_unit)
        self._slot.failed.connect(lambda error: self.caption.setText(str(error)))
        self.favourites.opened.connect(lambda example: session.example_opened.emit(example, None))
        self._show()

    @override
    def showEvent(self, event: QShowEvent) -> None:
        self._state.look_inside(True)

    @override
    def hideEvent(self, event: QHideEvent) -> None:
        self._state.look_inside(False)

    def _show(self) -> None:
        state = self._state
        if inside := state.reading.inside:
            self.picture.show_inside(inside, state.chosen[state.side].record.model)
            self.reveal()
        elif self.currentIndex() or not self.sentence.text():
            self.say("Draw a digit to see it pass through the network.")

    def _select(self, unit: Unit | None) -> None:
        self._unit.setVisible(unit is not None)
        self.favourites.show_list([])
        self._describe(unit)
        self._inspect()

    def _inspect(self) -> None:
        self._slot.cancel()
        run, unit, inside = (
            self._state.runs[self._state.side],
            self.picture.selection,
            self.picture.inside,
        )
        if (
            unit
            and inside
            and self.isVisible()
            and inside.blocks == blocks_of(run.record.networks[0])
        ):
            self._slot.start(InspectUnit(run, unit.block, unit.channel))

    def _show_unit(self, view: UnitView) -> None:
        self.weights.setVisible(view.weights is not None)
        if view.weights is not None:
            self.weights.show_colours(weight_colours(view.weights))
        self.favourites.show_list(view.examples)

    def _describe(self, unit: Unit | None) -> None:
        inside, selection = self.picture.inside, self.picture.selection
        if not inside or not (unit := unit or selection):
            self.caption.setText(HINT)
            return
        block = inside.blocks[unit.block]
        is_output = block is inside.blocks[-1]
        name = f"Output {unit.channel}" if is_output else f"{block.title}, unit {unit.channel + 1}"
        told = (
            "Above are the training digits that excite it most."
            if unit == selection
            else block.purpose
        )
        self.caption.setText(f"{name}. {told}")
