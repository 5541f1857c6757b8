import threading
import weakref
from dataclasses import replace
from itertools import count

import numpy as np
import pytest
import torch

from digitpad_engine.api.training import EstimateTime, Refit, Train
from digitpad_engine.data.reading import MNIST
from digitpad_engine.data.source import Mnist, TableFile
from digitpad_engine.errors import DigitpadError
from digitpad_engine.jobs.dispatch import perform
from digitpad_engine.nets import devices, learner, training
from digitpad_engine.nets.network import Network
from digitpad_engine.plans import layers
from digitpad_engine.plans.recipes import RECIPES, Choices
from digitpad_engine.progress import Control, CurvePoint, best_epoch
from tests.jobs import do, predict, train_on
from tests.measures import calibration_error
from tests.tables import write_table

needs_cuda = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
on_each_device = pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=needs_cuda)])


@on_each_device
@pytest.mark.parametrize(("model", "recipe"), RECIPES)
def test_every_recipe_learns(train, mnist_test, model, recipe, device):
    slow_starter = (model, recipe) == ("mlp", "classic")
    run = train(model, recipe, device=device, epochs=60 if slow_starter else 3)
    answers = predict(run, mnist_test.images[:500]).argmax(1)
    assert (answers == mnist_test.labels[:500]).mean() > (0.5 if slow_starter else 0.75)


@on_each_device
@pytest.mark.parametrize("model", ["cnn", "mlp"])
def test_stored_probabilities_are_what_one_image_gives_on_the_cpu(train, mnist, model, device):
    run = train(model, device=device)
    validation = run.validation()
    assert np.array_equal(validation.images, mnist.images[validation.rows])
    singly = np.concatenate([predict(run, image[None]) for image in validation.images])
    assert np.abs(singly - validation.probabilities).max() < 1e-4
    assert run.record.validation_accuracy == run.history()[-1].validation_accuracy


@needs_cuda
def test_a_run_from_the_cpu_gives_the_same_answers_on_cuda(train, mnist_test):
    run, images = train("cnn"), mnist_test.images
    assert np.abs(predict(run, images) - predict(run, images, "cuda")).max() < 1e-4


@needs_cuda
def test_running_out_of_gpu_memory_names_the_setting_and_is_survived(train):
    torch.cuda.empty_cache()
    torch.cuda.set_per_process_memory_fraction(4e8 / torch.cuda.mem_get_info()[1])
    try:
        with pytest.raises(DigitpadError, match="batch size"):
            train("cnn", device="cuda", widths=(1024, 1024), batch_size=900)
    finally:
        torch.cuda.set_per_process_memory_fraction(1.0)
    assert train("cnn", device="cuda").record.validation_accuracy > 0.8


def test_running_out_of_memory_names_the_setting(train, monkeypatch):
    monkeypatch.setattr(learner, "as_ink", lambda images: torch.empty(2**60))
    with pytest.raises(DigitpadError, match=r"out of memory.*batch size"):
        train()


@pytest.mark.parametrize("model", ["cnn", "mlp"])
def test_a_seed_fixes_the_weights(train, model):
    first, again, other = (train(model, "standard", epochs=1, seed=n).weights() for n in (1, 1, 2))
    assert all(np.array_equal(first[name], again[name]) for name in first)
    assert not all(np.array_equal(first[name], other[name]) for name in first)


@on_each_device
def test_divergence_from_the_start_saves_nothing(train, store, device, monkeypatch):
    monkeypatch.setattr(training, "CHECKPOINT_SECONDS", 0)
    with pytest.raises(DigitpadError, match="Lower the learning rate"):
        train("cnn", "classic", device=device, learning_rate=10)
    assert all(run.builtin for run in store.listing().runs)


@pytest.mark.parametrize("validation", [0, 0.1])
def test_probabilities_are_calibrated(train, mnist_test, validation):
    run = train("cnn", data=Mnist(), epochs=1, batch_size=256, validation=validation)
    probabilities = predict(run, mnist_test.images)
    assert calibration_error(probabilities, mnist_test.labels) < 0.01
    assert (probabilities.argmax(1) == mnist_test.labels).mean() > 0.985
    assert len(run.history()) >= 5


@pytest.mark.parametrize("model", ["cnn", "mlp"])
def test_a_hundred_rows_without_a_digit_still_train(store, tmp_path, mnist, mnist_test, model):
    rows = np.flatnonzero(mnist.labels != 7)[:100]
    path = write_table(tmp_path / "few.csv", mnist.images[rows], mnist.labels[rows])
    run = train_on(path, model)
    answers = predict(run, mnist_test.images).argmax(1)
    assert (answers == mnist_test.labels)[mnist_test.labels != 7].mean() > 0.65


@pytest.mark.parametrize("depth", range(1, 9))
@pytest.mark.parametrize(("model", "recipe"), [("cnn", "quick"), ("cnn", "classic")])
def test_any_number_of_widths_makes_a_network(model, recipe, depth):
    plan = Choices(model, recipe, {"widths": (4,) * depth}).plan(MNIST)
    assert Network(plan.architecture)(torch.zeros(2, 1, 28, 28)).shape == (2, 10)


