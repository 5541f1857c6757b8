"""Starts the app as a user does, draws at once, and prints a line at each milestone."""

import sys
from importlib import import_module
from types import SimpleNamespace

from digitpad.shell import launch

APP = "digitpad.shell.app"


def open_and_draw(application, workers):
    del sys.modules[APP]
    window = import_module(APP).open_window(application, workers)

    from PySide6.QtTest import QTest

    from tests.window.hands import draw

    QTest.qWaitForWindowExposed(window)
    canvas = window.draw.canvas
    draw(canvas, [(14, 4), (14, 24)])
    canvas.repaint()
    assert canvas.drawing.strokes
    print("takes strokes", flush=True)

    def finish():
        if window.draw.answer.slots[1].bars.probabilities is not None:
            window.repaint()
            print("predicts", flush=True)
            window.close()

    window.session.canvas.answered.connect(finish)
    return window


if __name__ == "__main__":
    # A stand-in, so that the real module is still imported at its usual moment.
    sys.modules[APP] = SimpleNamespace(open_window=open_and_draw)
    launch.main()
