"""How the real window responds, on Kaggle-sized files. It needs a display, such as Xvfb."""

import json
import os
import subprocess
import sys
import threading
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

import numpy as np
import psutil
from PySide6.QtCore import QEvent, QEventLoop, QObject, Qt, QTimer
from PySide6.QtWidgets import QApplication

from digitpad.shell.app import open_window
from digitpad.workers.processes import Workers
from digitpad_engine.data.reading import read_table
from digitpad_engine.data.source import Mnist
from tests.tables import write_table
from tests.window.hands import mouse, open_tab, pick, press


def report(what, figure):
    print(f"| {what} | {figure} |", flush=True)


def write_kaggle_files(folder):
    """Reshuffle all of MNIST as Kaggle did, and return the test rows' labels."""
    parts = [read_table(Mnist(role)) for role in ("train", "test")]
    images = np.concatenate([part.images for part in parts])
    labels = np.concatenate([part.labels for part in parts])
    train, test = np.split(np.random.default_rng(0).permutation(len(images)), [42_000])
    write_table(folder / "train.csv", images[train], labels[train])
    write_table(folder / "test.csv", images[test])
    return labels[test]


def line_times(*arguments):
    start = perf_counter()
    with subprocess.Popen([sys.executable, *arguments], stdout=subprocess.PIPE) as process:
        return [perf_counter() - start for _ in process.stdout] or [perf_counter() - start]


def measure_launch():
    pairs = [
        line_times("-c", "import torch") + line_times("-m", "tests.benchmarks.launch")
        for _ in range(3)
    ]
    torch, strokes, prediction = map(median, zip(*pairs, strict=True))
    report("`import torch`", f"{torch:.2f} s")
    report("launch to a window that takes strokes", f"{strokes:.2f} s, {strokes / torch:.2f}×")
    report("launch to first prediction", f"{prediction:.2f} s, {prediction / torch:.2f}×")


def wait_until(condition):
    loop, timer = QEventLoop(), QTimer(interval=20)
    timer.timeout.connect(lambda: condition() and loop.quit())
    timer.start()
    loop.exec()


def pause(seconds):
    end = perf_counter() + seconds
    wait_until(lambda: perf_counter() > end)


