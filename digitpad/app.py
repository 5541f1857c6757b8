"""Builds the parts of the window's process and hands them to each other."""

import gc
import signal
import sys
from typing import TYPE_CHECKING

from digitpad.system import window_obstacle

if TYPE_CHECKING:
    from PySide6.QtWidgets import QApplication

    from digitpad.window import Window


def open_window(application: "QApplication") -> "Window":
    from digitpad.workers import Workers

    # The predictor loads torch on another core while this process loads the widgets.
    workers = Workers()
    workers.predictor.start("engine.nets.prediction")

    from digitpad.session import Session
    from digitpad.widgets import theme
    from digitpad.window import Window
    from engine.runs.store import Store

    theme.follow_system(application)
    window = Window(Session(Store.default(), workers))
    window.draw.ready.connect(lambda: workers.files.start("engine.jobs.tables"))
    window.show()
    gc.freeze()  # or each full collection walks all that was imported, and the pen stutters
    return window


def main() -> None:
    if obstacle := window_obstacle():
        print(obstacle, file=sys.stderr)
        sys.exit(2)

    from PySide6.QtWidgets import QApplication

    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Python's own handler cannot interrupt Qt's loop
    application = QApplication(sys.argv)
    application.setApplicationName("Digitpad")
    window = open_window(application)
    status = application.exec()
    window.session.workers.close()
    sys.exit(status)
