from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QGuiApplication

from tests.shapes import SHAPES, drawing_of, side_by_side
from tests.window.hands import LEFT, choose_menu, draw, mouse


def test_doubt_waits_for_the_pen_to_rest_and_keeps_the_guess(window, settled, wait):
    canvas, answer = window.draw.canvas, window.draw.answer
    mouse(canvas, "press", (4, 6))
    for cell in ((9, 22), (14, 10), (19, 22), (24, 6)):
        mouse(canvas, "move", cell)
        settled()
        assert "Not sure" not in answer.headline.text()
    mouse(canvas, "release", (24, 6))
    wait(lambda: answer.headline.text() == "Not sure this is a digit")
    assert answer.digit.text() == str(settled()[0].argmax())


def test_a_number_is_boxed_clicked_and_copied(window, settled):
    canvas = window.draw.canvas
    draw(canvas, *(each.points.tolist() for each in drawing_of(side_by_side("37"), 0.6).strokes))
    assert settled()[0].argmax() == 3
    assert [frame.text for frame in canvas.frames] == ["3", "7"]
    draw(canvas, [(20, 9)])
    assert (settled()[0].argmax(), len(canvas.drawing.strokes)) == (7, 2)
    choose_menu(window, "Edit", "Copy the Numbers")
    assert QGuiApplication.clipboard().text() == "37"


def test_a_single_click_gives_no_digit(window, settled):
    draw(window.draw.canvas, [(9, 9), (9.2, 9.1)])
    assert settled() == [None, None]


def test_why_follows_the_clicked_bar_and_look_alikes_open(qtbot, window, wait, mnist):
    draw(window.draw.canvas, *SHAPES[7])
    why, bars = window.draw.answer.why, window.draw.answer.slots[1].bars
    wait(lambda: "speaks for 7" in why.evidence.meaning.text())
    qtbot.mouseClick(bars, LEFT, pos=QPoint(30, bars.height() // 4))
    wait(lambda: "speaks for 2" in why.evidence.meaning.text())
    why.switch.group.buttons()[1].click()
    wait(lambda: why.alikes.gallery.count)
    example = why.alikes.gallery.example
    assert example.label == mnist.labels[example.row - 1] == 7
    qtbot.keyClick(why.alikes.gallery, Qt.Key.Key_Return)
    assert window.draw.caption.text().startswith(f"Row {example.row:,} of MNIST")
