"""Reads one table at a time for a view."""

from pathlib import Path

from PySide6.QtCore import Signal

from digitpad.workers.slot import Errand
from engine.data.locating import Role
from engine.data.reading import MNIST
from engine.jobs import tables


class Loader(Errand):
    began = Signal()

    def load(self, path: Path | None, role: Role) -> None:
        self.doing = f"Reading {path.name if path else MNIST.name}"
        self.start(tables.open_table, path, role)
        self.began.emit()
