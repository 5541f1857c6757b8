"""Starts the window's process. The order of its imports is what makes it start quickly."""

import signal
import sys

from digitpad.shell.system import window_obstacle


def main() -> None:
    if obstacle := window_obstacle():  # importing Qt would fail over it
        print(obstacle, file=sys.stderr)
        sys.exit(2)
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Python's own handler cannot interrupt Qt's loop

    from PySide6.QtWidgets import QApplication

    from digitpad.workers.processes import Workers

    application, workers = QApplication(sys.argv), Workers()
    # The predictor loads torch on another core while this process loads the widgets.
    workers.predictor.start("digitpad_engine.jobs.reading")

    from digitpad.shell.app import open_window

    _window = open_window(application, workers)  # the name keeps it alive
    sys.exit(application.exec())
