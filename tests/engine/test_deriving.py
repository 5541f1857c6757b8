"""Runs made from other runs, folds, and edited rows: none may show a false score."""

import json
from pathlib import Path

import numpy as np
import pytest

from digitpad_engine.api.deriving import Combine, Teach
from digitpad_engine.api.scoring import SeenTestImagesError, Submit
from digitpad_engine.api.tables import SaveTable
from digitpad_engine.api.training import Refit, Train
from digitpad_engine.data.edits import DROPPED, Edits
from digitpad_engine.data.source import TableFile
from digitpad_engine.data.table import DigitTable
from digitpad_engine.errors import DigitpadError
from digitpad_engine.plans.recipes import Choices
from tests.jobs import do, evaluate, predict, train_on
from tests.shapes import SHAPES
from tests.tables import write_table


def habit(path, count, seed=0):
    """One writer, whose 1 looks like a 7 and whose 7 has a bar."""
    random, bar = np.random.default_rng(seed), [(11, 15), (21, 15)]
    # With three points alone, each would be a slanted copy of every other.
    seven = [(7, 6), (14, 6), (21, 6), (18, 12), (15, 18), (12, 24)]
    forms = {1: [seven], 7: [seven, bar], 0: SHAPES[0], 3: SHAPES[3], 4: SHAPES[4]}
    lines = (
        {
            "label": str(label),
            "strokes": [np.add(s, random.normal(0, 0.6, np.shape(s))).tolist() for s in form],
        }
        for _ in range(count)
        for label, form in forms.items()
    )
    path.write_text("\n".join(map(json.dumps, lines)))
    return path


def test_teaching_mends_a_habit_and_scores_only_what_it_did_not_learn(store, tmp_path, mnist_test):
    parent, samples = store.find("builtin-mlp"), habit(tmp_path / "anna.jsonl", 8)
    run = do(Teach(parent, TableFile(samples)))
    lesson, others = run.record.lesson, habit(tmp_path / "more.jsonl", 20, seed=1)
    assert lesson.rows + lesson.held_out == 40
    assert lesson.held_out >= lesson.right_after > lesson.right_before > 0
    before, after = (evaluate(each, others).predictions.accuracy for each in (parent, run))
    assert 1 - after < (1 - before) / 2
    assert evaluate(run, samples).seen_rows >= lesson.rows
    not_sevens = mnist_test.labels != 7
    answers = predict(run, mnist_test.images[not_sevens]).argmax(axis=1)
    assert (answers == mnist_test.labels[not_sevens]).mean() > 0.99
    assert run.record.validation_accuracy is run.record.evidence is None


def test_a_taught_run_has_seen_what_its_parent_saw(train, kaggle, tmp_path, mnist):
    parent = train()
    held_out = parent.validation()
    leaked = write_table(tmp_path / "leak.csv", held_out.images[:30], held_out.labels[:30])
    run = do(Teach(parent, TableFile(leaked)))
    assert 60 < run.record.validation_rows <= 100 - run.record.lesson.rows
    shifted = write_table(tmp_path / "test.csv", np.roll(mnist.images[:500], 1, axis=2))
    with pytest.raises(SeenTestImagesError, match=r"train\.csv"):
        do(Submit(run, TableFile(shifted, "test")))


def test_binarised_copies_of_validation_rows_are_not_scored_once_taught(train, tmp_path):
    held_out = (parent := train()).validation()
    binarised = (held_out.images[:30] > 127) * np.uint8(255)
    run = do(
        Teach(parent, TableFile(write_table(tmp_path / "b.csv", binarised, held_out.labels[:30])))
    )
    assert 60 < run.record.validation_rows <= 100 - run.record.lesson.rows


def test_styles_teach_a_run_to_read_a_pen(train, tmp_path):
    path = tmp_path / "pen.jsonl"
    one, seven = (
        [[(7, 14), (16, 4), (16, 24)], [(10, 24), (22, 24)]],
        [*SHAPES[7], [(11, 15), (22, 15)]],
    )
    path.write_text(
        "\n".join(json.dumps({"label": n, "strokes": s}) for n, s in ((1, one), (7, seven)))
    )
    parent = train(widths=(64,))
    run = do(Teach(parent, styles=True))
    assert (
        evaluate(parent, path).predictions.accuracy < evaluate(run, path).predictions.accuracy == 1
    )
    assert run.record.knows_styles
    assert not parent.record.knows_styles
    assert run.record.validation_rows == parent.record.validation_rows


def test_a_combined_run_averages_its_parents_and_is_scored_on_rows_that_none_saw(train, mnist_test):
    cnn, mlp, other = (
        train("cnn", epochs=1),
        train(folds=2, epochs=1),
        train(split_seed=1, epochs=1),
    )
    run, images = do(Combine((cnn, mlp))), mnist_test.images[:50]
    assert predict(run, images) == pytest.approx(
        (predict(cnn, images) + predict(mlp, images)) / 2, abs=1e-5
    )
    assert (run.record.validation_accuracy, run.record.training_rows) == (None, 1000)
    shared = np.intersect1d(cnn.validation().rows, other.validation().rows)
    assert do(Combine((cnn, other))).validation().rows.tolist() == shared.tolist()
    with pytest.raises(DigitpadError, match="two different runs"):
        do(Combine((cnn, cnn)))


