"""Trains the shipped models again: `python -m digitpad_engine.builtin runs|line-reader|head`."""

import argparse
import shutil
from dataclasses import replace
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from safetensors.numpy import load_file, save_file

from digitpad_engine.api.scoring import Evaluate
from digitpad_engine.api.training import Train
from digitpad_engine.data.reading import read_table
from digitpad_engine.data.source import Mnist
from digitpad_engine.jobs.dispatch import outcome
from digitpad_engine.nets.line_head import train_head
from digitpad_engine.nets.line_reading import WEIGHTS
from digitpad_engine.nets.line_training import train_reader
from digitpad_engine.pages import ocr
from digitpad_engine.pages.synthetic.strips import batches
from digitpad_engine.plans.recipes import Choices
from digitpad_engine.runs.run import BUILTIN_RUNS, Run
from digitpad_engine.runs.store import Store

EVERYTHING = {"validation": 0.0, "styles": True}
CHOICES = (
    Choices(
        "cnn", "best", EVERYTHING | {"widths": (24, 48, 96, 128), "epochs": 22, "augmentation": 0.9}
    ),
    Choices("mlp", "standard", EVERYTHING | {"widths": (768, 384, 256), "epochs": 70}),
)
LINE_READER_STEPS = 5_000
HEAD_BATCHES, HEAD_STEPS = 560, 5_000


def train_line_reader() -> None:
    """Go on from the shipped weights, or start afresh if they have been removed."""
    start = load_file(WEIGHTS) if WEIGHTS.exists() else None
    save_file(train_reader(batches(read_table(Mnist())), LINE_READER_STEPS, start), WEIGHTS)


def train_recognisers_head() -> None:
    made = islice(batches(read_table(Mnist())), HEAD_BATCHES)
    examples = [
        (
            np.array([ocr.read_line(each.strip).features for each in batch], np.float16),
            [each.text for each in batch],
        )
        for batch in made
    ]
    ocr.HEAD.write_bytes(train_head(examples, HEAD_STEPS))


def describe(run: Run, store: Store) -> None:
    evaluation = outcome(Evaluate(run, Mnist("test")), store)
    assert evaluation.scores
    score = (evaluation.scores.accuracy, len(evaluation.predictions.rows))
    record = replace(run.record, test_score=score, snapshots=())
    Run(run.folder, record).renamed(f"Built-in {record.model.upper()}")


def train_runs() -> None:
    with TemporaryDirectory() as home:
        for choices in CHOICES:
            run = outcome(Train(Mnist(), choices), Store(Path(home)))
            assert isinstance(run, Run)
            # Their sketches would double their size, and MNIST is at hand to make them from.
            save_file({"hashes": run.training_hashes()}, run.folder / "trained-on.safetensors")
            (run.folder / "snapshots.safetensors").unlink(missing_ok=True)
            describe(run, Store(Path(home)))
            folder = BUILTIN_RUNS / f"builtin-{choices.model}"
            shutil.copytree(run.folder, folder, dirs_exist_ok=True)
            print(f"{folder.name}: {run.record.train_seconds:.0f} s on {run.record.device}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    jobs = {"runs": train_runs, "line-reader": train_line_reader, "head": train_recognisers_head}
    parser.add_argument("what", choices=jobs, nargs="?", default="runs")
    jobs[parser.parse_args().what]()
