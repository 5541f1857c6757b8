import os
import subprocess
import sys

import numpy as np
import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QInputDevice, QMouseEvent, QPointingDevice, QTabletEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from digitpad.state.history import MAX_STEPS
from tests.shapes import SHAPES, write_strokes
from tests.window.hands import LEFT, NONE, PLAIN, RIGHT, draw, mouse, pick, position


@pytest.fixture
def canvas(window):
    return window.draw.canvas


def test_the_bars_follow_the_pen_before_it_lifts(window, canvas, settled):
    assert settled() == [None, None]
    mouse(canvas, "press", (7, 6))
    mouse(canvas, "move", (21, 6))
    halfway = settled()
    mouse(canvas, "move", (12, 24))
    assert [bars.argmax() for bars in settled()] == [7, 7]
    assert not np.array_equal(halfway, settled())


def test_the_canvas_and_the_command_line_agree(canvas, settled, command, tmp_path):
    draw(canvas, *SHAPES[4])
    (line,) = command("read", write_strokes(tmp_path / "four.jsonl", SHAPES[4]), "--json")
    assert settled()[0] == pytest.approx(line["digits"][0]["probabilities"], abs=1e-4)


def test_a_late_answer_cannot_undo_clear(window, canvas, settled):
    answers = []
    window.session.canvas.answered.connect(lambda: answers.append(window.session.canvas.reading))
    draw(canvas, *SHAPES[0])
    window.draw.tools.clear.trigger()
    assert settled() == [None, None]
    assert not any(answer.opinions for answer in answers)


def test_undo_and_redo_cover_strokes_and_clear(window, canvas):
    page = window.draw.tools
    draw(canvas, *SHAPES[4])
    counts = []
    for action in (page.clear, page.undo, page.undo, page.redo, page.redo):
        action.trigger()
        counts.append(len(canvas.drawing.strokes))
    assert counts == [0, 2, 1, 2, 0]
    assert not page.redo.isEnabled()


@pytest.mark.parametrize("way", ["tool", "right button"])
def test_erasing_everything_leaves_no_answer(window, canvas, settled, way):
    draw(canvas, *SHAPES[1])
    if way == "tool":
        window.draw.tools.eraser.trigger()
    draw(canvas, *SHAPES[1], button=LEFT if way == "tool" else RIGHT)
    assert settled() == [None, None]
    assert not canvas.drawing.cells().any()


def test_a_pen_draws_and_its_other_end_erases(canvas):
    inks = []
    for end in (QPointingDevice.PointerType.Pen, QPointingDevice.PointerType.Eraser):
        stylus, able = QInputDevice.DeviceType.Stylus, QInputDevice.Capability.Position
        pen = QPointingDevice("pen", 1, stylus, end, able, 1, 1)
        for kind, cell, changed, held in (
            (QEvent.Type.TabletPress, (14, 4), LEFT, LEFT),
            (QEvent.Type.TabletMove, (14, 24), NONE, LEFT),
            (QEvent.Type.TabletRelease, (14, 24), LEFT, NONE),
            (QEvent.Type.TabletMove, (2, 2), NONE, NONE),
        ):
            place = position(canvas, cell)
            event = QTabletEvent(kind, pen, place, place, 1, 0, 0, 0, 0, 0, PLAIN, changed, held)
            QApplication.sendEvent(canvas, event)
        picture = canvas.drawing.cells()
        inks.append((picture[4:24, 13:15].min() > 150, picture[:, :10].any(), picture.any()))
    assert inks == [(True, False, True), (False, False, False)]


def test_a_finger_draws(canvas, settled):
    screen = QTest.createTouchDevice()
    for step, cell in zip(
        ("press", "move", "move", "release"), [*SHAPES[7][0], (12, 24)], strict=True
    ):
        touch = QTest.touchEvent(canvas, screen, False)
        getattr(touch, step)(0, position(canvas, cell).toPoint(), canvas).commit()
    assert len(canvas.drawing.strokes) == 1
    assert settled()[0].argmax() == 7


