"""Trains the built-in runs again: `python -m digitpad_engine.builtin`."""

import shutil
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from safetensors.numpy import save_file

from digitpad_engine.api.scoring import Evaluate
from digitpad_engine.api.training import Train
from digitpad_engine.data.source import Mnist
from digitpad_engine.jobs.dispatch import outcome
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
    train_runs()
