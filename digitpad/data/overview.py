"""A table at a glance: its labels, its ink, and its average digits."""

from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QWidget

from digitpad.data.charts import InkChart, LabelChart
from digitpad.state.session import Session
from digitpad.widgets.gallery import Gallery
from digitpad.widgets.parts import MARGIN, ElidedLabel, column, row
from digitpad.widgets.saving import png_button
from digitpad_engine.analysis.examples import Example
from digitpad_engine.api.tables import OpenedTable


class Overview(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.labels, self.ink = LabelChart(), InkChart()
        self.ink.view.setRenderHint(QPainter.RenderHint.Antialiasing)
        self.averages = Gallery("The average image of each digit", grid=(1, 10))
        self.averages.setFixedHeight(92)
        self.averages.opened.connect(lambda example: session.example_opened.emit(example, None))
        heading = ElidedLabel("The average image of each digit", "heading")
        above = row((heading, 1), png_button("Average images", self.averages))
        charts = row((self.labels, 1), (self.ink, 1), gap=MARGIN + 8)
        self.setLayout(column((charts, 1), above, self.averages, gap=4))

    def show_table(self, opened: OpenedTable) -> None:
        groups, name = opened.survey.groups, opened.table.summary.name
        self.labels.setVisible(opened.table.summary.labelled)
        self.labels.show_groups(groups)
        self.ink.show_groups(groups)
        self.averages.show_list(
            [Example(f"An average of {name}", None, each.average, each.digit) for each in groups]
        )
