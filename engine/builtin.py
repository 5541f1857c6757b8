"""Trains the built-in runs again: `python -m engine.builtin`."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from engine.api.training import Train
from engine.data.source import Mnist
from engine.jobs.dispatch import outcome
from engine.plans.recipes import Choices
from engine.runs.run import BUILTIN_RUNS, Run
from engine.runs.store import Store

EVERYTHING = {"validation": 0.0, "styles": True}
CHOICES = (
    Choices(
        "cnn", "best", EVERYTHING | {"widths": (24, 48, 96, 128), "epochs": 22, "augmentation": 0.9}
    ),
    Choices("mlp", "standard", EVERYTHING | {"widths": (768, 384, 256), "epochs": 70}),
)


def main() -> None:
    with TemporaryDirectory() as home:
        for choices in CHOICES:
            run = outcome(Train(Mnist(), choices), Store(Path(home)))
            assert isinstance(run, Run)
            run.renamed(f"Built-in {choices.model.upper()}")
            folder = BUILTIN_RUNS / f"builtin-{choices.model}"
            shutil.copytree(run.folder, folder, dirs_exist_ok=True)
            print(f"{folder.name}: {run.record.train_seconds:.0f} s on {run.record.device}")


if __name__ == "__main__":
    main()
