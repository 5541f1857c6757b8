"""Acting on what the window shows: samples, teaching, edits, the queue, combining and the log."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog

from digitpad_engine.ink.samples import read_samples
from digitpad_engine.runs.drafts import UnsavedRunError
from digitpad_engine.runs.run import Contents, Run
from tests.shapes import SHAPES, side_by_side
from tests.window.hands import LEFT, choose_from, choose_menu, draw, drop, open_tab, pick, press


@pytest.fixture
def collection(window):
    return window.session.samples.collection


def labels_in(collection):
    return [sample.label for sample in read_samples(collection.path)]


def test_a_misread_drawing_is_kept_and_taught(qtbot, window, wait, settled, collection):
    page = window.draw
    draw(page.canvas, *SHAPES[7])
    assert settled()[1].argmax() == 7
    qtbot.keyClick(page.canvas, "1")
    assert page.canvas.drawing.untouched
    assert read_samples(collection.path)[0].ink.strokes[0].points.shape == (3, 2)
    choose_from(page.teaching.teach, "Teach Built-in MLP from 1 sample")
    wait(lambda: page.notice.isVisible())
    page.tools.undo.trigger()
    assert [each.argmax() for each in settled()] == [7, 1]
    assert page.answer.slots[1].picker.currentText() == "Built-in MLP + My handwriting"
    window.session.runs.select(window.session.canvas.runs[1].id)
    assert window.train.results.detail.text().startswith("Taught")


def test_the_guided_mode_asks_for_each_digit_and_samples_can_be_mended(
    qtbot, window, wait, settled, collection
):
    page = window.draw
    choose_from(page.teaching.teach, "Ask for Each Digit in Turn")
    for digit in (0, 1):
        assert page.teaching.request.text() == f"Write a {digit}"
        draw(page.canvas, *SHAPES[digit])
        settled()
        qtbot.keyClick(page.canvas, Qt.Key.Key_Return)
    press(page, "Finish")
    choose_from(page.teaching.teach, "Browse the Samples")
    rows = window.data.view.all_rows.view
    wait(lambda: rows.gallery.count == 2)
    qtbot.keyClick(rows.gallery, "6")
    wait(lambda: rows.gallery.example.label == 6)
    qtbot.keyClick(rows.gallery, Qt.Key.Key_Delete)
    wait(lambda: rows.gallery.count == 1)
    assert labels_in(collection) == [1]
    for _ in range(2):
        press(rows, "Undo")
    wait(lambda: rows.gallery.count == 2)
    assert labels_in(collection) == [0, 1]


def test_a_corrected_cell_offers_its_digits(window, wait, collection):
    pages = window.session.pages
    open_tab(window.tabs, "Read")
    draw(window.read.pad, *side_by_side("47"))
    wait(lambda: not pages.busy)
    pages.correct((0, 0), "41")
    press(window.read, "Keep")
    assert labels_in(collection) == [4, 1]
    assert [len(sample.ink.strokes) for sample in read_samples(collection.path)] == [2, 1]
    press(window.read, "Undo")
    assert collection.count() == 0


def test_a_taught_run_that_the_store_cannot_take_is_saved_elsewhere(
    train, window, monkeypatch, tmp_path
):
    run = train(widths=(16,), epochs=1)
    contents = Contents(
        run.weights(), [], run.validation(), run.training_hashes(), run.training_sketches()
    )
    window.session.samples.teaching.failed.emit(
        UnsavedRunError("The disk is full.", "taught", run.record, contents)
    )
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(tmp_path))
    press(window.tabs.currentWidget(), "Save it elsewhere…")
    assert Run.open(tmp_path / "taught").weights().keys() == run.weights().keys()


def test_one_click_teaches_styles(train, window, wait):
    assert not window.draw.teaching.styles.isVisible()
    run = train(widths=(16,), epochs=1)
    window.session.runs.refresh()
    window.session.canvas.use(run)
    press(window.draw, "Learn styles")
    wait(lambda: window.session.canvas.runs[1].record.parents == (run.id,))
    assert not window.draw.teaching.styles.isVisible()


def test_rows_are_edited_by_key_kept_and_trained_on(
    qtbot, train, launch, wait, monkeypatch, tmp_path
):
    run, window = train(epochs=1), launch()
    open_tab(window.tabs, "Train")
    open_tab(window.train.results.tabs, "Mistakes")
    view = window.train.results.mistakes.view
    first = view.gallery.example
    for key in (str(first.probabilities.argmax()), Qt.Key.Key_Delete, Qt.Key.Key_Delete):
        qtbot.keyClick(view.gallery, key)
    press(view, "Undo")
    assert view.edits.label.text().startswith("1 row relabelled and 1 row dropped")
    edits = launch().session.edits.of(run.record.data.fingerprint)
    assert (first.row - 1, first.probabilities.argmax()) in edits.changes

    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "new.csv"), ""))
    choose_from(view.edits.use, "Save as a New CSV…")
    wait(lambda: "Saved 999 rows" in view.edits.notice.message.text())
    window.session.choices.follow(run.record.plan.settings, "epochs", 1)
    choose_from(view.edits.use, "Train on It")
    wait(lambda: window.train.run not in (run, None))
    assert window.train.run.record.plan.edits == edits
    assert window.train.run.record.validation_accuracy == run.record.validation_accuracy


def test_trainings_queue_and_selected_runs_combine(qtbot, window, training, wait, kaggle):
    page = window.train
    drop(window, kaggle / "train.csv")
    wait(lambda: not window.session.table.loading.busy)
    pick(page.choices.recipes, "Quick")
    page.choices.advanced.numbers["epochs"].setValue(1)
    page.start.trigger()
    page.choices.models.buttons()[1].click()
    page.choices.advanced.numbers["epochs"].setValue(1)
    page.choices.advanced.numbers["seeds"].setValue(2)
    press(page, "Queue")
    assert page.setup.queued.text() == "1 queued"
    wait(lambda: not training.active)
    names = ["MLP quick, 1 epoch, seed 1", "MLP quick, 1 epoch", "CNN quick, 1 epoch"]
    assert [entry.name for entry in page.runs.entries[:3]] == names
    place = page.runs.visualItemRect(page.runs.item(2)).center()
    qtbot.mouseClick(page.runs.viewport(), LEFT, Qt.KeyboardModifier.ControlModifier, place)
    open_tab(page.results.tabs, "Robustness")
    wait(lambda: len(page.results.robustness.view.plots["shift"].points) == 2)
    press(page, "Combine 2 runs")
    wait(lambda: page.run.record.origin == "combined")
    assert page.results.score_kind.text() == "validation accuracy on 100 rows"
    for title in ("Curves", "Mistakes", "Model", "Compare"):
        open_tab(page.results.tabs, title)
    assert " combine " in page.results.model.view.command.text()


def test_the_log_takes_a_leaderboard_score(train, command, kaggle, window, store):
    command("submit", train(epochs=1).id, kaggle)
    choose_menu(window, "File", "Submissions…")
    cell = window.log.table.currentItem()
    cell.setText("0.9")
    cell.setText("soon")
    assert "not a score" in window.log.notice.message.text()
    assert cell.text() == "90.000%"
    assert [each.leaderboard for each in store.notes.submissions().entries.values()] == [0.9]


def test_the_model_dialog_names_the_file_in_its_lines(window, wait, monkeypatch, tmp_path):
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "m.onnx"), ""))
    choose_menu(window, "File", "Export Model…")
    press(window.model_export, "Export…")
    wait(lambda: window.model_export.notice.isVisible())
    assert repr(str(tmp_path / "m.onnx")) in window.model_export.lines.toPlainText()
    assert (tmp_path / "m.onnx").stat().st_size > 10**6
