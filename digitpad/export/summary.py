"""What a submission holds: the spread of its digits, and the images it is least sure of."""

from PySide6.QtWidgets import QWidget

from digitpad.state.session import Session
from digitpad.widgets.bars import Bars
from digitpad.widgets.gallery import Gallery
from digitpad.widgets.inspector import Inspector
from digitpad.widgets.parts import MARGIN, Label, column, row
from digitpad.widgets.saving import png_button
from digitpad.widgets.theme import fix_width
from digitpad_engine.api.scoring import Submitted


class ExportSummary(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.spread, self.gallery = Bars("Share of each digit"), Gallery("Least certain images")
        self.inspector = Inspector(session, with_bars=False).following(self.gallery)
        fix_width(self.spread, 170)
        above = row((Label("Digits read", "heading"), 1), png_button("Digits read", self.spread))
        spread = column(above, self.spread, gap=4)
        unsure = column(Label("Least certain", "heading"), (self.gallery, 1), gap=4)
        self.setLayout(row(spread, (unsure, 1), self.inspector, gap=MARGIN + 8))

    def show_submitted(self, submitted: Submitted) -> None:
        self.inspector.run = submitted.run
        self.spread.show_spread(submitted.run.record.model, submitted.digit_shares)
        self.gallery.show_list(submitted.least_certain)
