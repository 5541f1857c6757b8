import threading

import numpy as np
import pytest
import torch

from engine.errors import DigitpadError
from engine.jobs import training
from engine.nets import devices, learner, prediction
from engine.nets.network import Network
from engine.plans.recipes import RECIPES, architecture_of, settings_for
from engine.progress import Control, CurvePoint, best_epoch
from tests.measures import calibration_error
from tests.tables import write_table

needs_cuda = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
on_each_device = pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=needs_cuda)])


def predict(run, images, device="cpu"):
    network = prediction.restore(
        run.id, run.record.architecture, run.weights(), torch.device(device)
    )
    return prediction.predict(network, images)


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
def test_divergence_names_the_learning_rate_and_saves_nothing(train, store, device):
    with pytest.raises(DigitpadError, match="Lower the learning rate"):
        train("cnn", "classic", device=device, learning_rate=10)
    assert all(run.builtin for run in store.listing().runs)


@pytest.mark.parametrize("validation", [0, 0.1])
def test_probabilities_are_calibrated(train, mnist_test, validation):
    run = train("cnn", data=None, epochs=1, batch_size=256, validation=validation)
    probabilities = predict(run, mnist_test.images)
    assert calibration_error(probabilities, mnist_test.labels) < 0.01
    assert (probabilities.argmax(1) == mnist_test.labels).mean() > 0.985
    assert len(run.history()) >= 5


@pytest.mark.parametrize("model", ["cnn", "mlp"])
def test_a_hundred_rows_without_a_digit_still_train(store, tmp_path, mnist, mnist_test, model):
    rows = np.flatnonzero(mnist.labels != 7)[:100]
    path = write_table(tmp_path / "few.csv", mnist.images[rows], mnist.labels[rows])
    *_, run = training.train(store, path, training.Request(model, "quick"), control=Control())
    answers = predict(run, mnist_test.images).argmax(1)
    assert (answers == mnist_test.labels)[mnist_test.labels != 7].mean() > 0.65


@pytest.mark.parametrize("count", range(1, 9))
@pytest.mark.parametrize(("model", "recipe"), [("cnn", "quick"), ("cnn", "classic")])
def test_any_number_of_widths_makes_a_network(model, recipe, count):
    settings = settings_for(model, recipe, 1000, False, widths=(4,) * count)
    assert Network(architecture_of(settings))(torch.zeros(2, 1, 28, 28)).shape == (2, 10)


def test_the_classic_networks_are_the_textbook_ones(mnist):
    sizes = {}
    for model in ("mlp", "cnn"):
        settings = settings_for(model, "classic", 42_000, False)
        network = learner.Learner(settings, mnist.images[:9], mnist.labels[:9], devices.CPU).network
        sizes[model] = sum(weight.numel() for weight in network.parameters())
        biases = network.members[0][-1].bias.abs().max().item()
        assert 0.5 < biases < 1 if model == "mlp" else biases == 0
    assert sizes == {"mlp": 84_780, "cnn": 1_386_506}
    assert round(42_000 * (1 - settings.validation)) == 28_800


def test_the_classic_mlp_keeps_its_best_epoch(train):
    run = train("mlp", "classic", epochs=40, learning_rate=2)
    scores = [point.validation_accuracy for point in run.history()]
    assert run.record.validation_accuracy == max(scores)


def test_the_best_epoch_counts_from_one():
    scores = {0.5: 0.99, 1: 0.9, 2: 0.95, 3: 0.95}
    assert best_epoch([CurvePoint(epoch, 0, 0, 0, score) for epoch, score in scores.items()]) == 2


def test_a_refit_uses_every_row_after_the_file_has_gone(train, store, kaggle):
    parent = train()
    (kaggle / "train.csv").unlink()
    *_, run = training.refit(store, parent, "cpu", control=Control())
    assert len(run.training_hashes()) == 1000
    assert run.record.settings.epochs == best_epoch(parent.history())
    assert run.record.score == f"{parent.record.score} (parent run's)"


@on_each_device
def test_stop_keeps_the_model_and_a_pause_is_not_counted(store, kaggle, device, monkeypatch):
    control = Control()
    monkeypatch.setattr(control, "wait_while_paused", lambda: 100.0 * control.stopped)
    request = training.Request("mlp", "quick", {"epochs": 1000}, device)
    for event in training.train(store, kaggle, request, control=control):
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
def test_an_estimate_grows_with_the_work(device):
    short, long = (
        next(training.estimate(training.Request("mlp", "quick", {"epochs": n}, device), 42_000))
        for n in (1, 10_000)
    )
    assert 0 < short < long