def test_a_touch_that_windows_repeats_as_a_mouse_is_drawn_once(canvas):
    place = position(canvas, (14, 14))
    press = QEvent.Type.MouseButtonPress
    QApplication.sendEvent(
        canvas, QMouseEvent(press, place, place, LEFT, LEFT, PLAIN, QTest.createTouchDevice())
    )
    assert canvas.drawing.strokes == ()


def test_a_burst_of_moves_keeps_every_point_and_is_read_at_its_start_and_end(
    qapp, window, canvas, settled
):
    assert not qapp.testAttribute(Qt.ApplicationAttribute.AA_CompressHighFrequencyEvents)
    settled()
    answers = []
    window.session.canvas.answered.connect(lambda: answers.append(window.session.canvas.reading))
    draw(canvas, [(7, 6), (14, 6), (21, 6), (12, 24)])
    assert settled()[0].argmax() == 7
    assert (len(canvas.drawing.strokes[0].points), len(answers)) == (4, 2)


def test_undo_is_bounded(window, canvas):
    for _ in range(MAX_STEPS):
        draw(canvas, *SHAPES[1])
        window.draw.tools.clear.trigger()
    steps = 0
    while window.draw.tools.undo.isEnabled():
        window.draw.tools.undo.trigger()
        steps += 1
    assert steps == MAX_STEPS


def test_the_keyboard_draws(qtbot, canvas, settled):
    for _ in range(14):
        qtbot.keyClick(canvas, Qt.Key.Key_Down, Qt.KeyboardModifier.ShiftModifier)
    assert settled()[0].argmax() == 1


def test_a_random_digit_reaches_the_models_as_it_is(wait, window, canvas, settled, mnist_test):
    window.draw.random_digit.trigger()
    wait(lambda: canvas.drawing.base is not None)
    settled()
    row = int(window.draw.caption.text().split()[1].replace(",", ""))
    assert np.array_equal(window.draw.answer.model_input.image, mnist_test.images[row - 1])


def test_any_run_can_be_swapped_in_and_a_disagreement_is_marked(train, window, canvas, settled):
    untrained = train("mlp", "classic", epochs=1, learning_rate=1e-6)
    window.session.runs.refresh()
    pick(window.draw.answer.slots[1].picker, untrained.record.name)
    marks = []
    for strokes in SHAPES.values():
        window.draw.tools.clear.trigger()
        draw(canvas, *strokes)
        left, right = settled()
        marks.append(window.draw.answer.disagreement.isVisible())
        assert marks[-1] == (left.argmax() != right.argmax())
    assert any(marks)


SCALED = """
import sys
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from digitpad.shell.app import open_window
from digitpad.workers.processes import Workers

window = open_window(QApplication([]), Workers())
canvas = window.draw.canvas
QTest.qWaitForWindowExposed(window)
corner = canvas.paper().bottomRight().toPoint()
for place in (corner - QPoint(30, 30), corner - QPoint(230, 30)):
    in_window = canvas.mapTo(window, place)
    QTest.mouseClick(window.windowHandle(), Qt.MouseButton.LeftButton, pos=in_window)
    picture = canvas.grab().toImage()
    print(picture.pixelColor(place * picture.devicePixelRatio()).lightness() > 128)
print(picture.devicePixelRatio(), "torch" in sys.modules)
window.session.workers.close()
"""


@pytest.mark.parametrize("scale", ["1.0", "1.5", "2.0"])
def test_ink_lands_under_the_pointer_and_the_window_never_loads_torch(scale):
    environment = os.environ | {"QT_SCALE_FACTOR": scale}
    printed = subprocess.check_output([sys.executable, "-c", SCALED], env=environment, text=True)
    assert printed.split() == ["True", "True", scale, "False"]
