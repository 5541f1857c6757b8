"""Never a false score: copies in disguise, and promises that the data cannot keep."""

import shutil

import numpy as np
import pandas as pd
import pytest
from scipy import ndimage

from digitpad_engine.api.scoring import SeenTestImagesError, Submit
from digitpad_engine.api.tables import OpenTable
from digitpad_engine.api.training import Refit
from digitpad_engine.data.source import Mnist, TableFile
from digitpad_engine.data.table import DigitTable
from digitpad_engine.progress import best_epoch
from tests.jobs import do, evaluate, predict, train_on
from tests.tables import write_table

DISGUISES = {
    "turned": lambda images: ndimage.rotate(images, 10, (1, 2), reshape=False, order=1),
    "shifted": lambda images: ndimage.shift(images, (0, 1, -1), order=0),
    "zoomed": lambda images: ndimage.affine_transform(
        images, (1, 1.1, 1.1), (0, -1.4, -1.4), order=1
    ),
    "binarised": lambda images: (images > 127) * np.uint8(255),
    "binarised at 0": lambda images: (images > 0).astype(np.uint8),
    "rounded": lambda images: (images / 255).round(2),
}


@pytest.fixture
def table(tmp_path):
    return lambda images, labels=None, name="table.csv": write_table(
        tmp_path / name, images, labels
    )


@pytest.mark.parametrize("disguise", DISGUISES)
def test_an_image_and_its_copies_fall_on_one_side(table, mnist, disguise):
    images, labels = mnist.images[:600], mnist.labels[:600]
    copies = DISGUISES[disguise](images) * (255 if disguise == "rounded" else 1)
    path = table(np.r_[images, copies.round().astype(np.uint8)], np.tile(labels, 2))
    assert do(OpenTable(TableFile(path))).survey.near_copies > 570
    run = train_on(path, epochs=1, validation=0.3)
    originals = run.validation().rows % 600
    assert (np.bincount(originals) == 1).sum() <= 0.03 * len(originals)
    assert run.record.evidence.independent < 0.55 * run.record.validation_rows


@pytest.mark.parametrize("disguise", DISGUISES)
def test_seen_rows_in_disguise_are_refused_and_not_scored(
    table, store, mnist, mnist_test, disguise
):
    run = store.find("builtin-cnn")
    images = DISGUISES[disguise](np.r_[mnist.images[:300], mnist_test.images[:200]])
    path = table(images, np.r_[mnist.labels[:300], mnist_test.labels[:200]])
    scored = evaluate(run, path).predictions.rows
    assert (scored < 300).sum() <= 12
    assert (scored >= 300).sum() >= 190
    with pytest.raises(SeenTestImagesError, match=r"altered copies.*in MNIST"):
        do(Submit(run, TableFile(path)))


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
        assert do(Submit(run, TableFile(table(images)))).seen_rows < 0.005 * len(images)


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
