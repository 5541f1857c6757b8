"""Chooses the rows that the selected run is scored on."""

from PySide6.QtWidgets import QComboBox

from digitpad.state.evaluation import Scoring
from digitpad.widgets.dialogs import ask_for_table
from digitpad.widgets.theme import fix_width
from digitpad_engine.data.source import Mnist, Source, TableFile


class RowsPicker(QComboBox):
    def __init__(self, scoring: Scoring) -> None:
        super().__init__()
        self._scoring = scoring
        self._sources: list[Source | None] = [None, Mnist("test")]
        self.setAccessibleName("Rows to score on")
        self.setProperty("kind", "low")
        fix_width(self, 164)
        self.view().setMinimumWidth(220)
        self.activated.connect(self._choose)
        scoring.changed.connect(self._show)
        self.addItems(["On validation rows", "On MNIST's test set", "On another table…"])

    def browse(self) -> None:
        self._show()
        if path := ask_for_table(self, "Score on a labelled table"):
            self._scoring.choose(TableFile(path))

    def _choose(self, place: int) -> None:
        self._scoring.choose(self._sources[place]) if place < len(self._sources) else self.browse()

    def _show(self) -> None:
        if (source := self._scoring.source) and source not in self._sources:
            self.insertItem(len(self._sources), f"On {source.name}")
            self._sources.append(source)
        self.setCurrentIndex(self._sources.index(source))
