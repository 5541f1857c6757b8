import numpy as np
import pandas as pd
from PySide6.QtWidgets import QFileDialog

from tests.shapes import SHAPES
from tests.window.hands import LEFT, choose_menu, click_item, draw, pick


def test_draw_train_browse_and_export(
    training, qtbot, wait, window, settled, kaggle, mnist, monkeypatch
):
    draw(window.draw.canvas, *SHAPES[3])
    assert [bars.argmax() for bars in settled()] == [3, 3]
    assert window.draw.answer.digit.text() == "3"

    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(kaggle / "train.csv"), ""))
    choose_menu(window, "File", "Open Training Data…")
    wait(lambda: window.session.table.opened)
    train = window.train
    wait(train.start.isEnabled)
    assert train.setup.data_detail.text() == "1,000 rows · test.csv found"

    pick(train.choices.recipes, "Quick")
    train.choices.advanced.numbers["epochs"].setValue(3)
    train.choices.advanced.numbers["batch_size"].setValue(64)
    train.choices.advanced.numbers["validation"].setValue(0.3)
    qtbot.mouseClick(train.setup.start, LEFT)
    wait(lambda: not training.active)
    assert len(train.results.curves.view.accuracy.curves[1].xData) == 9

    train.results.tabs.setCurrentIndex(1)
    mistakes, validation = train.results.mistakes.view, train.run.validation()
    gallery = mistakes.gallery
    assert gallery.count == round(300 * (1 - validation.accuracy)) > 0
    cell = (gallery.example.label, int(gallery.example.probabilities.argmax()))
    click_item(qtbot, mistakes.matrix, mistakes.matrix.model().index(*cell))
    captions = [gallery.at(place).data() for place in range(gallery.count)]
    assert len(captions) == validation.confusion[cell]
    assert all(caption.startswith("{} → {}".format(*cell)) for caption in captions)
    example = gallery.example
    assert mistakes.inspector.origin.text() == f"Row {example.row} of train.csv"
    assert np.array_equal(example.image, mnist.images[example.row - 1])

    click_item(qtbot, gallery, gallery.currentIndex(), double=True)
    assert window.tabs.currentWidget() is window.draw
    assert np.abs(settled()[0] - example.probabilities).max() < 1e-4
    assert np.array_equal(window.draw.answer.model_input.image, example.image)
    draw(window.draw.canvas, [(5, 14), (23, 14)])
    assert np.abs(settled()[0] - example.probabilities).max() > 1e-4

    choose_menu(window, "File", "Export Kaggle Submission…")
    qtbot.mouseClick(window.export.export, LEFT)
    wait(lambda: not window.export.busy)
    submission = pd.read_csv(kaggle / "submission.csv")
    assert list(submission) == ["ImageId", "Label"]
    assert submission["ImageId"].tolist() == list(range(1, 301))
    assert (submission["Label"] == mnist.labels[1000:1300]).mean() > 0.8
