"""What teaching gains and loses: one writer's samples, and the generated styles."""

import argparse
import json
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from digitpad_engine.api.deriving import Teach
from digitpad_engine.api.training import Train
from digitpad_engine.data.reading import read_table
from digitpad_engine.data.source import Mnist, TableFile
from digitpad_engine.data.table import DigitTable
from digitpad_engine.ink.samples import read_samples
from digitpad_engine.jobs.dispatch import outcome
from digitpad_engine.plans.recipes import KAGGLE_ROWS, Choices
from digitpad_engine.plans.settings import MODELS
from digitpad_engine.runs.store import Store
from tests.jobs import predict


def wrong(run, images, labels):
    return predict(run, images).argmax(axis=1) != labels


def measure_writers(store, parent, path, images, labels, test, count):
    """Each of the writers read worst teaches three of each digit, drawn at random."""
    lines = np.array(path.read_text().splitlines())
    writers = np.array([json.loads(line)["writer"] for line in lines])
    random = np.random.default_rng(0)
    before, base = wrong(parent, images, labels), wrong(parent, *test).mean()
    print(f"| {parent.record.name} | Errors | After | Other writers | MNIST | Seconds |")
    for writer in sorted(np.unique(writers), key=lambda each: -before[writers == each].sum())[
        :count
    ]:
        own = writers == writer
        given = np.concatenate(
            [random.permutation(np.flatnonzero(own & (labels == n)))[:3] for n in range(10)]
        )
        (file := store.home / "samples.jsonl").write_text("\n".join(lines[given]))
        run = outcome(Teach(parent, TableFile(file)), store)
        after, rest = wrong(run, images, labels), np.setdiff1d(np.flatnonzero(own), given)
        losses = (before[~own].mean() - after[~own].mean(), base - wrong(run, *test).mean())
        cells = (
            writer,
            before[rest].sum(),
            after[rest].sum(),
            *(f"{100 * x:+.2f}" for x in losses),
        )
        print("|", " | ".join(map(str, cells)), f"| {run.record.train_seconds:.1f} |", flush=True)


def measure_styles(store, parents, images, labels, test):
    print("| Quick | Pen digits | With styles | MNIST | With styles | Seconds |")
    for parent in parents:
        run = outcome(Teach(parent, styles=True), store)
        shares = (
            f"{1 - wrong(each, *rows).mean():.2%}"
            for rows in ((images, labels), test)
            for each in (parent, run)
        )
        print(
            f"| {parent.record.name} | {' | '.join(shares)} | {run.record.train_seconds:.1f} |",
            flush=True,
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pendigits", type=Path)
    parser.add_argument("--writers", type=int, default=3)
    options = parser.parse_args()
    samples, mnist, test = (
        read_samples(options.pendigits),
        read_table(Mnist()),
        read_table(Mnist("test")),
    )
    images, labels = (
        np.stack([each.image() for each in samples]),
        np.array([each.label for each in samples]),
    )
    table = DigitTable.of("train", mnist.images[:KAGGLE_ROWS], mnist.labels[:KAGGLE_ROWS])
    with TemporaryDirectory() as home:
        store, scored = Store(Path(home)), (test.images, test.labels)
        quick = [outcome(Train(table, Choices(model, "quick"), "cpu"), store) for model in MODELS]
        for parent in (store.find("builtin-cnn"), quick[0]):
            measure_writers(
                store, parent, options.pendigits, images, labels, scored, options.writers
            )
        measure_styles(store, quick, images[1::2], labels[1::2], scored)


if __name__ == "__main__":
    main()
