"""A job's progress, with Cancel. It shows only while there is any."""

from collections.abc import Callable

from PySide6.QtWidgets import QProgressBar, QWidget

from digitpad.widgets.parts import ElidedLabel, button, column, row
from digitpad.workers.slot import JobSlot
from digitpad_engine.progress import Progress


class JobBar(QWidget):
    def __init__(self, slot: JobSlot, cancel: Callable[[], None] | None = None) -> None:
        super().__init__()
        self._slot = slot
        self.label, self.bar = ElidedLabel(kind="heading"), QProgressBar(textVisible=False)
        stop = button("Cancel", cancel or slot.cancel)
        self.setLayout(row((column(self.label, self.bar, gap=4), 1), stop))
        self.hide()
        slot.busy_changed.connect(self._follow)
        slot.progressed.connect(self._advance)

    def _advance(self, progress: Progress) -> None:
        self.bar.setValue(round(100 * progress.fraction))

    def _follow(self) -> None:
        self.label.setText(f"{self._slot.doing}…")
        self.bar.setAccessibleName(self._slot.doing)
        self.setVisible(self._slot.busy)
