"""Trained models that the store could not take. They stay on offer until saved or discarded."""

from pathlib import Path

from PySide6.QtWidgets import QFileDialog

from digitpad.widgets.notice import Notice
from digitpad_engine.errors import DigitpadError
from digitpad_engine.runs.drafts import UnsavedRunError


class UnsavedRuns(Notice):
    def __init__(self, outcomes: Notice) -> None:
        super().__init__(dismissable=False)
        self._outcomes = outcomes
        self.waiting: list[UnsavedRunError] = []

    def add(self, unsaved: UnsavedRunError) -> None:
        self.waiting.append(unsaved)
        self._offer()

    def _offer(self) -> None:
        if self.waiting:
            self.warn(
                self.waiting[0], ("Save it elsewhere…", self._save), ("Discard it", self._next)
            )

    def _save(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, "Save the run in"):
            try:
                saved = self.waiting[0].save_in(Path(folder)).folder
            except DigitpadError as error:
                self._outcomes.warn(error)
            else:
                self._outcomes.inform(f"The run is in {saved}. Run > Add from a Folder lists it.")
                self.waiting.pop(0)
        self._offer()

    def _next(self) -> None:
        self.waiting.pop(0)
        self._offer()
