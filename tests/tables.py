"""Writes digit tables as Kaggle does, for tests and benchmarks."""

import numpy as np

PIXEL_NAMES = [f"pixel{n}" for n in range(784)]


def table_text(images, labels=None, header=True):
    rows = images.reshape(len(images), -1)
    names = PIXEL_NAMES
    if labels is not None:
        rows, names = np.column_stack([labels, rows]), ["label", *names]
    lines = [names] * header + rows.tolist()
    return "".join(",".join(map(str, line)) + "\n" for line in lines)


def write_table(path, images, labels=None):
    path.write_text(table_text(images, labels), newline="")
    return path
