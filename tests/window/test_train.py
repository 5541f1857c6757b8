import numpy as np
import psutil
import pytest
import torch
from PySide6.QtCore import QPointF
from PySide6.QtWidgets import QFileDialog, QInputDialog, QMessageBox

from tests.shapes import SHAPES
from tests.window.hands import choose_menu, draw, drop, pick, press


@pytest.fixture
def page(window, wait, kaggle):
    drop(window, kaggle / "test.csv", kaggle / "train.csv")
    wait(lambda: not window.session.table.loading.busy)
    window.train.choices.models.buttons()[1].click()
    return window.train


@pytest.fixture
def busy(training, page, wait):
    """The Train tab, in the middle of a training that would take very long."""
    page.choices.advanced.numbers["epochs"].setValue(10_000)
    page.start.trigger()
    wait(lambda: len(training.history) > 3)
    return page


def test_the_window_and_the_command_line_train_the_same_model(
    training, page, wait, command, kaggle, store
):
    pick(page.choices.devices, "CPU")
    page.choices.advanced.numbers["epochs"].setValue(2)
    page.choices.advanced.widths.setText("32 16")
    page.choices.models.checkedButton().click()  # the same model again changes nothing
    page.start.trigger()
    wait(lambda: not training.active)
    options = ("--model", "mlp", "--epochs", 2, "--widths", "32,16", "--device", "cpu", "--json")
    theirs = store.find(command("train", kaggle, *options)[-1]["run"]).weights()
    assert all(np.array_equal(theirs[name], ours) for name, ours in page.run.weights().items())


def test_a_bad_file_or_setting_is_named_and_changes_nothing(training, window, page, wait, kaggle):
    table = window.session.table.opened
    drop(window, kaggle / "test.csv")
    wait(lambda: not window.session.table.loading.busy)
    assert "no column named label" in page.notice.message.text()
    assert window.session.table.opened is table
    page.choices.advanced.widths.setText("wide")
    page.start.trigger()
    assert "layer widths" in page.notice.message.text()
    assert not training.active


def test_pause_holds_and_stop_keeps_a_run(training, qtbot, busy, wait):
    busy.pause.trigger()

    def stands_still():
        points = len(training.history)
        qtbot.wait(300)
        return len(training.history) == points

    wait(stands_still)
    points = len(training.history)
    press(busy, "Resume")
    wait(lambda: len(training.history) > points and "images/s" in busy.setup.status.text())
    busy.stop.trigger()
    wait(lambda: not training.active)
    assert busy.run.record.stopped
    assert "Stopped" in busy.runs.currentItem().text()


def test_drawing_loading_and_exporting_go_on_during_training(
    training, train, window, busy, wait, settled, kaggle
):
    busy.pause.trigger()  # the trainer's queue is blocked for good, so nothing may depend on it
    train()
    window.session.runs.refresh()
    draw(window.draw.canvas, *SHAPES[7])
    assert settled()[0].argmax() == 7
    drop(window, kaggle)
    wait(lambda: window.session.table.opened.source.path == kaggle)
    busy.export.trigger()
    window.export.export.click()
    wait((kaggle / "submission.csv").exists)
    assert training.active


@pytest.mark.parametrize(
    ("answer", "runs"),
    [("Keep training", 0), ("Save it so far and quit", 1)],
)
def test_closing_during_training_asks_first(window, busy, wait, store, answer, runs):
    window.close()
    assert window.isVisible()
    press(window.findChild(QMessageBox), answer)
    wait(lambda: window.isVisible() == (answer == "Keep training"))
    assert len(store.listing().runs) == 2 + runs


def test_a_killed_trainer_is_reported_and_replaced(training, window, busy, wait):
    window.session.workers.trainer.process.kill()
    wait(lambda: not training.active)
    assert "ended unexpectedly" in busy.notice.message.text()
    busy.choices.advanced.numbers["epochs"].setValue(1)
    busy.start.trigger()
    wait(lambda: not training.active)
    assert not busy.run.record.stopped


