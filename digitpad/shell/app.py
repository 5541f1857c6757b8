"""Builds the parts of the window's process and hands them to each other."""

import gc
import signal
import sys
from typing import TYPE_CHECKING

from digitpad.shell.system import window_obstacle

if TYPE_CHECKING:
    from PySide6.QtWidgets import QApplication

    from digitpad.shell.window import Window


def open_window(application: "QApplication") -> "Window":
    from digitpad.workers.processes import Workers

    # The predictor loads torch on another core while this process loads the widgets.
    workers = Workers()
    workers.predictor.start("engine.nets.prediction")

    from digitpad.shell.crash_dialog import CrashDialog
    from digitpad.shell.window import Window
    from digitpad.state.session import Session
    from digitpad.widgets import theme
    from digitpad.widgets.lazy import build_when_idle
    from engine.jobs import scoring
    from engine.runs.store import Store

    theme.follow_system(application)
    window = Window(Session(Store.default(), workers))
    window.draw.ready.connect(lambda: workers.files.submit(scoring.prepare))
    window.draw.ready.connect(lambda: build_when_idle(window, lambda: window.draw.pen_is_active))
    crashes = CrashDialog(window, window.session.store.home / "digitpad.log")
    sys.excepthook = crashes.catch
    for worker in workers:
        worker.crashed.connect(crashes.report)
    application.aboutToQuit.connect(workers.close)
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
    _window = open_window(application)  # the name keeps it alive
    sys.exit(application.exec())
