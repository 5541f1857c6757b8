import csv
import random
import shutil
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import psutil
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAction, QDesktopServices, QImage, QKeySequence
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QComboBox,
    QDialog,
    QFileDialog,
    QInputDialog,
    QMessageBox,
    QPushButton,
    QTabBar,
    QWidget,
)

from digitpad.shell.crash_dialog import CrashDialog
from digitpad.widgets import theme
from digitpad.widgets.bars import Bars
from digitpad.widgets.ink_surface import InkSurface
from digitpad.widgets.table import TablePanel
from digitpad_engine.analysis.answers import percent
from digitpad_engine.plans.recipes import Choices
from tests.shapes import ink_of, on_paper
from tests.window.hands import LEFT, choose_menu, draw, drop, open_tab, pick, press

CLICKABLE = (QAbstractButton, QAbstractItemView, QComboBox, QTabBar, InkSurface, Bars)


@contextmanager
def held(worker):
    """Keep a worker from getting ahead of the clicks."""
    (process := psutil.Process(worker.process.processId())).suspend()
    yield
    worker.process.waitForBytesWritten()
    process.resume()


@pytest.fixture
def answer_dialogs(monkeypatch):
    def answer(path):
        for name in ("getOpenFileName", "getSaveFileName"):
            monkeypatch.setattr(QFileDialog, name, lambda *_: (str(path), ""))

    return answer


@pytest.fixture
def results(train, window):
    train(seed=1).renamed("=first<b>")
    train(epochs=1, validation=0.3)
    window.session.runs.refresh()
    open_tab(window.tabs, "Train")
    window.train.runs.setCurrentRow(0)
    return window.train.results


def test_the_data_tab_shows_filters_and_opens_rows(qtbot, window, wait, kaggle, mnist):
    drop(window, kaggle / "train.csv")
    wait(lambda: window.session.table.opened)
    open_tab(window.tabs, "Data")
    page = window.data.view
    assert page.rows.figure.text() == "1,000"
    assert len(page.overview.view.labels.groups[1].rows) == 116

    open_tab(page.tabs, "Examples")
    sample = page.sample.view
    before = sample.gallery.example.row
    sample.shuffle.click()
    assert (sample.gallery.example.label, sample.gallery.example.row != before) == (0, True)

    open_tab(page.tabs, "Table")
    assert page.first_rows.view.table.rows[1] == [2, 0, *mnist.images[1].ravel()]

    open_tab(page.tabs, "All rows")
    rows = page.all_rows.view
    pick(rows.filter, "Labelled 1")
    assert rows.gallery.count == 116
    rows.row.setValue(777)
    assert rows.inspector.origin.text() == "Row 777 of train.csv"
    qtbot.keyClick(rows.gallery, Qt.Key.Key_Return)
    assert np.array_equal(window.draw.canvas.drawing.base, mnist.images[776])

    open_tab(window.tabs, "Data")
    pick(page.tables, "test.csv")
    wait(lambda: page.rows.note.text() == "with no labels")
    assert (rows.gallery.count, rows.gallery.example.label) == (300, None)


def test_cancel_keeps_the_open_table(window, wait, kaggle):
    drop(window, kaggle)
    window.session.table.loading.cancel()
    wait(lambda: not window.session.workers.files.busy)
    assert window.session.table.opened is None


def test_scores_follow_the_rows_chosen_and_match_the_command_line(
    window, results, wait, kaggle, command, answer_dialogs
):
    run = window.train.run
    open_tab(results.tabs, "Scores")
    shown = results.scores.view.accuracy.figure
    assert run.record.score.startswith(shown.text())
    pick(results.scored_on, "On MNIST's test set")
    wait(lambda: "10,000 rows" in results.scope.text())
    assert shown.text() == percent(command("evaluate", run.id, "--json")[0]["accuracy"])
    run.renamed("Another name")
    window.session.runs.refresh()
    assert "10,000 rows" in results.scope.text()
    answer_dialogs(kaggle / "train.csv")
    pick(results.scored_on, "On another table…")
    wait(lambda: "Left out: 700 rows" in results.scope.text())

    window.train.runs.setCurrentRow(2)
    pick(results.scored_on, "On train.csv")
    wait(lambda: not window.session.workers.files.busy)
    assert not shown.isVisible()


def test_the_gallery_sorts_and_leads_back_from_a_cell(results):
    open_tab(results.tabs, "Mistakes")
    view = results.mistakes.view
    mistakes = view.gallery.count
    view.matrix.setCurrentCell(1, 1)
    assert view.kind.currentText() == "1 read as 1"
    pick(view.kind, "All mistakes")
    pick(view.order, "By row")
    rows = [view.gallery.model().example(view.gallery.at(n)).row for n in range(view.gallery.count)]
    assert (len(rows), rows) == (mistakes, sorted(rows))
    pick(view.kind, "Likely wrong labels")
    assert view.gallery.count == 100


