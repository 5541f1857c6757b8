"""Never a false score: copies in disguise, and promises that the data cannot keep."""

import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import ndimage

from digitpad_engine.api.deriving import Teach
from digitpad_engine.api.scoring import SeenTestImagesError, Submit
from digitpad_engine.api.tables import OpenTable
from digitpad_engine.api.training import Refit
from digitpad_engine.data.copies import copies_of
from digitpad_engine.data.sketches import sketches_of
from digitpad_engine.data.source import Mnist, TableFile
from digitpad_engine.data.table import DigitTable
from digitpad_engine.ink.styles import generate
from digitpad_engine.progress import best_epoch, result_of
from tests.disguises import DISGUISES, parted
from tests.jobs import do, evaluate, predict, train_on
from tests.tables import write_table


@pytest.fixture
def table(tmp_path):
    return lambda images, labels=None, name="table.csv": write_table(
        tmp_path / name, images, labels
    )


@pytest.mark.parametrize("disguise", DISGUISES)
def test_an_image_and_its_copies_fall_on_one_side(table, mnist, disguise):
    images, labels = mnist.images[:600], mnist.labels[:600]
    path = table(np.r_[images, DISGUISES[disguise](images)], np.tile(labels, 2))
    assert do(OpenTable(TableFile(path))).survey.near_copies > 560
    run = train_on(path, epochs=1, validation=0.3)
    originals = run.validation().rows % 600
    assert (np.bincount(originals) == 1).sum() <= 0.04 * len(originals)
    assert run.record.evidence.independent < 0.55 * run.record.validation_rows


def found(known, images):
    return result_of(copies_of(known, sketches_of(known), images))


@pytest.mark.parametrize("disguise", DISGUISES)
def test_copies_are_found_however_few_they_are(mnist, mnist_test, disguise):
    known, honest = mnist.images[:3000], mnist_test.images[:1000]
    copies = DISGUISES[disguise](known[:300])
    alone = found(known, copies)
    assert alone.mean() >= 0.9
    among_others = found(known, np.r_[copies[:20], honest])
    assert np.array_equal(among_others, np.r_[alone[:20], np.zeros(1000, bool)])
    assert found(copies, known[:300]).mean() >= 0.9


@pytest.mark.parametrize("count", [3, 100])
def test_a_binarised_copy_is_found_each_time_that_it_stands(mnist, count):
    images = mnist.images[mnist.labels == 8][:count]
    assert found(images, DISGUISES["binarised"](images).repeat(2, axis=0)).all()


@pytest.mark.parametrize("seed", range(12))
def test_honest_rows_are_not_taken_for_copies(mnist, seed):
    random = np.random.default_rng(seed)
    known, asked = parted(random, mnist.labels, 6000, lopsided=seed % 2)
    images = mnist.images
    if seed % 3 == 2:
        images = DISGUISES["binarised"](images)
    assert found(mnist.images[known], images[asked]).mean() <= 0.001


@pytest.mark.parametrize(
    "look",
    [
        lambda images: (30 + images * (120 / 255)).astype(np.uint8),
        lambda images: ndimage.gaussian_filter(images, (0, 1.5, 1.5)),
        DISGUISES["binarised"],
    ],
    ids=["grey paper", "blurred", "black and white"],
)
def test_a_table_of_another_look_is_honest_and_its_turned_copies_are_known(mnist, look):
    known, honest = look(mnist.images[:4000]), look(mnist.images[4000:5000])
    assert found(known, honest).mean() <= 0.001
    assert found(known, DISGUISES["turned by nearest pixels"](known[:300])).mean() > 0.7


def test_digits_of_one_pen_are_not_taken_for_copies():
    (known, _), (asked, _) = (generate(1500, 0, seed) for seed in (0, 1))
    assert found(known, asked).mean() <= 0.002


@pytest.mark.parametrize("disguise", ["shifted", "binarised", "turned by nearest pixels"])
def test_seen_rows_in_disguise_are_refused_and_not_scored(
    table, store, mnist, mnist_test, disguise
):
    run = store.find("builtin-cnn")
    images = DISGUISES[disguise](np.r_[mnist.images[:200], mnist_test.images[:300]])
    path = table(images, np.r_[mnist.labels[:200], mnist_test.labels[:300]])
    scored = evaluate(run, path).predictions.rows
    assert (scored < 200).sum() <= 12
    assert (scored >= 200).sum() == 300
    with pytest.raises(SeenTestImagesError, match=r"altered copies.*in MNIST"):
        do(Submit(run, TableFile(path)))


