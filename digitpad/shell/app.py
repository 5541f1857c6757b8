"""Builds the parts of the window's process and hands them to each other."""

import gc
import sys

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from digitpad.shell.crash_dialog import CrashDialog
from digitpad.shell.window import Window
from digitpad.state.session import Session
from digitpad.widgets.lazy import build_when_idle
from digitpad.workers.processes import Workers
from digitpad_engine.runs.store import Store


def configure(application: QApplication) -> None:
    application.setApplicationName("Digitpad")
    # Qt would merge the pointer's moves while the window is busy, and a stroke lose its corners.
    application.setAttribute(Qt.ApplicationAttribute.AA_CompressHighFrequencyEvents, False)
    application.setStyle("Fusion")


def open_window(application: QApplication, workers: Workers) -> Window:
    configure(application)
    window = Window(session := Session(Store.default(), workers))
    session.canvas.ready.connect(session.warm_up)
    session.canvas.ready.connect(lambda: build_when_idle(window, lambda: window.draw.pen_is_active))
    crashes = CrashDialog(window, session.store.home / "digitpad.log")
    sys.excepthook = crashes.catch
    for worker in workers:
        worker.crashed.connect(crashes.report)
    application.aboutToQuit.connect(workers.close)
    window.show()
    gc.freeze()  # or each full collection walks all that was imported, and the pen stutters
    return window