def test_runs_are_listed_renamed_used_deleted_and_restored(train, launch, monkeypatch):
    run = train()
    window = launch()
    page, picker = window.train, window.draw.answer.slots[1].picker
    assert page.run == run
    monkeypatch.setattr(QInputDialog, "getText", lambda *_, **__: ("<i>Mine</i>", True))
    choose_menu(window, "Run", "Rename…")
    assert page.results.title.text() == "<i>Mine</i>"
    choose_menu(window, "Run", "Use on the Draw Tab")
    assert picker.run.id == run.id
    choose_menu(window, "Run", "Delete")
    assert (page.run.id, picker.run.id) == ("builtin-cnn", "builtin-mlp")
    page.notice.buttons[0].click()
    assert page.run.record.name == "<i>Mine</i>"


def test_a_refitted_run_shows_its_parents_score_as_such(train, launch, wait):
    parent = train()
    page = (window := launch()).train
    page.refit.trigger()
    wait(lambda: not window.session.training.active)
    assert page.run.record.refit_of == parent.id
    assert parent.record.score.startswith(page.results.score.text())
    assert "parent run, on 100 rows" in page.results.score_kind.text()


def test_hovering_reads_a_curve(train, launch):
    first = train().history()[0]
    window = launch()
    window.tabs.setCurrentWidget(window.train)
    plot = window.train.results.curves.view.accuracy
    plot.view.scene().sigMouseMoved.emit(plot.item.vb.mapViewToScene(QPointF(first.epoch, 1)))
    assert plot.readout.text().endswith(f"Validation {first.validation_accuracy:.2%}")


def test_devices_are_named_and_recipes_get_estimates(page, wait):
    wait(lambda: "about" in page.choices.recipes.currentText())
    devices = page.choices.devices
    wait(lambda: "·" in devices.itemText(2))
    assert devices.model().item(2).isEnabled() == torch.cuda.is_available()


def test_export_never_defaults_to_a_built_in_run_and_refuses_one(window, page, wait, kaggle):
    page.runs.setCurrentRow(0)
    page.export.trigger()
    dialog = window.export
    assert (dialog.picker.run, dialog.export.isEnabled()) == (None, False)
    dialog.picker.choose("builtin-cnn")
    dialog.export.click()
    wait(lambda: not dialog.busy)
    assert "trained on 300 of the 300" in dialog.notice.message.text()
    assert [button.text() for button in dialog.notice.buttons] == [
        "Train on train.csv",
        "Export anyway",
    ]
    assert not (kaggle / "submission.csv").exists()
    press(dialog, "Export anyway")
    wait((kaggle / "submission.csv").exists)


@pytest.mark.parametrize("role", ["predictor", "files"])
def test_a_killed_worker_is_reported_and_replaced(train, window, page, wait, settled, kaggle, role):
    train()
    window.session.runs.refresh()
    page.export.trigger()
    notice = window.draw.notice if role == "predictor" else window.export.notice

    def work():
        draw(window.draw.canvas, *SHAPES[7])
        window.export.export.click()

    worker = getattr(window.session.workers, role)
    psutil.Process(worker.process.processId()).suspend()  # so that it dies in the middle of its job
    work()
    worker.process.kill()
    wait(lambda: "ended unexpectedly" in notice.message.text())
    wait(lambda: not window.export.busy)
    work()
    wait((kaggle / "submission.csv").exists)
    assert settled()[0].argmax() == 7
    assert window.draw.notice.isHidden()


def test_a_model_that_the_store_cannot_take_is_saved_elsewhere(
    training, window, busy, wait, store, tmp_path, monkeypatch
):
    (runs := store.home / "runs").rmdir()
    runs.touch()
    busy.stop.trigger()
    wait(lambda: not training.active)
    runs.unlink()
    assert not window.close()
    press(window.findChild(QMessageBox), "Go back")
    busy.start.trigger()
    wait(lambda: training.history and training.live)
    window.close()
    press(window, "Save it so far and quit")
    wait(lambda: not training.active)
    press(window, "Go back")  # agreeing to stop one model is not agreeing to lose the other
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(tmp_path))
    press(busy, "Save it elsewhere…")
    (folder,) = tmp_path.glob("mlp-*")
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(folder))
    busy.add.trigger()
    assert busy.run.record.stopped
