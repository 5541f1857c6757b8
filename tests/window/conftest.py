import pytest

pytest.importorskip("PySide6")

from PySide6.QtCore import QCoreApplication, QEvent

from digitpad.shell.window import Window
from digitpad.state.session import Session
from digitpad.widgets import theme
from digitpad.workers.processes import Workers

PATIENCE = 120_000  # only a failing test ever waits this long


@pytest.fixture(scope="session")
def qapp(qapp):
    theme.follow_system(qapp)
    return qapp


@pytest.fixture
def wait(qtbot):
    return lambda condition: qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE)


@pytest.fixture(scope="session")
def workers(qapp):
    """Real child processes, shared because each takes seconds to load torch."""
    workers = Workers()
    yield workers
    workers.close()


@pytest.fixture
def launch(qtbot, wait, store, workers):
    windows = []

    def launch():
        windows.append(window := Window(Session(store, workers)))
        window.show()
        window.activateWindow()
        wait(lambda: window.draw.loaded and window.isActiveWindow())
        return window

    yield launch
    for window in windows:
        window.hide()
        window.train.training.stop()
    wait(lambda: not any(worker.busy for worker in workers))
    for window in windows:
        window.deleteLater()
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


@pytest.fixture
def window(launch):
    return launch()


@pytest.fixture
def settled(wait, window):
    """Wait for the answer to the canvas as it now is, and return the two sets of bars."""

    def settled():
        wait(lambda: not window.draw.reader.busy)
        return [slot.bars.probabilities for slot in window.draw.answer.slots]

    return settled
