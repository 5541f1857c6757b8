import pytest

pytest.importorskip("PySide6")

import gc
import os

import psutil
from PySide6.QtCore import QCoreApplication, QEvent, QTimer
from PySide6.QtWidgets import QApplication
from shiboken6 import isValid

from digitpad.shell.app import configure
from digitpad.shell.window import Window
from digitpad.state.session import Session
from digitpad.workers.processes import Workers
from digitpad.workers.transport import HUGE

PATIENCE = 60_000  # only a failing test ever waits this long


@pytest.fixture(scope="session")
def qapp(qapp):
    configure(qapp)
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


def resources(workers):
    """Return what is alive in this process, apart from the shared workers."""
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect()
    own, shared = psutil.Process(), {worker.process.processId() for worker in workers}
    timers = (each for each in gc.get_objects() if type(each) is QTimer and isValid(each))
    return {
        "widgets": {(type(each), id(each)) for each in QApplication.topLevelWidgets()},
        "timers": {id(each) for each in timers if each.isActive()},
        "processes": {child.pid for child in own.children()} - shared,
        # PySide may keep a deleted view's wrapper, and so a huge table that it maps.
        "files": {each.path for each in own.open_files() if os.path.getsize(each.path) < HUGE},
    }


@pytest.fixture(autouse=True)
def no_leaks(qapp, workers):
    before = resources(workers)
    yield
    after = resources(workers)
    assert {kind: left for kind in after if (left := after[kind] - before[kind])} == {}


@pytest.fixture
def launch(qtbot, wait, store, workers):
    windows = []

    def launch():
        windows.append(window := Window(Session(store, workers)))
        window.show()
        window.activateWindow()
        wait(lambda: window.session.canvas.loaded and window.isActiveWindow())
        return window

    yield launch
    for window in windows:
        window.hide()
        window.session.training.clear_queue()
        window.session.training.stop()
    wait(lambda: not any(worker.busy for worker in workers))
    for window in windows:
        window.deleteLater()
    windows.clear()


@pytest.fixture
def window(launch):
    return launch()


@pytest.fixture
def training(window):
    return window.session.training


@pytest.fixture
def settled(wait, window):
    """Wait for the answer to the canvas as it now is, and return the two sets of bars."""

    def settled():
        wait(lambda: not window.session.canvas.busy)
        return [slot.bars.probabilities for slot in window.draw.answer.slots]

    return settled
