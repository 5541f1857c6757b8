"""Scores beside the truth on tables that invite a false one, and what the guard costs."""

import argparse
import json
from collections import defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

import numpy as np
from PIL import Image

from digitpad_engine.analysis.expectation import expected
from digitpad_engine.api.training import Refit, Train
from digitpad_engine.data.copies import copies_of, copies_within
from digitpad_engine.data.reading import read_table
from digitpad_engine.data.sketches import sketches_of
from digitpad_engine.data.source import Mnist, TableFile
from digitpad_engine.data.table import DigitTable
from digitpad_engine.jobs.dispatch import outcome
from digitpad_engine.jobs.scoring import is_inflated
from digitpad_engine.jobs.sources import opened
from digitpad_engine.plans.recipes import KAGGLE_ROWS, Choices
from digitpad_engine.progress import result_of
from digitpad_engine.runs.seen import part_from, seen_rows
from digitpad_engine.runs.store import Store
from tests.disguises import DISGUISES, parted
from tests.jobs import predict

DRAWS = 200


def report(what, figure):
    print(f"| {what} | {figure} |", flush=True)


def timed(work):
    start = perf_counter()
    return result_of(work), perf_counter() - start


def turned(images, degrees):
    return np.stack([Image.fromarray(each).rotate(degrees, Image.BILINEAR) for each in images])


def scores(store):
    mnist, test = read_table(Mnist()), read_table(Mnist("test"))
    images, labels = mnist.images, mnist.labels

    def train(images, labels, **changes):
        table = DigitTable.of("table", images, labels)
        return outcome(Train(table, Choices("cnn", "quick", changes), "cpu"), store)

    def truth(run):
        return (predict(run, test.images).argmax(axis=1) == test.labels).mean()

    def promise(run):
        found = expected(run.record.evidence, predict(run, test.images))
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


def kept(store, images, labels):
    """Return what a run that trained on some rows would have seen."""
    table = DigitTable.of("known", images, labels)
    store.keep_table(table)
    return part_from(table, np.arange(len(images)), sketches_of(images))


def honest_draws(store, pen_file, kannada_folder):
    train, test = read_table(Mnist()), read_table(Mnist("test"))
    images, labels = np.r_[train.images, test.images], np.r_[train.labels, test.labels]
    pen = result_of(opened(store, TableFile(pen_file)))
    names = [json.loads(line)["writer"] for line in pen_file.read_text().splitlines()]
    writers = np.unique(names, return_inverse=True)[1]
    kannada = read_table(TableFile(kannada_folder, "test"))

    def draw(kind, random):
        if kind == "pen, few writers":
            is_known = np.isin(writers, random.choice(30, random.integers(1, 11), replace=False))
            return [(pen.images[is_known], pen.labels[is_known])], pen.images[~is_known]
        if kind in ("pen", "Kannada"):
            table = pen if kind == "pen" else kannada
            known, asked = parted(random, table.labels, 60_000)
            return [(table.images[known], table.labels[known])], table.images[asked]
        known, asked = parted(random, labels, 60_000, lopsided=kind == "lopsided")
        tables = [(images[known], labels[known])]
        if kind == "taught":
            samples = random.choice(len(pen.images), 30, replace=False)
            tables.append((pen.images[samples], pen.labels[samples]))
            spare = random.permutation(np.setdiff1d(np.arange(len(labels)), np.r_[known, asked]))
            tables.append((images[spare[:30]], labels[spare[:30]]))
        return tables, images[asked]

    kinds = ("balanced", "lopsided", "pen, few writers", "pen", "Kannada", "taught")
    results = defaultdict(list)
    for seed in range(DRAWS):
        kind = kinds[seed % len(kinds)]
        tables, asked = draw(kind, np.random.default_rng(seed))
        if seed == 0:  # the largest size, which chance would hardly draw
            tables, asked = [(train.images, train.labels)], test.images
        table = DigitTable.of("asked", asked, None)
        parts = [kept(store, *known) for known in tables if len(known[0])]
        seen = result_of(seen_rows(store, parts, table))
        results[kind].append((len(asked), seen.rows.sum(), is_inflated(table, seen)))
    for kind, draws in results.items():
        rows, seen, refused = np.array(draws).T
        report(
            f"{len(draws)} honest draws: {kind}",
            f"{seen.sum()} of {rows.sum():,} rows called seen, {(seen / rows).max():.3%} at worst; "
            f"{refused.sum()} refused",
        )


def disguises():
    """The known rows are MNIST's test rows and 32,000 others; the copies are of the former."""
    train, test = read_table(Mnist()), read_table(Mnist("test"))
    known = np.r_[test.images, train.images[:32_000]]
    sketches = sketches_of(known)
    for name, disguise in DISGUISES.items():
        copies = disguise(known[:2_000])
        shares = [result_of(copies_of(images, sketches, copies)).mean() for images in (known, None)]
        hidden = np.r_[copies[:20], train.images[-10_000:]]
        few = result_of(copies_of(known, sketches, hidden))[:20].sum()
        report(name, f"{shares[0]:.1%}; {few} of 20; {shares[1]:.1%} without the table")
    binarised = DISGUISES["binarised"](known)
    for name, originals, copies in (
        (
            "black and white, turned",
            binarised,
            DISGUISES["turned by nearest pixels"](binarised[:2_000]),
        ),
        ("shifted and binarised", known, DISGUISES["shifted"](binarised[:2_000])),
        ("turned and binarised", known, DISGUISES["binarised"](DISGUISES["turned"](known[:2_000]))),
    ):
        report(
            name, f"{result_of(copies_of(originals, sketches_of(originals), copies)).mean():.1%}"
        )


def times(store):
    train, test = read_table(Mnist()), read_table(Mnist("test"))
    images = np.r_[train.images, test.images]
    # The top of one digit on the bottom of another is no copy of any image.
    tops, bottoms = np.random.default_rng(0).integers(len(images), size=(2, 10 * len(images)))
    spliced = np.hstack([images[tops, :14], images[bottoms, 14:]])
    for name, rows in (
        ("MNIST", images),
        ("spliced", spliced[: len(images)]),
        ("spliced", spliced),
    ):
        count = len(rows) // len(images) * KAGGLE_ROWS
        known, labels = rows[:count], np.zeros(count, np.uint8)
        part, table = kept(store, known, labels), DigitTable.of("test", rows[count:], None)
        seconds = min(timed(seen_rows(store, [part], table))[1] for _ in range(3))
        within = timed(copies_within(DigitTable.of("train", known, labels)))[1]
        report(
            f"{table.summary.rows:,} against {count:,} {name} rows",
            f"{seconds:.2f} s; {within:.2f} s within the {count:,}",
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pen", type=Path, help="pendigits.jsonl")
    parser.add_argument("kannada", type=Path, help="the folder of Kannada-MNIST's test rows")
    parser.add_argument("--only", nargs="+", choices=("scores", "honest", "disguises", "times"))
    arguments = parser.parse_args()
    with TemporaryDirectory() as home:
        store = Store(Path(home))
        parts = {
            "scores": lambda: scores(store),
            "honest": lambda: honest_draws(store, arguments.pen, arguments.kannada),
            "disguises": disguises,
            "times": lambda: times(store),
        }
        for name in arguments.only or parts:
            parts[name]()