def test_folds_predict_every_row_and_find_the_wrong_labels(mnist):
    labels, wrong = mnist.labels[:6000].copy(), np.arange(0, 6000, 40)
    labels[wrong] = (labels[wrong] + np.random.default_rng(0).integers(1, 10, len(wrong))) % 10
    run = train_on(DigitTable.of("noisy", mnist.images[:6000], labels), folds=3, epochs=6)
    validation = run.validation()
    assert validation.rows.tolist() == list(range(6000))
    assert 0.9 < run.record.validation_accuracy < 0.975
    assert np.isin(wrong, validation.likely_wrong_labels()).mean() > 0.9
    assert (len(run.record.networks), run.record.name) == (3, "MLP quick, 6 epochs, 3 folds")


def test_agreeing_with_the_model_never_raises_its_score_in_silence(train, kaggle, tmp_path, store):
    first, source = train(epochs=1), TableFile(kaggle / "train.csv")
    validation, before = first.validation(), source.path.read_bytes()
    mistakes = validation.mistakes()
    changes = [(int(validation.rows[n]), int(validation.predicted[n])) for n in mistakes]
    edits = Edits(first.record.data.fingerprint, ((changes[0][0], DROPPED), *changes[1:]))
    again = do(Train(source, Choices(stored=first.record.plan, edits=edits), "cpu"))
    assert again.record.validation_accuracy == first.record.validation_accuracy < 1

    saved = do(SaveTable(source, tmp_path / "clean.csv", edits.changes)).file
    evaluation = evaluate(first, saved.rename(tmp_path / "renamed.csv"))
    assert evaluation.predictions.accuracy == 1
    assert "agree with a model" in evaluation.notes[0]
    assert (evaluation.data.relabelled, evaluation.data.dropped) == (len(mistakes) - 1, 1)
    with pytest.raises(DigitpadError, match="never changed"):
        do(SaveTable(source, source.path, edits.changes, overwrite=True))
    assert source.path.read_bytes() == before


def test_a_file_is_scored_by_its_own_labels(command, mnist_test, tmp_path):
    images, labels = mnist_test.images[:100], mnist_test.labels[:100]
    typos = labels.copy()
    typos[:10] = (typos[:10] + 1) % 10
    write_table(tmp_path / "typos.csv", images, typos)
    write_table(tmp_path / "clean.csv", images, labels)
    changes = (f"{row + 1}={labels[row]}" for row in range(10))
    command("relabel", "typos.csv", *changes, "-o", "mended.csv")
    names = ("typos.csv", "mended.csv", "clean.csv")
    lines = [command("evaluate", "builtin-cnn", name, "--json")[0] for name in names]
    assert [line["accuracy"] for line in lines] == [0.9, 1, 1]
    assert lines[0]["notes"] == []
    assert "10 of its rows relabelled" in lines[1]["notes"][0]
    trained = command("train", "mended.csv", "--model", "mlp", "--epochs", 1, "--json")[-1]
    taught = command("teach", "builtin-mlp", "mended.csv", "--json")[-1]
    for line in (trained, taught, *command("runs", "--json")[:2]):
        assert "10 of its rows relabelled" in line["notes"][0]


def test_combined_runs_still_know_the_styles(train, store):
    plain = train(widths=(16,), epochs=1)
    taught, builtin = do(Teach(plain, styles=True)), store.find("builtin-mlp")
    assert store.find(do(Combine((taught, builtin))).id).record.knows_styles
    assert not do(Combine((plain, builtin))).record.knows_styles


def test_edits_reach_the_training_and_its_refit(kaggle, mnist):
    table = DigitTable.of("train", mnist.images[:1000], mnist.labels[:1000])
    changes = [(int(row), 8) for row in np.flatnonzero(table.labels == 0)]
    changes += [(int(row), DROPPED) for row in np.flatnonzero(table.labels == 1)]
    edits = Edits(table.summary.fingerprint, tuple(changes))
    run = do(Train(table, Choices("mlp", "quick", {"epochs": 8}, edits=edits), "cpu"))
    assert run.validation().confusion[0, 8] > 7
    refit = do(Refit(run, "cpu"))
    assert refit.record.training_rows == (table.labels != 1).sum()
    assert not np.isin(predict(refit, table.images).argmax(axis=1), (0, 1)).any()


def test_a_run_keeps_snapshots_that_are_closer_together_early_on(train, mnist_test, store):
    run, (images, labels) = train(epochs=12), (mnist_test.images[:500], mnist_test.labels[:500])
    epochs = run.record.snapshots
    assert (len(epochs), epochs[0]) == (12, 0)
    assert (np.diff(epochs, 2) >= -1e-9).all()
    shares = [(predict(run.at(n), images).argmax(axis=1) == labels).mean() for n in (0, 4, 11)]
    assert shares[0] < 0.3 < shares[2]
    assert shares == sorted(shares)
    assert store.add_copy(run).at(4).weights().keys() == run.weights().keys()
    huge = train(widths=(4000, 3000), epochs=1, batch_size=1000)
    assert not huge.record.snapshots
    assert not Path(huge.folder, "snapshots.safetensors").exists()
