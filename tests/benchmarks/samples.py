"""The handwriting sets, each as pairs of a drawing or a picture and its right text."""

import csv
import io

import numpy as np
from PIL import Image, ImageDraw

from digitpad_engine.ink.drawing import Drawing, Stroke
from digitpad_engine.ink.stroke_file import read_drawings
from digitpad_engine.ink.strokes import smooth_path

HALVES = {"odd": slice(1, None, 2), "even": slice(0, None, 2), "all": slice(None)}


def labelled(folder):
    with (folder / "labels.csv").open() as file:
        return [(folder / name, text) for name, text in list(csv.reader(file))[1:]]


def numbers(digits, gaps, signs=False, count=600):
    """Set 2 to 6 pen digits side by side, unequal in size and level, so many heights apart."""
    random = np.random.default_rng(0)
    uniform = random.uniform
    for _ in range(count):
        chosen = [digits[n] for n in random.integers(len(digits), size=random.integers(2, 7))]
        sign = str(random.choice(list(".,-"))) if signs else ""
        strokes, text, left = [], "", 0.0
        signed = 0 if sign == "-" else random.integers(1, len(chosen))
        for place, (drawing, label) in enumerate(chosen):
            if sign and place == signed:
                mark = {
                    ".": [(0, 0.96), (uniform(0, 0.05), uniform(0.94, 1.0))],
                    ",": [(uniform(0.05, 0.14), uniform(0.82, 0.95)), (0, uniform(1.1, 1.3))],
                    "-": [(0, 0.5), (uniform(0.3, 0.6), uniform(0.45, 0.55))],
                }[sign]
                strokes.append(Stroke(np.add(mark, (left, uniform(-0.05, 0.05)))))
                left, text = left + np.max(mark, axis=0)[0] + uniform(*gaps), text + sign
            points = np.vstack([stroke.points for stroke in drawing.strokes])
            low, size = points.min(axis=0), np.ptp(points, axis=0)
            scale, top = uniform(0.85, 1.15) / size.max(), uniform(-0.1, 0.1)
            strokes += [
                Stroke((each.points - low) * scale + (left, top)) for each in drawing.strokes
            ]
            left, text = left + size[0] * scale + uniform(*gaps), text + label
        yield Drawing(tuple(strokes)), text


def painted(drawing, size, pen):
    """Paint a drawing in a 400-pixel picture's corner. Its size and pen are shares of that."""
    points = np.vstack([stroke.points for stroke in drawing.strokes])
    scale, width = 360 * size / np.ptp(points, axis=0).max(), round(400 * pen)
    image = Image.new("L", (400, 400), 255)
    for stroke in drawing.strokes:
        for centre in smooth_path((stroke.points - points.min(axis=0)) * scale + 20, width / 4):
            ImageDraw.Draw(image).circle(tuple(centre), width / 2, fill=0)
    image.save(file := io.BytesIO(), "PNG")
    return file.getvalue()


def sets(folder, half):
    """Return a function for each set, as some take a while to make."""

    def pen(name):
        return read_drawings(folder / "pen" / f"{name}.jsonl")[half]

    def photos(single):
        return [each for each in labelled(folder / "photos") if (len(each[1]) == 1) == single]

    def paint(size, width):
        return [(painted(drawing, size, width), text) for drawing, text in pen("pendigits")[:300]]

    crops = ("cheques", "cells-whole", "cells-signs", "faint-digits", "sheets")
    return {
        **{name: lambda name=name: labelled(folder / "numbers" / name)[half] for name in crops},
        "misread": lambda: labelled(folder / "misread"),
        "pen, touching": lambda: list(numbers(pen("pendigits"), (-0.1, 0.1))),
        "pen, close": lambda: list(numbers(pen("pendigits"), (0.03, 0.18))),
        "pen, apart": lambda: list(numbers(pen("pendigits"), (0.1, 0.5))),
        "pen, signs": lambda: list(numbers(pen("pendigits"), (0.05, 0.3), signs=True)),
        **{path.stem: lambda name=path.stem: pen(name) for path in sorted(folder.glob("pen/*"))},
        "mouse": lambda: [
            (path, path.parent.name) for path in sorted(folder.glob("mouse/*/*"))[half]
        ],
        "photos": lambda: photos(True)[half],
        "photos of lines": lambda: photos(False),
        "painted large, hairline": lambda: paint(1, 0.005),
        "painted large, thick": lambda: paint(1, 0.1),
        "painted small, thick": lambda: paint(0.25, 0.025),
    }
