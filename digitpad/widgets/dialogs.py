"""The stock dialogs that several views open."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget


def message_box(parent: QWidget, title: str, text: str) -> QMessageBox:
    box = QMessageBox(parent)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setWindowTitle(title)
    box.setText(text)
    return box


def confirm(parent: QWidget, action: str, question: str, respond: Callable[[], object]) -> None:
    box = message_box(parent, action, question)
    box.addButton(action, QMessageBox.ButtonRole.AcceptRole).clicked.connect(lambda: respond())
    box.setDefaultButton(box.addButton(QMessageBox.StandardButton.Cancel))
    box.open()


def ask_for_table(parent: QWidget, title: str, start: str = "") -> Path | None:
    kinds = (
        "Digit tables (*.csv *.tsv *.txt *.npy *.npz *.parquet *.zip *.gz *.bz2 *.xz *.zst "
        "*ubyte *.jsonl);;All files (*)"
    )
    name, _ = QFileDialog.getOpenFileName(parent, title, start, kinds)
    return Path(name) if name else None
