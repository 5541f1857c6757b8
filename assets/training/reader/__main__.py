"""Trains the reader on one core, fits its calibrator, and writes both to `assets/reader`."""

import argparse
import time
from pathlib import Path

import cv2
import torch

from assets.training.reader.calibration import calibrate
from assets.training.reader.corpus import read_corpus
from assets.training.reader.export import exported
from assets.training.reader.mixture import Mixture
from assets.training.reader.pretrained import pretrained_reader
from assets.training.reader.training import train
from digitpad_engine.files import ASSETS
from digitpad_engine.reading.reader import MODEL

STEPS = 18_000


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m assets.training.reader", description=__doc__)
    parser.add_argument("folder", type=Path, help="holds the training sets' Parquet files")
    parser.add_argument("--steps", type=int, default=STEPS)
    parser.add_argument(
        "--checkpoint",
        type=Path,
        default=ASSETS.parent / "build" / "reader.pt",
        help="training goes on from this file, if it exists",
    )
    options = parser.parse_args()
    # The batches are too small to gain from more threads.
    torch.set_num_threads(1)
    cv2.setNumThreads(1)
    torch.set_flush_denormal(True)  # tiny gradients would slow the arithmetic many times over
    options.checkpoint.parent.mkdir(parents=True, exist_ok=True)

    start = time.monotonic()
    mixture = Mixture(read_corpus(options.folder), seed=0)
    reader = pretrained_reader()
    for step, loss in train(reader, mixture, options.steps, options.checkpoint):
        minutes = (time.monotonic() - start) / 60
        print(f"step {step:,} of {options.steps:,}: loss {loss:.4f}, {minutes:.1f} min", flush=True)
    MODEL.write_bytes(exported(reader))
    calibrate(options.folder)


if __name__ == "__main__":
    main()
