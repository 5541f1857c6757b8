import json
import shutil

import numpy as np
import pytest

from digitpad_engine.analysis.answers import percent
from digitpad_engine.analysis.predictions import Predictions
from digitpad_engine.errors import DigitpadError
from digitpad_engine.files import written_whole
from digitpad_engine.runs.run import Run
from digitpad_engine.runs.store import Store
from tests.tables import write_table


def own(store):
    return [run for run in store.listing().runs if not run.builtin]


def test_a_run_is_found_again_renamed_deleted_and_restored(train, store):
    run = train()
    assert own(Store.default()) == [run] == [store.find(run.id)] == [store.find(str(run.folder))]
    run = run.renamed("<b>Mine</b> 数字")
    deleted = store.delete(run)
    assert (own(store), store.deleted()) == ([], [deleted])
    store.restore(deleted)
    assert [each.record.name for each in own(store)] == ["<b>Mine</b> 数字"]


@pytest.mark.parametrize(
    ("change", "message"),
    [({"format": 99}, "newer version"), ({"name": 5}, "damaged"), ({"plan": {}}, "damaged")],
)
def test_a_bad_run_is_named_while_the_others_open(train, store, change, message):
    good = train()
    bad = shutil.copytree(good.folder, good.folder.with_name("bad")) / "run.json"
    bad.write_text(json.dumps(json.loads(bad.read_text()) | change))
    (problem,) = store.listing().problems
    assert "Run bad" in problem
    assert message in problem
    assert own(store) == [good]


def test_a_run_with_cut_off_weights_is_named(train, store):
    weights = train().folder / "weights.safetensors"
    weights.write_bytes(weights.read_bytes()[:-9])
    (problem,) = store.listing().problems
    assert "damaged weights.safetensors" in problem


def test_training_again_mends_a_damaged_copy_of_the_table(train, store):
    run = train(epochs=1)
    (copy,) = (store.home / "tables").iterdir()
    copy.write_bytes(b"junk")
    with pytest.raises(DigitpadError, match="Train on it again"):
        store.table_of(run)
    train(epochs=1)
    assert store.table_of(run).summary.rows == 1000


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    (path := tmp_path / "file").write_text("old")

    def fill_the_disk():
        with written_whole(path) as file:
            file.write(b"new")
            raise OSError(28, "No space left on device")

    with pytest.raises(DigitpadError, match="No space left"):
        fill_the_disk()
    assert (path.read_text(), list(tmp_path.iterdir())) == ("old", [path])


def test_mistakes_come_worst_first_and_fill_the_matrix(mnist):
    probabilities = np.zeros((4, 10), np.float32)
    probabilities[range(4), [9, 4, 9, 1]] = [0.6, 0.9, 0.8, 0.7]
    labels = np.array([4, 4, 4, 7], np.uint8)
    predictions = Predictions("t", mnist.images[:4], labels, np.arange(10, 14), probabilities)
    assert predictions.mistakes().tolist() == [2, 3, 0]
    assert predictions.in_cell(4, 9).tolist() == [2, 0]
    assert (predictions.confusion[4, 9], predictions.confusion[9, 4]) == (2, 0)
    assert (predictions.accuracy, predictions.example(2).row) == (0.25, 13)


def test_only_a_perfect_score_shows_as_a_hundred_percent():
    assert [percent(share) for share in (0.99999, 1, 0.12345)] == ["99.99%", "100.00%", "12.35%"]


def test_emptying_the_trash_keeps_the_tables_that_runs_need(train, store, kaggle, mnist):
    kept, damaged, gone = (
        train(data=write_table(kaggle / f"{n}.csv", mnist.images[:n], mnist.labels[:n]), epochs=1)
        for n in (50, 60, 70)
    )
    (damaged.folder / "weights.safetensors").unlink()
    store.delete(gone)
    store.delete(store.add_copy(kept))
    store.empty_trash()
    assert store.deleted() == []
    assert [store.table_of(run).summary.rows for run in (kept, damaged)] == [50, 60]
    assert len(list((store.home / "tables").iterdir())) == 2


def test_a_listing_opens_only_the_runs_that_have_changed(train, store, monkeypatch):
    first, second = train(epochs=1), train(epochs=1)
    store.listing()
    opened, decode = [], Run.open
    monkeypatch.setattr(Run, "open", lambda folder: opened.append(folder) or decode(folder))
    first.renamed("Another name")
    assert [run.record.name for run in own(store)] == [second.record.name, "Another name"]
    assert opened == [first.folder]
