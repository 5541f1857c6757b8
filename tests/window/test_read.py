import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox

from digitpad.state import pages as page_state
from tests.shapes import STRANGE, ink_of, on_paper, side_by_side
from tests.window.hands import LEFT, choose_menu, draw, drop, open_tab, press

pytest.importorskip("rapidocr")

# A plus sign is none of ours, so the number that holds it must be doubted.


@pytest.fixture
def rows(window, wait):
    def rows():
        wait(lambda: not window.session.pages.busy)
        return window.session.pages.current.rows()

    return rows


@pytest.fixture
def picture(tmp_path):
    def picture(text, name="page.png"):
        on_paper(ink_of(text, 4, 5)).save(path := tmp_path / name)
        return path

    return picture


@pytest.fixture
def pad(window):
    open_tab(window.tabs, "Read")
    return window.read.pad


@pytest.mark.parametrize("way", ["drop", "paste"])
def test_a_picture_comes_here_and_its_cells_and_ink_select_each_other(
    qtbot, window, wait, rows, picture, way
):
    path, pages = picture("40 3.1\n17 -73"), window.session.pages
    if way == "drop":
        drop(window, path)
    else:
        QGuiApplication.clipboard().setImage(QImage(path))
        choose_menu(window, "Edit", "Paste a Picture")
    assert rows() == [["40", "3.1"], ["17", "-73"]]
    wait(lambda: pages.preview)
    view, results = window.read.picture, window.read.results
    assert view.isVisible()
    qtbot.mouseClick(
        view.viewport(),
        LEFT,
        pos=view.area_of(pages.current.content((1, 1)).box).center().toPoint(),
    )
    assert results.table.currentIndex().data() == "-73"
    qtbot.keyClick(results.table, Qt.Key.Key_Left)
    assert pages.cell == (1, 0)
    results.digits.select(1)
    qtbot.keyClick(results.digits, Qt.Key.Key_Return)
    wait(lambda: window.draw.answer.digit.text() == "7")
    assert window.tabs.currentWidget() is window.draw


def test_tab_finds_the_doubtful_cell_and_typing_corrects_it(
    qtbot, window, pad, rows, tmp_path, monkeypatch
):
    draw(pad, *side_by_side("\n\n007"), *STRANGE)
    assert rows()[1] == ["007"]
    table = window.read.results.table
    for start in (pad, table):
        start.setFocus()
        window.session.pages.select(None)
        qtbot.keyClick(start, Qt.Key.Key_Tab)
        assert window.session.pages.cell == (0, 0)
    qtbot.keyClick(table, "=")
    qtbot.keyClicks(QApplication.focusWidget(), "3+7")
    qtbot.keyClick(QApplication.focusWidget(), Qt.Key.Key_Tab)
    assert "doubtful" not in window.read.results.summary.text()

    window.read.tools.clear.trigger()
    assert rows() == []
    window.read.tools.undo.trigger()
    assert rows()[0][0] == "=3+7"
    choose_menu(window, "Edit", "Copy the Numbers")
    copied = QGuiApplication.clipboard().mimeData()
    assert copied.text().split() == ["'=3+7", "007"]
    assert 'sdnum="0;0;@">007<' in copied.html()

    assert not window.close()
    press(window.findChild(QMessageBox), "Go back")
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: ("out.csv", ""))
    choose_menu(window, "File", "Save the Numbers…")
    assert (tmp_path / "out.csv").read_text().replace(",", "").split() == ["'=3+7", "007"]
    assert window.close()


@pytest.mark.parametrize(
    ("entry", "answer"), [("Close the Page", "Close"), ("Turn the Picture", "Turn")]
)
def test_corrections_are_not_lost_without_a_question(window, wait, rows, picture, entry, answer):
    pages = window.session.pages
    drop(window, picture("43"))
    rows()
    wait(lambda: pages.preview)
    pages.correct((0, 0), "48")
    choose_menu(window, "Edit", entry)
    assert rows() == [["48"]]
    press(window.findChild(QMessageBox), answer)
    assert rows() != [["48"]]


def test_a_folder_is_a_list_of_pages_that_a_bad_file_does_not_stop(
    window, wait, rows, picture, tmp_path, monkeypatch
):
    monkeypatch.setattr(page_state, "DETAILED", 1)
    (tmp_path / "scans").mkdir()
    for n, text in enumerate(("13", "40", "77", "31")):
        picture(text, f"scans/{n}.png")
    (tmp_path / "scans/1.heic").write_text("nothing")
    drop(window, tmp_path / "scans")
    pages = window.session.pages
    assert rows() == [["13"]]
    assert [cells for _, cells in pages.results()] == [[["13"]], [["40"]], [["77"]], [["31"]]]
    assert "1.heic is not" in pages.sheets[2].error
    assert pages.sheets[-1].writing.digits == []
    wait(lambda: window.read.sheets.count() == 6)
    window.read.sheets.setCurrentRow(5)
    assert (rows(), len(pages.current.writing.digits)) == ([["31"]], 2)


def test_cancel_leaves_the_other_pages_to_be_read_when_shown(window, rows, picture):
    pages = window.session.pages
    pages.listed.connect(
        lambda: len(pages.sheets) == 4 and pages.left_to_read > 2 and pages.cancel()
    )
    drop(window, *(picture("17", f"{n}.png") for n in range(3)))
    assert rows() == []
    press(window.read, "Read it")
    assert (rows(), pages.sheets[-1].writing) == ([["17"]], None)
