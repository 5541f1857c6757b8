"""The window loses nothing of the user's, and no failure goes unsaid."""

import pytest
from PySide6.QtWidgets import QFileDialog, QMessageBox

from digitpad_engine.data.edits import DROPPED
from digitpad_engine.errors import DigitpadError
from digitpad_engine.ink.samples import Sample
from tests.shapes import SHAPES, ink_of, on_paper
from tests.window.hands import choose_menu, draw, drop, open_tab, press


def test_two_windows_keep_each_others_row_edits(launch, mnist):
    first, second = (launch().session.edits for _ in range(2))
    table = mnist.summary.fingerprint
    assert first.labels(table) == second.labels(table) == {}
    first.edit(table, 1, 7)
    second.edit(table, 2, DROPPED)
    first.edit(table, 3, 4)
    second.edit(table, 3, 5)
    assert first.labels(table) == second.labels(table) == {1: 7, 2: DROPPED, 3: 5}
    first.undo(table)
    first.undo(table)
    assert second.labels(table) == {2: DROPPED, 3: 5}


def test_a_collections_row_is_not_edited_once_another_window_has_moved_it(launch, mnist):
    first = launch().session.samples
    first.keep([Sample(image, 1) for image in mnist.images[:3]])
    second = launch().session.samples
    second.edit(second.collection, 0, DROPPED)
    with pytest.raises(DigitpadError, match="changed elsewhere"):
        first.edit(first.collection, 1, DROPPED)
    assert first.collection.count() == 2


@pytest.mark.parametrize("way", ["button", "drop"])
def test_a_table_opened_on_the_data_tab_is_the_one_to_train_on(
    window, wait, kaggle, monkeypatch, way
):
    open_tab(window.tabs, "Data")
    page, table = window.data.view, window.session.table
    for name in ("train.csv", "test.csv"):
        path = kaggle / name
        monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_, path=path: (str(path), ""))
        if way == "drop":
            drop(window, path)
        else:
            wait(lambda: page.source)
            press(page, "Open…")
        wait(lambda path=path: page.source and page.source.path == path)
        assert (table.summary.name, table.test.name) == ("train.csv", "test.csv")
    assert window.tabs.currentWidget() is window.data


@pytest.mark.parametrize("leave_for", ["Why", "Train"])
def test_fooling_ends_with_its_view(window, settled, leave_for):
    draw(window.draw.canvas, *SHAPES[7])
    press(window.draw, "Fool it")
    slider = window.draw.answer.why.fooling.view.sliders["rotate"]
    slider.setValue(slider.maximum())
    assert settled()[0].argmax() != 7
    if leave_for == "Why":
        press(window.draw, "Why")
    else:
        open_tab(window.tabs, leave_for)
    assert (settled()[0].argmax(), slider.value()) == (7, 0)


def test_a_save_dialogs_yes_does_not_replace_an_input(window, wait, kaggle, monkeypatch):
    table = kaggle / "train.csv"
    before = table.read_bytes()
    drop(window, table)
    wait(lambda: window.session.table.opened)
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(table), ""))
    choose_menu(window, "File", "Export Model…")
    press(window.model_export, "Export…")
    assert "inputs" in window.findChild(QMessageBox).text()
    assert not window.model_export.slot.busy
    assert table.read_bytes() == before


def test_the_export_dialog_asks_before_it_replaces_the_probabilities(train, launch, wait, kaggle):
    train(epochs=1)
    (beside := kaggle / "submission-probabilities.csv").write_text("mine")
    window = launch()
    choose_menu(window, "File", "Export Kaggle Submission…")
    dialog = window.export
    dialog.test.setText(str(kaggle / "test.csv"))
    dialog.probabilities.setChecked(True)
    press(dialog, "Export")
    assert (dialog.busy, beside.read_text()) == (False, "mine")
    press(dialog, "Replace it")
    wait(lambda: "Wrote" in dialog.notice.message.text())
    assert beside.read_text().startswith("ImageId,0,1")


def test_a_preview_that_fails_says_why(window, wait, tmp_path):
    on_paper(ink_of("47", 4, 5)).save(path := tmp_path / "page.png")
    pages = window.session.pages
    drop(window, path)
    wait(lambda: pages.preview and not pages.busy)
    path.unlink()
    pages.show(pages.current)
    wait(window.read.notice.isVisible)
    assert "page.png" in window.read.notice.message.text()
    assert pages.current.rows() == [["47"]]


def test_a_search_for_devices_that_fails_says_so_and_can_be_repeated(window, wait, workers):
    device = window.session.device
    wait(lambda: device.found and not workers.trainer.busy)
    device.find()
    workers.trainer.process.kill()
    workers.trainer.process.waitForFinished()
    assert "search for a GPU failed" in window.train.notice.message.text()
    open_tab(window.tabs, "Train")
    press(window.train.notice, "Try again")
    wait(lambda: device.found.cuda_obstacle != "the search for it failed")
