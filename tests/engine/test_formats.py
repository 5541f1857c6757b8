"""What a released version stored opens whole."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from safetensors.numpy import save_file

from digitpad_engine.api.training import Refit
from digitpad_engine.data.sketches import sketches_of
from digitpad_engine.data.source import Mnist, TableFile
from digitpad_engine.data.table import DigitTable
from digitpad_engine.ink.samples import read_samples
from digitpad_engine.runs import conversion
from digitpad_engine.runs.run import Run
from tests.jobs import do, evaluate, predict, train_on
from tests.tables import write_table

FIXTURES = Path(__file__).parents[1] / "fixtures"


@pytest.fixture
def runs(store):
    shutil.copytree(FIXTURES / "store-format-1", store.home)
    (deleted,) = store.deleted()
    store.restore(deleted)
    assert store.listing().problems == []
    return {run.record.name: run for run in store.listing().runs if not run.builtin}


def test_format_1_runs_drafts_and_trash_predict_and_refuse_as_before(
    runs, store, mnist, mnist_test, command, tmp_path
):
    expected = json.loads((store.home / "predictions.json").read_text())
    assert runs.keys() == expected.keys()
    seen = write_table(tmp_path / "seen.csv", mnist.images[:120])
    for name, run in runs.items():
        assert np.abs(predict(run, mnist_test.images[:2]) - expected[name]).max() < 1e-4
        refusal = command("submit", run.id, seen, status=2)
        assert f"trained on {run.record.training_rows} of the 120" in refusal


def test_format_1_runs_keep_their_story(runs):
    parent, refit = runs["CNN quick"].record, runs["CNN quick, refitted"].record
    assert (refit.refit_of, refit.validation_accuracy) == (
        runs["CNN quick"].id,
        parent.validation_accuracy,
    )
    assert (parent.source, parent.plan.settings.seed) == (TableFile(Path("/data/train.csv")), 3)
    assert runs["MLP standard"].record.stopped
    assert runs["MLP classic"].record.plan.method.optimizer == "sgd"
    assert Run.open(FIXTURES / "run-format-1").record.source == Mnist()


def test_a_format_1_run_is_renamed_and_refitted_from_its_stored_table(runs):
    renamed = runs["CNN quick"].renamed("Mine")
    assert Run.open(renamed.folder) == renamed
    refit = do(Refit(renamed, "cpu")).record
    assert (refit.training_rows, refit.networks) == (120, renamed.record.networks)


def test_a_format_1_command_follows_the_plan_and_the_split_of_format_1(
    runs, mnist, command, store, tmp_path
):
    table = write_table(tmp_path / "train.csv", mnist.images[:120], mnist.labels[:120])
    for old in (runs["CNN quick"], runs["MLP classic"]):
        again = store.find(command("train", table, "--plan", old.id, "--json")[-1]["run"])
        assert np.array_equal(again.validation().rows, old.validation().rows)
        assert again.record.plan == old.record.plan
        # Weights differ from one PyTorch and CPU to the next, but how far it learns does not.
        losses = [run.history()[-1].training_loss for run in (again, old)]
        assert losses[0] == pytest.approx(losses[1], rel=0.25)


def test_a_format_1_run_knows_its_images_in_disguise_by_its_stored_table(
    runs, mnist, command, tmp_path
):
    shifted = write_table(tmp_path / "shifted.csv", np.roll(mnist.images[:120], 1, axis=1))
    assert "altered copies" in command("submit", runs["CNN quick"].id, shifted, status=2)


def test_format_1_is_converted_once_and_a_folder_elsewhere_is_left_as_it_is(runs, store):
    parent, refit = runs["CNN quick"], runs["CNN quick, refitted"]
    assert parent.training_sketches().any()
    assert refit.record.evidence == parent.record.evidence is not None
    before = {path: path.read_bytes() for path in (FIXTURES / "run-format-1").iterdir()}
    first, again = (store.find(str(FIXTURES / "run-format-1")) for _ in range(2))
    assert first == again
    assert first.record.evidence
    assert before == {path: path.read_bytes() for path in (FIXTURES / "run-format-1").iterdir()}


def as_format_1_on_its_side(run, store, table):
    """Rewrite a run as if 0.2.0 had trained it on a table that it did not turn upright."""
    store.keep_table(table)
    save_file({"hashes": run.training_hashes()}, run.folder / "trained-on.safetensors")
    fields = json.loads((run.folder / "run.json").read_text()) | {"evidence": None}
    (run.folder / "run.json").write_text(json.dumps(fields))


@pytest.mark.parametrize("model", [("cnn", "quick"), ("cnn", "classic"), ("mlp", "quick")])
@pytest.mark.parametrize("fault", ["none", "no table", "cut short"])
def test_a_run_that_learnt_sideways_digits_keeps_its_answers_and_knows_its_rows(
    store, mnist, tmp_path, monkeypatch, model, fault
):
    images, labels = np.ascontiguousarray(mnist.images[:400].mT), mnist.labels[:400]
    sideways = DigitTable.of("emnist.csv", images[:300], labels[:300])
    old = train_on(sideways, *model, epochs=1, widths=(4, 8))
    as_format_1_on_its_side(old, store, sideways)
    answers, held_out = predict(old, images), old.validation().rows
    if fault == "no table":
        shutil.rmtree(store.home / "tables")
    if fault == "cut short":
        moves = iter([conversion.moved, conversion.moved, None])
        with monkeypatch.context() as patch, pytest.raises(TypeError):  # noqa: PT012
            patch.setattr(conversion, "moved", lambda *paths: next(moves)(*paths))
            store.find(old.id)
    run = store.find(old.id)
    scored = evaluate(run, write_table(tmp_path / "emnist.csv", images, labels)).predictions
    assert scored.rows.tolist() == [*held_out, *range(300, 400)]
    assert np.abs(scored.probabilities - answers[scored.rows]).max() < 1e-4
    assert np.array_equal(run.validation().images, mnist.images[held_out])


def test_format_2_runs_collections_and_notes_open_whole(store, mnist, mnist_test):
    shutil.copytree(FIXTURES / "store-format-2", store.home)
    expected = json.loads((store.home / "predictions.json").read_text())
    taught, folded = store.listing().runs[:2]
    for name, run in ((taught.id, taught), (folded.id, folded), ("snapshot", folded.at(1))):
        assert np.abs(predict(run, mnist_test.images[:2]) - expected[name]).max() < 1e-4
    assert (taught.record.parents, taught.record.lesson.rows) == ((folded.id,), 2)
    assert taught.has_seen(mnist.hashes[:31]).nonzero()[0].tolist() == [0, 1, *range(3, 24), 30]
    assert np.abs(folded.training_sketches()[:2] - sketches_of(mnist.images[:2])).max() <= 1
    assert store.notes.edits(folded.record.data.fingerprint) == folded.record.plan.edits
    assert [each.leaderboard for each in store.notes.submissions().entries.values()] == [0.5]
    (collection,) = store.collections()
    assert [sample.label for sample in read_samples(collection.path)] == [7, 3]
