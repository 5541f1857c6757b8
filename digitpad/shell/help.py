"""The Help menu's boxes."""

import platform
import re
from importlib.metadata import version

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QBoxLayout, QDialog, QMenu, QTextBrowser, QWidget

from digitpad.text.tables import Table
from digitpad.widgets.dialogs import message_box
from digitpad.widgets.parts import MARGIN, STRETCH, button, column, row
from digitpad.widgets.table import TablePanel
from digitpad_engine.api.training import Devices
from digitpad_engine.files import ASSETS
from digitpad_engine.runs.store import Store

DOCS = ASSETS.with_name("docs")
LIBRARIES = ("torch", "PySide6-Essentials", "pyqtgraph", "numpy", "pandas")
OTHER_KEYS = (
    ("Canvas", "Move the pen", "Arrow keys"),
    ("Canvas", "Draw", "Shift+arrow keys"),
    ("Canvas", "Keep the drawing as that digit", "0 to 9"),
    ("Bars", "Ask why about a digit", "0 to 9"),
    ("Numbers", "Go to the next doubtful one", "Tab"),
    ("Numbers", "Accept it as it is", "Enter"),
    ("Runs", "Delete the run", "Del"),
    ("Gallery", "Open on the canvas", "Enter"),
    ("Gallery", "Relabel the image, or drop it", "0 to 9, Del"),
)


def show_guide(parent: QWidget) -> None:
    pages = QTextBrowser(openExternalLinks=True)
    pages.setAccessibleName("User guide")
    # The window itself is at hand, and its screenshots would not fit.
    pages.sourceChanged.connect(
        lambda url: pages.setMarkdown(
            re.sub(r"!\[.*?\]\(.*?\)", "", (DOCS / url.fileName()).read_text("utf-8"))
        )
    )
    pages.setSearchPaths([str(DOCS)])
    pages.setSource(QUrl("guide.md"))
    buttons = row(button("Back", pages.backward), STRETCH)
    _show(parent, "User Guide", pages, buttons, 820)


def _show(parent: QWidget, title: str, content: QWidget, buttons: QBoxLayout, width: int) -> None:
    dialog = QDialog(parent)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setWindowTitle(title)
    buttons.addWidget(button("Close", dialog.reject))
    dialog.setLayout(column(content, buttons, margin=MARGIN))
    dialog.resize(width, 600)
    dialog.open()


def show_shortcuts(parent: QWidget, menus: list[QMenu]) -> None:
    rows = [
        (menu.menuAction().iconText(), action.text().replace("&", ""), keys)
        for menu in menus
        for action in menu.actions()
        if (keys := action.shortcut().toString(QKeySequence.SequenceFormat.NativeText))
    ]
    panel = TablePanel("Keyboard shortcuts", widths=(90, 260))
    panel.show_table(Table(["Where", "What", "Keys"], [*rows, *OTHER_KEYS]))
    _show(parent, "Keyboard Shortcuts", panel, row(STRETCH), 540)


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
