"""Accuracy on real handwriting, through the job behind `digitpad read` and the canvas."""

import argparse
import csv
import io
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from engine.api.scoring import Evaluate
from engine.data.source import Mnist
from engine.ink.drawing import Drawing, Stroke
from engine.ink.picture_file import read_picture
from engine.ink.stroke_file import read_drawings
from engine.ink.strokes import smooth_path
from engine.runs.store import Store
from tests.jobs import do, read_page

HALVES = {"all": slice(None), "even": slice(0, None, 2), "odd": slice(1, None, 2)}


def pictures(paths, labels):
    """Open each picture only when it is wanted."""
    for path, label in zip(paths, labels, strict=True):
        yield read_picture(path), label


def numbers(digits, count=600):
    """Set 2 to 4 digits side by side, unequal in size and level, 0.1 to 0.5 of a height apart."""
    random = np.random.default_rng(0)
    for _ in range(count):
        strokes, text, left = [], "", 0.0
        for place in random.integers(len(digits), size=random.integers(2, 5)):
            drawing, label = digits[place]
            points = np.vstack([stroke.points for stroke in drawing.strokes])
            low, size = points.min(axis=0), np.ptp(points, axis=0)
            scale, top = random.uniform(0.85, 1.15) / size.max(), random.uniform(-0.1, 0.1)
            strokes += [
                Stroke((each.points - low) * scale + (left, top)) for each in drawing.strokes
            ]
            left += size[0] * scale + random.uniform(0.1, 0.5)
            text += label
        yield Drawing(tuple(strokes)), text


def painted(drawing, size, pen):
    """Paint a drawing in a 400-pixel picture's corner. Its size and pen are shares of that."""
    points = np.vstack([stroke.points for stroke in drawing.strokes])
    scale, width = 360 * size / np.ptp(points, axis=0).max(), round(400 * pen)
    image = Image.new("L", (400, 400), 255)
    for stroke in drawing.strokes:
        for centre in smooth_path((stroke.points - points.min(axis=0)) * scale + 20, width / 4):
            ImageDraw.Draw(image).circle(tuple(centre), width / 2, fill=0)
    image.save(file := io.BytesIO(), "BMP")
    return file.getvalue()


def sets(folder, half):
    pen = {path.stem: read_drawings(path)[half] for path in sorted(folder.glob("pen/*.jsonl"))}
    mouse = sorted(folder.glob("mouse/*/*"))[half]
    with (folder / "photos/labels.csv").open() as file:
        photos = {folder / "photos" / row["file"]: row["label"] for row in csv.DictReader(file)}
    single = [path for path in photos if len(photos[path]) == 1][half]
    sheets = [path for path in photos if len(photos[path]) > 1]
    digits = pen["pendigits"][:1000]
    painted_sets = {
        f"pen digits painted at size {size:.0%}, pen {width:.1%}": pictures(
            map(partial(painted, size=size, pen=width), (drawing for drawing, _ in digits)),
            [label for _, label in digits],
        )
        for size, width in ((1, 0.005), (1, 0.04), (1, 0.1), (0.25, 0.005), (0.25, 0.025))
    }
    return (
        pen
        | painted_sets
        | {
            "mouse": pictures(mouse, [path.parent.name for path in mouse]),
            "photos, one digit": pictures(single, map(photos.get, single)),
            "photos, several lines": pictures(sheets, [photos[path] for path in sheets]),
            "numbers": list(numbers(pen["pendigits"])),
        }
    )


def share_right(name, texts, labels):
    if name != "photos, several lines":
        return np.mean([text == label for text, label in zip(texts, labels, strict=True)])
    edits = sum(map(edit_distance, texts, (label.replace("|", "\n") for label in labels)))
    return 1 - edits / sum(len(label.replace("|", "")) for label in labels)


def edit_distance(got, wanted):
    costs = list(range(len(wanted) + 1))
    for done, letter in enumerate(got, 1):
        before, costs = costs, [done]
        for place, other in enumerate(wanted):
            costs.append(
                min(before[place] + (letter != other), before[place + 1] + 1, costs[-1] + 1)
            )
    return costs[-1]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds pen/, mouse/ and photos/")
    parser.add_argument("--half", choices=HALVES, default="all")
    options = parser.parse_args()
    runs = [Store.default().find(name) for name in ("builtin-cnn", "builtin-mlp")]
    print("| Set | Samples | CNN | MLP | Marked doubtful |\n" + "| --- " * 5 + "|")
    for name, samples in sets(options.folder, HALVES[options.half]).items():
        results = ((read_page(page, *runs), label) for page, label in samples)
        readings, labels = zip(*results, strict=True)
        shares = (share_right(name, [each.text(n) for each in readings], labels) for n in (0, 1))
        figures = " | ".join("–" if "letters" in name else f"{share:.2%}" for share in shares)
        doubted = np.mean([any(each.doubts) for each in readings])
        print(f"| {name} | {len(labels):,} | {figures} | {doubted:.2%} |", flush=True)
    scores = (do(Evaluate(run, Mnist("test"))).predictions.accuracy for run in runs)
    print("| MNIST's test rows | 10,000 | {:.2%} | {:.2%} | – |".format(*scores))


if __name__ == "__main__":
    main()
