"""An errand's progress, with Cancel. It shows only while there is any."""

from PySide6.QtWidgets import QProgressBar, QWidget

from digitpad.widgets.parts import ElidedLabel, button, column, row
from digitpad.workers.slot import Errand


class JobBar(QWidget):
    def __init__(self, errand: Errand) -> None:
        super().__init__()
        self._errand = errand
        self.label, self.bar = ElidedLabel(kind="heading"), QProgressBar(textVisible=False)
        cancel = button("Cancel", errand.cancel)
        self.setLayout(row((column(self.label, self.bar, gap=4), 1), cancel))
        self.hide()
        errand.busy_changed.connect(self._follow)
        errand.progressed.connect(self._advance)

    def _advance(self, fraction: float) -> None:
        self.bar.setValue(round(100 * fraction))

    def _follow(self) -> None:
        self.label.setText(f"{self._errand.doing}…")
        self.bar.setAccessibleName(self._errand.doing)
        self.setVisible(self._errand.busy)