@contextmanager
def watching(what):
    """Report how long something takes, and the longest gap between ticks of a 5 ms timer."""
    ticks = [perf_counter()]
    timer = QTimer(interval=5, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(lambda: ticks.append(perf_counter()))
    timer.start()
    yield
    seconds = perf_counter() - ticks[0]
    pause(0.1)  # the result still has to be painted
    report(what, f"{seconds:.2f} s, longest stall {np.diff(ticks).max() * 1000:.0f} ms")


class PaintWatch(QObject):
    def __init__(self, bars):
        super().__init__()
        self.loop, self.shown = QEventLoop(), None
        bars.installEventFilter(self)

    def wait(self):
        patience = QTimer(singleShot=True)
        patience.timeout.connect(lambda: self.loop.exit(1))
        patience.start(3_000)
        assert not self.loop.exec(), "the bars were not painted again"

    def eventFilter(self, bars, event):
        if event.type() == QEvent.Type.Paint and bars.probabilities is not self.shown:
            self.shown = bars.probabilities
            self.loop.quit()  # which takes effect once the whole frame is painted
        return False


def measure_drawing(window, what):
    window.tabs.setCurrentWidget(window.draw)
    canvas, delays = window.draw.canvas, []
    watch = PaintWatch(window.draw.answer.slots[1].bars)
    for _ in range(4):
        window.draw.tools.clear.trigger()
        mouse(canvas, "press", (13, 16))
        mouse(canvas, "move", (13.5, 15))  # a mere click has no answer
        pause(0.3)
        for angle in np.linspace(0, 2 * np.pi, 100):
            start = perf_counter()
            mouse(canvas, "move", (14 + 5 * np.sin(2 * angle), 14 - 10 * np.sin(angle)))
            watch.wait()
            delays.append(perf_counter() - start)
            pause(0)
        mouse(canvas, "release", (14, 14))
    report(what, f"95th percentile {np.percentile(delays, 95) * 1000:.1f} ms")


@contextmanager
def watching_memory():
    peak, done = [0], threading.Event()
    processes = [psutil.Process(), *psutil.Process().children()]

    def sample():
        while not done.wait(0.25):
            peak.append(sum(process.memory_info().rss for process in processes))

    threading.Thread(target=sample).start()
    yield
    done.set()
    report("memory of all processes while training (sum of RSS)", f"{max(peak) / 1e9:.2f} GB")


def measure_insides(window):
    """The views of the selected run, which is a standard CNN's by now."""
    session, why, results = window.session, window.draw.answer.why, window.train.results
    files = session.workers.files
    open_tab(window.tabs, "Train")
    pause(0.3)
    with watching("robustness"):
        open_tab(results.tabs, "Robustness")
        wait_until(lambda: not files.busy)
    open_tab(results.tabs, "Curves")
    window.train.use.trigger()
    press(why, "Layers")
    measure_drawing(window, "pointer move to repainted bars and layers")
    with watching("the map"):
        press(why, "Map")
        wait_until(lambda: why.map.view.map.shown)
    wait_until(lambda: not files.busy)
    watch, delays = PaintWatch(window.draw.answer.slots[0].bars), []
    for stop in range(why.timeline.slider.maximum() + 1):
        start = perf_counter()
        why.timeline.slider.setValue(stop)
        watch.wait()
        delays.append(perf_counter() - start)
        pause(0)
    report("a step of the slider, with the map, at worst", f"{max(delays) * 1000:.0f} ms")
    press(why, "Why")
    with watching("teaching it the styles"):
        press(window.draw, "Learn styles")
        wait_until(lambda: not session.samples.teaching.busy)
    session.canvas.choose(0, "builtin-cnn")
    window.draw.tools.clear.trigger()


def choose_recipe(window, model, recipe):
    """Go to the Train tab, and wait for its time estimates."""
    window.tabs.setCurrentWidget(window.train)
    choices = window.train.choices
    choices.models.buttons()[model == "mlp"].click()
    pick(choices.recipes, recipe.title())
    pause(1)
    wait_until(lambda: not window.session.workers.trainer.busy)


def measure_recipe(window, folder, answers, model, recipe):
    name = f"{model.upper()} {recipe}"
    choose_recipe(window, model, recipe)
    with watching(f"{name}: training"):
        window.train.start.trigger()
        wait_until(lambda: not window.session.training.active)
    pause(3)
    with watching(f"{name}: export"):
        window.train.export.trigger()
        window.export.export.click()
        wait_until(lambda: not window.export.busy)
    window.export.reject()
    submitted = np.loadtxt(window.export.output.text(), int, delimiter=",", skiprows=1)
    report(f"{name}: accuracy on test.csv", f"{(submitted[:, 1] == answers).mean():.2%}")
    command = [sys.executable, "-m", "digitpad", "train", folder / "train.csv", "--json"]
    in_window = window.train.run.record.train_seconds
    lines = subprocess.check_output([*command, "--model", model, "--recipe", recipe]).splitlines()
    ratio = in_window / json.loads(lines[-1])["train_seconds"]
    report(f"{name}: train_seconds against the command line", f"{ratio:.2f}×")


def measure_beside_busy_process(window):
    def seconds():
        window.train.start.trigger()
        wait_until(lambda: not window.session.training.active)
        pause(1)
        return window.train.run.record.train_seconds

    choose_recipe(window, "cnn", "quick")
    ratios = []
    for _ in range(3):
        idle = seconds()
        with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as busy:
            try:
                ratios.append(seconds() / idle)
            finally:
                busy.kill()
    report("CNN quick beside a busy process, against its idle time", f"{median(ratios):.2f}×")


def shut(window):
    window.hide()  # left to the interpreter's exit, that can crash PySide
    window.session.workers.close()


def main(folder):
    os.environ["DIGITPAD_HOME"] = str(folder / "home")
    with ProcessPoolExecutor(1) as pool:  # or their text would count as the window's memory
        answers = pool.submit(write_kaggle_files, folder).result()
    print("| What | Measured |\n| --- | --- |")
    measure_launch()
    window = open_window(QApplication([]), Workers())
    pause(6)
    measure_drawing(window, "pointer move to repainted bars")
    with watching("loading train.csv"):
        window.session.table.open(folder / "train.csv")
        wait_until(lambda: not window.session.table.loading.busy)
    for recipe in ("quick", "standard"):
        measure_recipe(window, folder, answers, "cnn", recipe)
    with watching_memory():
        window.train.start.trigger()
        wait_until(lambda: window.session.training.history)
        measure_drawing(window, "pointer move to repainted bars, during training")
        assert window.session.training.active
    moments = []
    window.session.training.moved_on.connect(lambda: moments.append(perf_counter()))
    wait_until(lambda: not window.session.training.active)
    report("the longest wait for live weights", f"{np.diff(moments).max():.2f} s")
    measure_insides(window)
    measure_beside_busy_process(window)
    shut(window)


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        main(Path(scratch))