def test_the_classic_networks_are_the_textbook_ones(mnist):
    sizes = {}
    for model in ("mlp", "cnn"):
        plan = Choices(model, "classic").plan(MNIST)
        network = learner.Learner(plan, mnist.images[:9], mnist.labels[:9], devices.CPU).network
        sizes[model] = sum(weight.numel() for weight in network.parameters())
        biases = network.members[0][-1].bias.abs().max().item()
        assert 0.5 < biases < 1 if model == "mlp" else biases == 0
    assert sizes == {"mlp": 84_780, "cnn": 1_386_506}
    assert round(42_000 * (1 - plan.settings.validation)) == 28_800


def test_the_classic_mlp_keeps_its_best_epoch(train):
    long = train("mlp", "classic", epochs=40, learning_rate=2)
    scores = [point.validation_accuracy for point in long.history()]
    # End at an epoch that is known to be worse than one before it. The rate is constant.
    epochs = max(n for n in range(2, 41) if scores[n - 1] < max(scores[:n]))
    run = train("mlp", "classic", epochs=epochs, learning_rate=2)
    validation = run.validation()
    right = (predict(run, validation.images).argmax(1) == validation.labels).mean()
    assert right == run.record.validation_accuracy == max(scores[:epochs]) > scores[epochs - 1]


def test_a_late_divergence_keeps_the_last_sound_epoch(train, store, monkeypatch):
    paces = training._paces

    def late(plan, steps):
        return paces(plan, steps) * torch.where(torch.arange(steps) < steps / 2, 1, 1e9)[:, None]

    monkeypatch.setattr(training, "_paces", late)
    monkeypatch.setattr(training, "CHECKPOINT_SECONDS", 0)
    with pytest.raises(DigitpadError, match="diverged"):
        train(augmentation=0)
    run = store.listing().runs[0]
    assert (run.record.stopped, run.history()[-1].epoch) == (True, 2)
    assert run.record.validation_accuracy > 0.8


def test_a_refit_and_a_stored_plan_do_not_follow_a_changed_recipe(train, kaggle, monkeypatch):
    parent = train()
    before = do(Refit(parent, "cpu"))
    recipe = RECIPES["mlp", "quick"]
    method = replace(recipe.method, label_smoothing=0.3, betas=(0.5, 0.5))
    changed = replace(recipe, layers=layers.classic_mlp, members=2, method=method)
    monkeypatch.setitem(RECIPES, ("mlp", "quick"), changed)
    again = do(Train(TableFile(kaggle), Choices(stored=parent.record.plan), "cpu"))
    for first, second in ((before, do(Refit(parent, "cpu"))), (parent, again)):
        np.testing.assert_equal(first.weights(), second.weights())
    assert train().record.networks != parent.record.networks


def test_the_best_epoch_counts_from_one():
    scores = {0.5: 0.99, 1: 0.9, 2: 0.95, 3: 0.95}
    assert best_epoch([CurvePoint(epoch, 0, 0, 0, score) for epoch, score in scores.items()]) == 2


def test_a_refit_uses_every_row_after_the_file_has_gone(train, store, kaggle):
    parent = train()
    (kaggle / "train.csv").unlink()
    run = do(Refit(parent, "cpu"))
    assert len(run.training_hashes()) == 1000
    assert run.record.plan.settings.epochs == parent.record.plan.settings.epochs
    assert run.record.score == f"{parent.record.score} (parent run's)"


@on_each_device
def test_stop_keeps_the_model_and_a_pause_is_not_counted(store, kaggle, device, monkeypatch):
    control = Control()
    monkeypatch.setattr(control, "wait_while_paused", lambda: 100.0 * control.stopped)
    request = Train(TableFile(kaggle), Choices("mlp", "quick", {"epochs": 1000}), device)
    for event in perform(request, store, control):
        if isinstance(event, CurvePoint) and event.epoch >= 5:
            control.stop()
    assert event.record.stopped
    assert event.record.validation_accuracy > 0.5
    assert event.history()[-1].epoch < 6
    assert event.record.train_seconds < 0  # the pretended pause was taken off


def test_a_pause_holds_until_it_is_lifted():
    control = Control()
    control.pause()
    threading.Timer(0.05, control.resume).start()
    assert control.wait_while_paused() > 0
    assert control.wait_while_paused() == 0


@on_each_device
def test_an_estimate_is_the_time_of_a_step_for_each_step(device, monkeypatch):
    ticks = count()
    monkeypatch.setattr(training, "perf_counter", lambda: next(ticks) / 10)
    changes = {"epochs": 40, "batch_size": 100, "validation": 0.0}
    estimate = do(
        EstimateTime(Choices("mlp", "quick", changes), replace(MNIST, rows=5_000), device)
    )
    assert estimate.seconds == pytest.approx(0.1 * 40 * 50, rel=0.05)


def test_a_gpus_memory_is_given_back_once_the_graph_is_gone(monkeypatch):
    class Graph:
        pass

    emptied = []
    monkeypatch.setattr(torch.cuda, "empty_cache", lambda: emptied.append(alive() is None))
    with devices.released(torch.device("cuda")):
        graph = Graph()
        graph.itself, alive = graph, weakref.ref(graph)
        del graph
    assert emptied == [True]


@needs_cuda
def test_estimates_hold_no_gpu_memory():
    reserved = []
    for _ in range(4):
        do(EstimateTime(Choices(), MNIST, "cuda"))
        reserved.append(torch.cuda.memory_reserved())
    assert reserved[-1] <= reserved[0]
