"""Starts the app as a user does, draws at once, and prints a line at each milestone."""

from digitpad.shell import app


def open_and_draw(application, open_window=app.open_window):
    window = open_window(application)

    from PySide6.QtCore import Qt
    from PySide6.QtTest import QTest

    QTest.qWaitForWindowExposed(window)
    canvas = window.draw.canvas
    QTest.mouseClick(canvas, Qt.MouseButton.LeftButton)
    canvas.repaint()
    assert canvas.drawing.strokes
    print("takes strokes", flush=True)

    def finish():
        if window.draw.answer.slots[1].bars.probabilities is not None:
            window.repaint()
            print("predicts", flush=True)
            window.close()

    window.draw.reader.answered.connect(finish)
    return window


if __name__ == "__main__":
    app.open_window = open_and_draw
    app.main()
