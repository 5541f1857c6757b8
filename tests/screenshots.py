"""Makes the README's animation and the guide's pictures from the real window.

xvfb-run python -m tests.screenshots
"""

import io
import os
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PIL import Image
from PySide6.QtWidgets import QApplication

from digitpad.draw.network_layout import Unit
from digitpad.shell.app import open_window
from digitpad.widgets.saving import encoded
from digitpad.workers.processes import Workers
from digitpad_engine.ink.strokes import smooth_path
from tests.benchmarks.window import choose_recipe, pause, shut, wait_until, write_kaggle_files
from tests.engine.test_pictures import CELLS, photographed, table_of
from tests.shapes import SHAPES, on_paper
from tests.window.hands import mouse, open_tab, press

IMAGES = Path(__file__).parents[1] / "docs" / "images"


class Camera:
    def __init__(self, window):
        self.window, self.frames, self.milliseconds = window, [], []

    def shoot(self, milliseconds=0, name=""):
        session = self.window.session
        wait_until(lambda: not (session.canvas.busy or session.workers.files.busy))
        frame = Image.open(io.BytesIO(encoded(self.window.grab().toImage(), "PNG"))).convert("RGB")
        if name:
            frame.save(IMAGES / f"{name}.png", optimize=True)
        if milliseconds:
            self.frames.append(frame.quantize(255))
            self.milliseconds.append(milliseconds)

    def save(self):
        first, *rest = self.frames
        first.save(IMAGES / "digitpad.gif", append_images=rest, duration=self.milliseconds, loop=0)


def film_drawing(window, camera):
    canvas, why = window.draw.canvas, window.draw.answer.why
    open_tab(window.tabs, "Draw")
    press(why, "Layers")
    first, *rest = smooth_path(np.array(SHAPES[3][0], float), 0.5)
    mouse(canvas, "press", first)
    for place, point in enumerate(rest):
        mouse(canvas, "move", point)
        if place % 5 == 4:
            camera.shoot(90)
    mouse(canvas, "release", rest[-1])
    pause(1)
    camera.shoot(1200, "draw")
    why.enlarge.trigger()
    why.layers.view.picture.select(Unit(0, 5, 5, 7))
    camera.shoot(1800, "layers")
    press(why, "Map")
    for stop in range(why.timeline.slider.maximum() + 1):
        why.timeline.slider.setValue(stop)
        camera.shoot(260)
    camera.shoot(1000)


def main(folder):
    os.environ["DIGITPAD_HOME"] = str(folder / "home")
    write_kaggle_files(folder)
    window = open_window(QApplication([]), Workers())
    session, camera = window.session, Camera(window)
    window.resize(1120, 720)
    session.table.open(folder / "train.csv")
    wait_until(lambda: not session.table.loading.busy)
    for model in ("mlp", "cnn"):
        choose_recipe(window, model, "quick")
        window.train.start.trigger()
        wait_until(lambda: not session.training.active)
    session.canvas.use(session.runs.selected)
    film_drawing(window, camera)
    open_tab(window.tabs, "Train")
    camera.shoot(0, "train")
    open_tab(window.train.results.tabs, "Mistakes")
    camera.shoot(1800, "mistakes")
    session.runs.select(*(run.id for run in session.runs.all[:2]))
    open_tab(window.train.results.tabs, "Robustness")
    camera.shoot(0, "robustness")
    sheet = table_of(CELLS, ruled=True).rotate(2, Image.Resampling.BICUBIC)
    (folder / "sheet.jpg").write_bytes(photographed(on_paper(sheet, "#203050"), shadow=0.15))
    session.pages.open([folder / "sheet.jpg"])
    wait_until(lambda: not session.pages.busy)
    session.pages.select((0, 1))
    pause(0.3)
    camera.shoot(2200, "read")
    open_tab(window.tabs, "Data")
    camera.shoot(0, "data")
    camera.save()
    shut(window)


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        main(Path(scratch))