def test_runs_are_compared_and_the_views_saved(window, results, wait, answer_dialogs, tmp_path):
    open_tab(results.tabs, "Compare")
    compare = results.compare.view
    plot = compare.curves.view.loss
    assert [curve.name() for curve in plot.curves] == [
        window.train.run.record.name[:48],
        "=first&lt;b&gt;",
    ]
    answer_dialogs(tmp_path / "loss.png")
    plot.save.click()
    assert QImage(tmp_path / "loss.png").width() == 2 * plot.view.width()

    compare.switch.group.buttons()[1].click()
    answer_dialogs(tmp_path / "settings.csv")
    compare.settings.view.save.click()
    saved = list(csv.reader((tmp_path / "settings.csv").read_text("utf-8-sig").splitlines()))
    assert saved[:2] == [
        ["Setting", window.train.run.record.name, "'=first<b>"],
        ["Epochs", "1", "4"],
    ]

    compare.switch.group.buttons()[2].click()
    press(compare, "Cancel")
    press(compare, "Compare again")
    wait(lambda: "McNemar" in compare.head_to_head.view.verdict.text())


def test_export_says_what_to_expect(window, results, wait, kaggle):
    window.train.export.trigger()
    window.export.test.setText(str(kaggle / "test.csv"))
    window.export.export.click()
    wait(window.export.summary.isVisible)
    assert "; the 95% interval is" in window.export.notice.message.text()
    assert window.export.summary.view.gallery.count == 24


def test_a_cancelled_export_writes_nothing(window, results, wait, kaggle):
    window.train.export.trigger()
    window.export.test.setText(str(kaggle / "test.csv"))
    with held(window.session.workers.files):
        window.export.export.click()
        press(window.export, "Cancel")
    wait(window.export.export.isEnabled)
    assert not (kaggle / "submission.csv").exists()


def test_cancelled_scoring_goes_back_to_the_validation_rows(window, results, wait):
    pick(results.scored_on, "On MNIST's test set")
    press(results, "Cancel")
    wait(lambda: not window.session.workers.files.busy)
    assert results.scored_on.currentText() == "On validation rows"
    assert window.train.run.record.score.startswith(results.scores.view.accuracy.figure.text())


def test_advanced_settings_survive_a_restart_until_they_are_reset(launch):
    advanced = launch().train.choices.advanced
    advanced.numbers["seed"].setValue(7)
    advanced.numbers["validation"].setValue(0)
    advanced.numbers["learning_rate"].setValue(0.000_02)
    advanced.widths.setText("8, 16")
    advanced.styles.click()
    choices = (window := launch()).train.choices
    changes = {"seed": 7, "validation": 0, "learning_rate": 0.000_02, "widths": (8, 16)}
    assert window.session.choices.current().changes == changes | {"styles": True}
    assert choices.fold.text() == "Advanced (changed)"
    choices.reset.click()
    assert choices.advanced.numbers["seed"].value() == 0
    assert launch().session.choices.current().changes == {"styles": False}


def test_choices_and_recent_files_survive_a_restart(launch, wait, kaggle):
    first = launch()
    drop(first, kaggle)
    wait(lambda: first.session.table.opened)
    first.train.choices.models.buttons()[1].click()
    pick(first.train.choices.devices, first.train.choices.devices.itemText(1))
    first.resize(first.width(), 701)
    first.close()
    second = launch()
    request = second.session.choices.request()
    assert (request.choices.model, request.device, second.height()) == ("mlp", "cpu", 701)
    assert second.session.preferences.recent == [kaggle]


def test_the_last_table_and_its_test_table_are_reopened(train, launch, wait, kaggle):
    train()
    first, test = launch(), (kaggle / "test.csv").rename(kaggle.with_name("other.csv"))
    drop(first, kaggle / "train.csv")
    wait(lambda: first.session.table.opened)
    first.train.export.trigger()
    first.export.test.setText(str(test))
    first.export.export.click()
    wait(first.export.summary.isVisible)
    first.export.reject()

    second = launch()
    wait(second.train.start.isEnabled)
    assert second.train.setup.data_detail.text() == "1,000 rows · other.csv found"
    assert second.tabs.currentWidget() is second.draw
    (kaggle / "train.csv").unlink()
    third = launch()
    wait(third.train.start.isEnabled)
    assert "train.csv" in third.train.notice.message.text()
    third.train.use_mnist.trigger()
    assert not launch().train.notice.message.text()


def test_preferences_of_format_1_are_kept(store, launch, wait):
    shutil.copytree(Path(__file__).parents[1] / "fixtures" / "store-format-1", store.home)
    window = launch()
    request = window.session.choices.request()
    changes = {"seed": 7, "learning_rate": 0.000_02, "widths": (8, 16), "styles": True}
    assert (request.choices, request.device) == (Choices("mlp", "quick", changes), "cpu")
    assert (window.height(), window.session.canvas.runs[0].record.name) == (701, "CNN quick")
    assert window.session.preferences.recent == [Path("/data/train.csv")]


