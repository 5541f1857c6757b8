"""The Help menu's two boxes."""

import platform
from importlib.metadata import version

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QDialog, QMenu, QWidget

from digitpad.text.tables import Table
from digitpad.widgets.dialogs import message_box
from digitpad.widgets.parts import MARGIN, STRETCH, button, column, row
from digitpad.widgets.table import TablePanel
from engine.api.training import Devices
from engine.runs.store import Store

LIBRARIES = ("torch", "PySide6-Essentials", "pyqtgraph", "numpy", "pandas")
OTHER_KEYS = (
    ("Canvas", "Move the pen", "Arrow keys"),
    ("Canvas", "Draw", "Shift+arrow keys"),
    ("Bars", "Ask why about a digit", "0 to 9"),
    ("Numbers", "Go to the next doubtful one", "Tab"),
    ("Numbers", "Accept it as it is", "Enter"),
    ("Runs", "Delete the run", "Del"),
    ("Gallery", "Open on the canvas", "Enter"),
)


def show_shortcuts(parent: QWidget, menus: list[QMenu]) -> None:
    rows = [
        (menu.menuAction().iconText(), action.text().replace("&", ""), keys)
        for menu in menus
        for action in menu.actions()
        if (keys := action.shortcut().toString(QKeySequence.SequenceFormat.NativeText))
    ]
    panel = TablePanel("Keyboard shortcuts", widths=(90, 260))
    panel.show_table(Table(["Where", "What", "Keys"], [*rows, *OTHER_KEYS]))
    dialog = QDialog(parent)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setWindowTitle("Keyboard Shortcuts")
    dialog.setLayout(column(panel, row(STRETCH, button("Close", dialog.reject)), margin=MARGIN))
    dialog.resize(540, 640)
    dialog.open()


def show_about(parent: QWidget, store: Store, devices: Devices | None) -> None:
    libraries = ", ".join(f"{name} {version(name)}" for name in LIBRARIES)
    device = "still being looked for"
    if devices:
        device = devices.cuda or f"{devices.cpu}. No CUDA: {devices.cuda_obstacle}"
    paragraphs = (
        f"Digitpad {version('digitpad')}",
        f"Python {platform.python_version()}, {libraries}",
        f"Device: {device}",
        f"Runs are kept in {store.home}",
        "MNIST is by Yann LeCun, Corinna Cortes and Christopher Burges, from NIST's data.",
        "Pictures are read with the help of RapidOCR and PaddleOCR's models (Apache 2.0).",
    )
    message_box(parent, "About Digitpad", "\n\n".join(paragraphs)).open()
