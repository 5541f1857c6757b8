"""A table's loading, with Cancel. It shows only while there is any."""

from PySide6.QtWidgets import QProgressBar, QWidget

from digitpad.loading import Loader
from digitpad.widgets.parts import ElidedLabel, button, column, row


class LoadingBar(QWidget):
    def __init__(self, loader: Loader) -> None:
        super().__init__()
        self._loader = loader
        self.label, self.bar = ElidedLabel(kind="heading"), QProgressBar(textVisible=False)
        self.bar.setAccessibleName("Loading progress")
        self.setLayout(
            row((column(self.label, self.bar, gap=4), 1), button("Cancel", loader.cancel))
        )
        self.hide()
        loader.changed.connect(self._follow)

    def _follow(self) -> None:
        self.label.setText(f"Reading {self._loader.name}…")
        self.bar.setValue(round(100 * self._loader.fraction))
        self.setVisible(self._loader.busy)