def test_where_most_rows_are_altered_copies_there_is_no_score(train, table, command, mnist):
    run = train(epochs=1, validation=0.0)
    path = table(DISGUISES["turned by nearest pixels"](mnist.images[:1000]), mnist.labels[:1000])
    (line,) = command("evaluate", run.id, path, "--json")
    assert (line["accuracy"], line["rows"]) == (None, 0)
    assert 900 <= line["seen_rows"] < 1000
    assert "the rest may be" in line["notes"][0]
    assert "No score" in command("evaluate", run.id, path)
    assert "no score" in command("robustness", run.id, path, status=2)


@pytest.mark.parametrize("kind", ["3,000 rows", "mostly zeros", "taught"])
def test_an_honest_run_is_exported(table, mnist, mnist_test, kind):
    rows = np.arange(3000)
    if kind == "mostly zeros":
        counts = [1000] + [30] * 9
        rows = np.concatenate([np.flatnonzero(mnist.labels == n)[: counts[n]] for n in range(10)])
    run = train_on(DigitTable.of("few", mnist.images[rows], mnist.labels[rows]), epochs=1)
    if kind == "taught":
        run = do(Teach(run, TableFile(table(mnist.images[-30:], mnist.labels[-30:]))))
    assert do(Submit(run, Mnist("test"))).seen_rows == 0


def test_a_blank_row_does_not_bar_a_submission(table, mnist):
    images = mnist.images[:140].copy()
    images[[0, 139]] = 0
    run = train_on(table(images[:100], mnist.labels[:100]), epochs=1, validation=0.0)
    assert do(Submit(run, TableFile(table(images[100:], name="test.csv")))).rows == 40


def test_a_refit_of_a_few_rows_has_its_own_epochs_and_no_borrowed_score(command, kaggle):
    options = ("--model", "mlp", "--recipe", "quick", "--rows", 100, "--refit", "--json")
    parent, refit = (line for line in command("train", kaggle, *options) if "run" in line)
    assert (parent["settings"]["epochs"], refit["settings"]["epochs"]) == (400, 100)
    assert (refit["training_rows"], refit["validation_accuracy"]) == (1000, None)
    assert command("submit", refit["run"], kaggle, "--json")[-1]["expected_accuracy"] is None
    # As an earlier version stored it.
    stored, borrowed = (Path(line["folder"], "run.json") for line in (refit, parent))
    keys = ("validation_accuracy", "validation_rows", "evidence")
    score = {key: json.loads(borrowed.read_text())[key] for key in keys}
    stored.write_text(json.dumps(json.loads(stored.read_text()) | score))
    assert command("runs", "--json")[0]["validation_accuracy"] is None


def test_honest_tables_have_no_copies_and_are_exported(table, store, mnist):
    assert do(OpenTable(Mnist())).survey.near_copies == 0
    run = train_on(
        DigitTable.of("most", mnist.images[:42_000], mnist.labels[:42_000]), epochs=1, widths=(8,)
    )
    ones = mnist.images[42_000:][mnist.labels[42_000:] == 1][:400]
    for images in (
        mnist.images[42_000:45_000],
        ones,
        DISGUISES["binarised"](mnist.images[42_000:43_000]),
    ):
        assert do(Submit(run, TableFile(table(images)))).seen_rows <= 0.001 * len(images)


def test_a_run_knows_its_images_without_its_store_and_names_their_table(
    train, table, store, mnist, tmp_path
):
    run = store.find(str(shutil.copytree(train(epochs=1).folder, tmp_path / "shared")))
    shutil.rmtree(store.home)
    with pytest.raises(
        SeenTestImagesError, match=r"were in train\.csv: train on a table without them"
    ):
        do(Submit(run, TableFile(table(DISGUISES["turned"](mnist.images[:100])))))


def test_rare_digits_are_learnt_and_the_expected_score_allows_for_them(
    table, command, store, mnist, mnist_test
):
    rows = np.concatenate(
        [np.flatnonzero(mnist.labels == n)[: 1_500 if n == 1 else 30] for n in range(10)]
    )
    run = train_on(table(mnist.images[rows], mnist.labels[rows]))
    test = table(mnist_test.images[:1000], name="test.csv")
    for each in (run, do(Refit(run, "cpu"))):
        truth = (
            predict(each, mnist_test.images[:1000]).argmax(1) == mnist_test.labels[:1000]
        ).mean()
        interval = command("submit", each.id, test, "--json")[-1]["expected_interval"]
        assert truth > 0.85
        assert interval is None or interval[0] < truth < interval[1]


