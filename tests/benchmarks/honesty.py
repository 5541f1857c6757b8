"""Scores beside the truth on tables that invite a false one, and what the guard costs."""

from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

import numpy as np
from PIL import Image

from digitpad_engine.analysis.expectation import expected
from digitpad_engine.api.training import Refit, Train
from digitpad_engine.data.copies import copies_within
from digitpad_engine.data.reading import read_table
from digitpad_engine.data.source import Mnist
from digitpad_engine.data.table import DigitTable
from digitpad_engine.jobs.dispatch import outcome
from digitpad_engine.plans.recipes import KAGGLE_ROWS, Choices
from digitpad_engine.progress import result_of
from digitpad_engine.runs.seen import seen_rows
from digitpad_engine.runs.store import Store
from tests.jobs import predict


def report(what, figure):
    print(f"| {what} | {figure} |", flush=True)


def timed(work):
    start = perf_counter()
    return result_of(work), perf_counter() - start


def turned(images, degrees):
    return np.stack([Image.fromarray(each).rotate(degrees, Image.BILINEAR) for each in images])


def main(store):
    mnist, test = read_table(Mnist()), read_table(Mnist("test"))
    images, labels = mnist.images, mnist.labels

    def train(images, labels, **changes):
        table = DigitTable.of("table", images, labels)
        return outcome(Train(table, Choices("cnn", "quick", changes), "cpu"), store)

    def truth(run):
        return (predict(run, test.images).argmax(axis=1) == test.labels).mean()

    def promise(run):
        found = expected(run.evidence(), predict(run, test.images))
        span = getattr(found, "interval", None)
        said = f"expects {span[0]:.1%} to {span[1]:.1%}" if span else "withholds the score"
        return f"validation {run.record.score}; export {said}; the truth is {truth(run):.1%}"

    copies = np.concatenate([turned(images[:1200], degrees) for degrees in (0, 5, -5, 10, -10)])
    report(
        "1,200 images, each also turned four ways",
        promise(train(copies, np.tile(labels[:1200], 5))),
    )
    rows = np.concatenate(
        [np.flatnonzero(labels == n)[: 2910 if n == 1 else 10] for n in range(10)]
    )
    report(
        "2,910 ones and 10 of each other digit", promise(run := train(images[rows], labels[rows]))
    )
    report("its refit", f"the truth is {truth(outcome(Refit(run, 'cpu'), store)):.1%}")
    parents = [train(images[:6000], labels[:6000], seed=seed) for seed in range(5)]
    refits = [outcome(Refit(each, "cpu"), store) for each in parents]
    means = (f"{np.mean(list(map(truth, runs))):.2%}" for runs in (parents, refits))
    report("6,000 rows, parent and refit, over 5 seeds", " and ".join(means))

    kaggle = DigitTable.of("train", images[:KAGGLE_ROWS], labels[:KAGGLE_ROWS])
    others = DigitTable.of("test", np.r_[images[KAGGLE_ROWS:], test.images], None)
    run = train(kaggle.images, kaggle.labels, validation=0.0)
    seen, seconds = timed(seen_rows(store, run, others))
    report("guarding an export of 28,000 honest rows", f"{seconds:.2f} s, {seen.rows.sum()} seen")
    report("looking for copies in 42,000 rows", f"{timed(copies_within(kaggle))[1]:.2f} s")
    # Two digits overlaid make an image that is no copy of any other.
    pairs = np.random.default_rng(0).integers(len(images), size=(2, 10 * KAGGLE_ROWS))
    large = DigitTable.of("large", np.maximum(*images[pairs]), labels[pairs[0]])
    report("looking for copies in 420,000 rows", f"{timed(copies_within(large))[1]:.2f} s")


if __name__ == "__main__":
    with TemporaryDirectory() as home:
        main(Store(Path(home)))