def test_an_exports_result_never_stands_under_another_run(window, results, wait, kaggle):
    window.train.export.trigger()
    dialog = window.export
    dialog.test.setText(str(kaggle / "test.csv"))
    dialog.export.click()
    assert not dialog.picker.isEnabled()
    wait(dialog.summary.isVisible)
    dialog.picker.setCurrentIndex(1)
    assert (dialog.notice.isVisible(), dialog.summary.isVisible()) == (False, False)


def test_keys_act_only_where_they_belong_even_if_menus_ignore_context(
    qtbot, window, results, store
):
    def as_on_macos(keys):
        for action in window.findChildren(QAction):
            if action.shortcut() == QKeySequence(keys) and action.isEnabled():
                action.trigger()

    open_tab(window.tabs, "Draw")
    draw(window.draw.canvas, [(5, 5), (9, 20)])
    as_on_macos("Del")
    open_tab(window.tabs, "Train")
    as_on_macos("C")
    assert (store.deleted(), len(window.draw.canvas.drawing.strokes)) == ([], 1)
    qtbot.keyClick(window.train.runs, Qt.Key.Key_Delete)
    assert len(store.deleted()) == 1


def test_the_trash_is_emptied_only_after_a_question(window, results, store, wait):
    window.train.delete.trigger()
    choose_menu(window, "Run", "Empty Trash…")
    assert len(store.deleted()) == 1
    press(window.findChild(QMessageBox), "Empty Trash")
    wait(lambda: "empty" in window.train.notice.message.text())
    assert store.deleted() == []


def test_the_tab_key_visits_a_view_before_the_buttons_below_it(qtbot, results):
    open_tab(results.tabs, "Mistakes")
    results.tabs.tabBar().setFocus()
    visited = []
    for _ in range(14):
        qtbot.keyClick(QApplication.focusWidget(), Qt.Key.Key_Tab)
        visited.append((stop := QApplication.focusWidget()).accessibleName() or stop.text())
    assert visited.index("Confusion matrix") < visited.index("Gallery of mistakes")
    assert visited.index("Gallery of mistakes") < visited.index("Export submission…")


def test_help_lists_shortcuts_and_credits(window):
    choose_menu(window, "Help", "About Digitpad")
    assert "LeCun" in window.findChild(QMessageBox).text()
    choose_menu(window, "Help", "Keyboard Shortcuts")
    rows = window.findChildren(QDialog)[-1].findChild(TablePanel).table.rows
    assert ("File", "Export Kaggle Submission…", "Ctrl+E") in rows


def test_an_unexpected_error_is_shown_and_logged(window, tmp_path):
    CrashDialog(window, log := tmp_path / "log").catch(KeyError, KeyError("odd"), None)
    assert "KeyError: 'odd'" in window.findChild(QMessageBox).detailedText()
    assert "KeyError: 'odd'" in log.read_text()


def test_plots_follow_the_theme(window, results):
    choose_menu(window, "View", "Dark")
    shown = results.curves.view.loss.view.backgroundBrush().color().name()
    choose_menu(window, "View", "System")
    assert shown == theme.DARK.card


@pytest.mark.parametrize("seed", range(3))
def test_random_clicking_breaks_nothing(
    qtbot, window, results, kaggle, answer_dialogs, monkeypatch, store, seed
):
    chance, crashes = random.Random(seed), []
    for worker in window.session.workers:
        worker.crashed.connect(crashes.append)
    monkeypatch.setattr(
        QInputDialog, "getText", lambda *_, **__: (chance.choice(["", "<b>&"]), True)
    )
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(kaggle))
    monkeypatch.setattr(
        QFileDialog, "getOpenFileNames", lambda *_: (["page.png", "absent.pdf"], "")
    )
    on_paper(ink_of("40 3\n17", 4, 5)).save("page.png")
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda _: True)
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: ("saved", ""))
    monkeypatch.setattr(
        QFileDialog,
        "getOpenFileName",
        lambda *_: (str(chance.choice(sorted(kaggle.iterdir()))), ""),
    )
    actions = [
        each
        for each in window.findChildren(QAction)
        if each.shortcut().toString() and "Quit" not in each.text()
    ]
    for _ in range(250):
        top = QApplication.activeModalWidget() or window
        target = chance.choice(
            [
                each
                for each in top.findChildren(QWidget)
                if each.isVisible() and isinstance(each, CLICKABLE)
            ]
        )
        if top is window and chance.random() < 0.3:
            chance.choice(actions).trigger()
        elif isinstance(target, QComboBox) and target.count():
            pick(target, target.itemText(chance.randrange(target.count())))
        elif not (isinstance(target, QPushButton) and target.menu()):
            target = target.viewport() if isinstance(target, QAbstractItemView) else target
            place = QPoint(
                chance.randrange(max(1, target.width())), chance.randrange(max(1, target.height()))
            )
            chance.choice([qtbot.mouseClick] * 4 + [qtbot.mouseDClick])(target, LEFT, pos=place)
        qtbot.wait(chance.choice([0, 0, 30]))
    assert (crashes, store.listing().problems) == ([], [])