def test_a_table_of_one_digit_promises_nothing(table, command, mnist, kaggle):
    path = table(mnist.images[mnist.labels == 3][-200:], np.full(200, 3))
    started, *_, saved = command("train", path, "--model", "mlp", "--epochs", 1, "--json")
    assert "There is no 0, 1, 2, 4, 5, 6, 7, 8 or 9" in started["notes"][0]
    (line,) = command("submit", saved["run"], kaggle, "--json")
    assert (line["expected_accuracy"], line["expected_interval"]) == (None, None)
    assert "no example of 0" in line["withheld"]


def test_the_expected_score_holds_the_truth_and_is_withheld_for_strange_images(
    train, table, command, mnist_test
):
    run, images = train(validation=0.3), mnist_test.images[:2000]
    low, high = command("submit", run.id, table(images), "--json")[-1]["expected_interval"]
    assert (
        low < (predict(run, images).argmax(1) == mnist_test.labels[:2000]).mean() < high < low + 0.1
    )
    assert (
        "less sure"
        in command("submit", run.id, table(np.roll(images, 5, axis=2)), "--json")[-1]["withheld"]
    )


def test_only_a_constant_rate_is_refitted_to_its_best_epoch(train):
    parent = train("mlp", "classic", epochs=40, learning_rate=2)
    assert do(Refit(parent, "cpu")).record.plan.settings.epochs == best_epoch(parent.history())


def test_only_the_split_seed_moves_the_split(train):
    usual, seeded, split = (
        train(epochs=1, **seed).validation().rows for seed in ({}, {"seed": 1}, {"split_seed": 1})
    )
    assert np.array_equal(usual, seeded)
    assert not np.array_equal(usual, split)


@pytest.mark.parametrize(
    ("options", "finding", "advice"),
    [
        (
            "--recipe quick --learning-rate 0.000001 --epochs 2",
            "nothing learnt",
            "learning rate to 0.015",
        ),
        ("--recipe classic --learning-rate 0.1 --epochs 1", "nothing learnt", "epochs to 250"),
        (
            "--recipe quick --augmentation 0 --epochs 20 --validation 0.5",
            "overfitting",
            "augmentation to 1",
        ),
        ("--recipe quick --learning-rate 2 --epochs 8", "rate too high", "learning rate to 0.015"),
        ("--recipe quick --epochs 2", "still improving", "epochs to 4"),
        ("--recipe standard --epochs 400 --augmentation 2 --widths 32", "fine", "settled"),
    ],
)
def test_the_curves_are_diagnosed_with_the_setting_to_change(
    command, kaggle, options, finding, advice
):
    saved = command("train", kaggle, "--model", "mlp", *options.split(), "--json")[-1]
    assert saved["finding"] == finding
    assert advice in saved["diagnosis"]


def test_tables_that_were_treated_differently_are_never_mixed_in_silence(
    table, command, mnist, kaggle
):
    run = train_on(table(mnist.images[:300].mT, mnist.labels[:300], "emnist.csv"), epochs=1)
    assert "emnist.csv were turned upright, but not those of test.csv" in command(
        "submit", run.id, kaggle
    )
    assert "were inverted, unlike" in command("submit", run.id, table(255 - mnist.images[300:400]))


@pytest.mark.parametrize(
    ("column", "sample", "header", "first"),
    [
        ("id", None, "id,label", 0),
        ("id", "Id,Digit\n0,0\n", "Id,Digit", 0),
        (None, "id,label\n" + "".join(f"{n},0\n" for n in range(300)), "id,label", 0),
        (None, "PassengerId,Survived\n892,0\n", "ImageId,Label", 1),
    ],
    ids=["ids", "ids and a sample", "a sample", "another contest's sample"],
)
def test_a_submission_has_the_contests_own_header(
    train, kaggle, command, tmp_path, column, sample, header, first
):
    pd.read_csv(test := kaggle / "test.csv").to_csv(test, index=bool(column), index_label=column)
    if sample:
        (kaggle / "sample_submission.csv").write_text(sample)
    archive, run = shutil.make_archive("contest", "zip", kaggle), train(epochs=1)
    for path in (test, archive):
        command("submit", run.id, path, "-o", "out.csv")
        assert (tmp_path / "out.csv").read_text().startswith(f"{header}\n{first},")
