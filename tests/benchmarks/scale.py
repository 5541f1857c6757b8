"""Loading and browsing at 42,000 and 420,000 rows, and a large photo. It needs a display."""

import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

import numpy as np
from PIL import Image
from PySide6.QtWidgets import QApplication

from digitpad.shell.app import open_window
from digitpad.workers.processes import Workers
from tests.benchmarks.window import (
    choose_recipe,
    pause,
    report,
    shut,
    wait_until,
    watching,
    write_kaggle_files,
)
from tests.shapes import ink_of, on_paper

READERS = {
    "Digitpad": "from digitpad_engine.data import reading, source\n"
    "def read(path): reading.read_table(source.TableFile(path))",
    "pandas.read_csv": "from pandas import read_csv as read",
}
TIMED = """
import pathlib, sys, time
start = time.perf_counter()
read(pathlib.Path(sys.argv[1]))
status = pathlib.Path("/proc/self/status").read_text()
peak = int(status.split("VmHWM:")[1].split()[0]) // 1000
print(time.perf_counter() - start, peak)
"""


def measure_tabs(tabs, size):
    for place in range(tabs.count()):
        with watching(f"{size}: {tabs.tabText(place)}"):
            tabs.setCurrentIndex(place)
            pause(0)


def measure_scrolling(gallery, size):
    bar, frames = gallery.verticalScrollBar(), []
    for step in [120] * 100 + [bar.maximum() // 120] * 100:  # the wheel, then dragging the bar
        start = perf_counter()
        bar.setValue(bar.value() + step)
        QApplication.processEvents()
        frames.append(1000 * (perf_counter() - start))
    wheel, drag = (np.percentile(part, 95) for part in (frames[:100], frames[100:]))
    report(
        f"{size}: gallery frame, 95th percentile", f"wheel {wheel:.1f} ms, dragging {drag:.1f} ms"
    )


def measure_reading(path, size, rounds):
    """The readers take turns, each in a new process."""
    figures = [
        subprocess.check_output([sys.executable, "-c", reader + TIMED, path]).split()
        for _ in range(rounds)
        for reader in READERS.values()
    ]
    medians = np.median(np.array(figures, float).reshape(rounds, len(READERS), 2), axis=0)
    for name, (seconds, peak) in zip(READERS, medians, strict=True):
        report(f"{size}: reading with {name}", f"{seconds:.2f} s, peak {peak:.0f} MB")


def measure_table(window, path, size):
    train, files = window.train, window.session.workers.files
    with watching(f"{size}: loading in the window"):
        window.session.table.open(path)
        wait_until(lambda: not window.session.table.loading.busy)
    with watching(f"{size}: Data tab"):
        window.tabs.setCurrentWidget(window.data)
        pause(0)
    measure_tabs(window.data.view.tabs, size)
    window.data.view.tabs.setCurrentIndex(2)
    measure_scrolling(window.data.view.all_rows.view.gallery, size)
    window.data.view.tabs.setCurrentIndex(0)

    choose_recipe(window, "cnn", "quick")
    with watching(f"{size}: training CNN quick"):
        train.start.trigger()
        wait_until(lambda: not window.session.training.active)
    measure_tabs(train.results.tabs, size)
    with watching(f"{size}: head to head"):
        train.results.compare.view.switch.group.buttons()[2].click()
        wait_until(lambda: not files.busy)
    train.results.compare.view.switch.group.buttons()[0].click()
    train.results.tabs.setCurrentIndex(0)


def main(folder):
    os.environ["DIGITPAD_HOME"] = str(folder / "home")
    write_kaggle_files(folder)
    header, rows = (folder / "train.csv").read_bytes().split(b"\n", 1)
    (folder / "large.csv").write_bytes(header + b"\n" + rows * 10)
    paper = np.asarray(on_paper(ink_of("4031\n7140", 40, 30), "#223").resize((4000, 3000)))
    grain = np.random.default_rng(0).integers(0, 24, paper.shape, np.uint8)
    Image.fromarray(paper - np.minimum(paper, grain)).save(folder / "photo.jpg", quality=92)

    print("| What | Measured |\n| --- | --- |")
    measure_reading(folder / "train.csv", "42,000 rows", rounds=7)
    window = open_window(QApplication([]), Workers())
    pause(8)
    with watching("a 12-megapixel JPEG, from opening to answer"):
        window.session.pages.open([folder / "photo.jpg"])
        wait_until(lambda: not window.session.pages.busy)
    measure_table(window, folder / "train.csv", "42,000 rows")
    measure_table(window, folder / "large.csv", "420,000 rows")
    shut(window)
    measure_reading(folder / "large.csv", "420,000 rows", rounds=1)


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        main(Path(scratch))
