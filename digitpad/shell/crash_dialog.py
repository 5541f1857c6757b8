"""An unexpected exception gets a line in the log, and a dialog with its details."""

import sys
import traceback
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QObject
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMessageBox, QWidget

from digitpad.widgets.dialogs import message_box


class CrashDialog(QObject):
    def __init__(self, window: QWidget, log: Path) -> None:
        super().__init__(window)
        self._window, self._log = window, log
        self._open = False

    def catch(
        self, kind: type[BaseException], error: BaseException, trace: TracebackType | None
    ) -> None:
        self.report("".join(traceback.format_exception(kind, error, trace)))

    def report(self, details: str) -> None:
        print(details, file=sys.stderr)
        logged = ""
        with suppress(OSError):
            self._log.parent.mkdir(parents=True, exist_ok=True)
            with self._log.open("a", encoding="utf-8", errors="replace") as log:
                log.write(f"{datetime.now():%F %T}\n{details}\n")
            logged = f" The details are also in {self._log}."
        if self._open:  # a fault in painting would otherwise open boxes without end
            return
        self._open = True
        text = f"Digitpad met an error that it did not expect. Your runs are safe.{logged}"
        box = message_box(self._window, "Something went wrong", text)
        box.setDetailedText(details)
        copy = box.addButton("Copy the details", QMessageBox.ButtonRole.ActionRole)
        copy.clicked.connect(lambda: QGuiApplication.clipboard().setText(details))
        box.setEscapeButton(box.addButton(QMessageBox.StandardButton.Close))
        box.finished.connect(self._closed)
        box.open()

    def _closed(self) -> None:
        self._open = False
