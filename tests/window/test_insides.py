"""Looking inside a network, watching it learn, fooling it, and the window's looks."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication, QTextBrowser

from digitpad.draw.network_layout import Unit
from digitpad.widgets import theme
from tests.shapes import SHAPES
from tests.window.hands import LEFT, choose_menu, draw, drop, open_tab, pick, press


@pytest.fixture
def why(window):
    draw(window.draw.canvas, *SHAPES[3])
    return window.draw.answer.why


@pytest.mark.parametrize(
    ("model", "recipe", "patch", "weights"),
    [
        ("cnn", "quick", (0, 0, 5, 5), 5),
        ("cnn", "classic", (0, 0, 4, 4), 3),
        ("mlp", "classic", (0, 0, 28, 28), 28),
    ],
)
def test_a_unit_shows_its_patch_its_weights_and_its_favourites(
    qtbot, train, window, why, wait, settled, model, recipe, patch, weights
):
    run = train(model, recipe, epochs=1)
    window.session.runs.refresh()
    window.session.canvas.use(run)
    press(why, "Layers")
    why.enlarge.trigger()
    shares, view = settled()[model == "mlp"], why.layers.view
    picture = view.picture
    picture.grab()
    assert np.array_equal(picture.inside.probabilities, shares)
    corner = picture.mosaics[0].tile(2).topLeft().toPoint() + QPoint(1, 1)
    qtbot.mouseClick(picture, LEFT, pos=corner)
    assert picture.selection == Unit(0, 2)
    assert picture.inside.blocks[0].patch(0, 0) == patch
    wait(lambda: view.favourites.count == 12)
    assert view.weights.image.width() == weights
    qtbot.keyClick(picture, Qt.Key.Key_Left)
    assert view.caption.text().startswith("Output 2")
    before = picture.inside.outputs[0]
    draw(window.draw.canvas, *SHAPES[1])
    settled()
    assert not np.array_equal(picture.inside.outputs[0], before)


def test_the_bars_follow_a_run_in_training_from_its_random_start(
    window, why, training, wait, settled, kaggle
):
    drop(window, kaggle / "train.csv")
    wait(lambda: not window.session.table.loading.busy)
    window.session.choices.set_number("epochs", 10_000)
    open_tab(window.tabs, "Draw")
    slot = window.draw.answer.slots[0]
    pick(slot.picker, "The run in training")
    settled()
    window.train.start.trigger()
    wait(lambda: slot.bars.probabilities.max() < 0.5)
    wait(lambda: slot.bars.probabilities[3] > 0.6)
    assert training.active
    assert why.timeline.label.text().startswith("Training: epoch")
    training.stop()
    wait(lambda: not training.active)
    assert settled()[0].argmax() == 3
    assert slot.run == window.session.runs.all[0]
    assert not window.draw.notice.isVisible()


def test_the_slider_moves_the_bars_and_the_map(qtbot, train, window, why, wait, settled):
    run = train(epochs=6)
    window.session.runs.refresh(run.id)
    open_tab(window.tabs, "Train")
    press(window.train, "Watch it learn")
    press(why, "Map")
    view = why.map.view
    wait(lambda: view.map.shown)
    assert why.timeline.label.text() == "Before training"
    assert settled()[1].max() < 0.3
    assert view.map.shown.accuracy < 0.3
    qtbot.keyClick(why.timeline.slider, Qt.Key.Key_End)
    assert np.array_equal(settled()[1], view.map.drawing)
    assert view.map.shown.accuracy == run.record.validation_accuracy
    assert view.gallery.count == len(run.validation().mistakes())
    qtbot.mousePress(view.map, LEFT, pos=QPoint(1, 1))
    qtbot.mouseMove(view.map, corner := view.map.rect().bottomRight())
    qtbot.mouseRelease(view.map, LEFT, pos=corner)
    assert view.gallery.count == 100


def test_the_sliders_change_what_the_models_get(window, why, settled):
    press(why, "Fool it")
    view, shown = why.fooling.view, window.draw.answer.model_input
    settled()
    plain = shown.image
    view.sliders["shift"].setValue(6)
    settled()
    assert np.array_equal(shown.image[:, 6:], plain[:, :-6])
    view.sliders["rotate"].setValue(12)
    assert min(each[3] for each in settled()) < 0.9
    view.reset.click()
    view.centred.click()
    settled()
    assert np.array_equal(shown.image, window.draw.canvas.drawing.cells())
    view.reset.click()
    view.sliders["thickness"].setValue(4)
    settled()
    assert shown.image.sum() > 1.5 * plain.sum()


def test_the_advice_under_the_curves_can_be_taken(train, launch):
    train(learning_rate=1e-6, epochs=1)
    window = launch()
    open_tab(window.tabs, "Train")
    assert "learnt nothing" in window.train.results.diagnosis.text()
    press(window.train, "Set it")
    assert window.session.choices.current().changes == {
        "epochs": 1,
        "batch_size": 64,
        "styles": False,
    }


def test_the_looks_are_remembered(launch):
    window, usual = launch(), QApplication.font().pointSizeF()
    for entry in ("Dark", "Larger Text"):
        choose_menu(window, "View", entry)
    theme.apply(theme.LIGHT)
    window = launch()
    shown = (theme.current(), window.draw.caption.font().pointSizeF() > usual)
    for entry in ("System", "Usual Text"):
        choose_menu(window, "View", entry)
    assert shown == (theme.DARK, True)


def test_the_first_launch_shows_a_built_in_run_and_has_a_guide(window):
    open_tab(window.tabs, "Train")
    results = window.train.results
    assert results.score_kind.text() == "accuracy on 10,000 test rows"
    with pytest.raises(ValueError, match="not enough"):
        press(results, "Export submission…")
    choose_menu(window, "Help", "User Guide")
    assert window.findChild(QTextBrowser).toPlainText().startswith("User guide")


def test_every_view_is_whole_in_a_small_window(qtbot, train, launch, wait):
    run, window = train(), launch()
    window.session.canvas.use(run)
    draw(window.draw.canvas, *SHAPES[3])
    why, too_large = window.draw.answer.why, {}
    for page, views in (
        ("Draw", why.switch),
        ("Train", window.train.results.tabs),
        ("Data", window.data.view.tabs),
    ):
        open_tab(window.tabs, page)
        for place in range(views.count()):
            views.setCurrentIndex(place)
            wait(lambda: not (window.session.canvas.busy or window.session.workers.files.busy))
            qtbot.wait(1)
            if (size := window.minimumSizeHint()).width() > 1024 or size.height() > 640:
                too_large[page, place] = size
    assert too_large == {}
