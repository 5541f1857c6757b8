"""Writes a labelled table as Kaggle's train.csv."""

from pathlib import Path

import numpy as np

from digitpad_engine.arrays import PIXELS, Images, Labels
from digitpad_engine.files import written_whole
from digitpad_engine.progress import Progress, Working

CHUNK = 2_000  # rows


def write_table(path: Path, images: Images, labels: Labels) -> Working[None]:
    # Looking each byte's text up is ten times as fast as pandas' writer.
    spelt = np.array([f"{value},".encode() for value in range(256)], "S4").view(np.uint32)
    with written_whole(path) as file:
        file.write(",".join(["label", *(f"pixel{n}" for n in range(PIXELS))]).encode() + b"\n")
        for start in range(0, len(labels), CHUNK):
            rows = slice(start, start + CHUNK)
            text = spelt[np.c_[labels[rows], images[rows].reshape(-1, PIXELS)]].view(np.uint8)
            last = text[:, -4:]
            last[last == ord(",")] = ord("\n")
            file.write(text.tobytes().replace(b"\0", b""))
            yield Progress(min(1, rows.stop / len(labels)))
