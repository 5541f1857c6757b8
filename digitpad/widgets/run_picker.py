"""A drop-down list of runs."""

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QComboBox

from digitpad_engine.runs.run import Run


class RunPicker(QComboBox):
    def __init__(self, name: str, extras: dict[str, str] | None = None) -> None:
        """`extras` are the titles and keys of entries that follow the runs."""
        super().__init__()
        self._extras = extras or {}
        self._runs: list[Run] = []
        self.setAccessibleName(name)
        self.setPlaceholderText("Choose a run")
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)

    @property
    def run(self) -> Run | None:
        return (
            self._runs[self.currentIndex()] if 0 <= self.currentIndex() < len(self._runs) else None
        )

    def offer(self, runs: list[Run], *fallbacks: str) -> None:
        """List `runs` quietly, keeping the choice if it is still there and else a fallback id."""
        wanted = (self.currentData(), *fallbacks)
        with QSignalBlocker(self):
            self._runs = runs
            self.clear()
            for run in runs:
                record = run.record
                score = "" if record.validation_accuracy is None else f"  ·  {record.score}"
                # Beside other entries it is narrow, and would cut a score from its row count.
                self.addItem(record.name + score * (not self._extras), run.id)
            for title, key in self._extras.items():
                self.addItem(title, key)
            places = (self.findData(each) for each in wanted if each)
            self.setCurrentIndex(next((place for place in places if place >= 0), -1))

    def choose(self, key: str) -> None:
        if (place := self.findData(key)) >= 0:
            self.setCurrentIndex(place)
