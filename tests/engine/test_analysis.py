import numpy as np
import pytest
from scipy import stats
from sklearn import metrics

from digitpad_engine.analysis.comparison import Comparison
from digitpad_engine.analysis.predictions import Predictions
from digitpad_engine.analysis.scores import scores_of
from digitpad_engine.analysis.survey import survey_of
from digitpad_engine.api.explaining import Explain, FindLookAlikes
from digitpad_engine.api.scoring import Compare
from digitpad_engine.data.reading import MNIST
from digitpad_engine.data.table import DigitTable
from digitpad_engine.jobs import explaining
from digitpad_engine.nets.network import Network
from digitpad_engine.plans.recipes import RECIPES, Choices
from digitpad_engine.plans.summary import weight_count
from tests.jobs import do, evaluate
from tests.tables import write_table


def guesses(mnist, seed, skill, rows=600):
    labels = mnist.labels[:rows]
    odds = np.exp(np.random.default_rng(seed).normal(size=(rows, 10)) + skill * np.eye(10)[labels])
    probabilities = (odds / odds.sum(1, keepdims=True)).astype(np.float32)
    return Predictions("t", mnist.images[:rows], labels, np.arange(rows), probabilities)


@pytest.mark.parametrize("seed", range(5))
def test_scores_match_scikit_learn(mnist, seed):
    answers = guesses(mnist, seed, skill=seed)
    scores, pair = scores_of(answers), (answers.labels, answers.predicted)
    ours = [
        [getattr(each, name) for each in scores.digits]
        for name in ("precision", "recall", "f1", "support")
    ]
    assert np.allclose(ours, metrics.precision_recall_fscore_support(*pair, average=None))
    tn, fp = metrics.multilabel_confusion_matrix(*pair)[:, 0].T
    assert [each.specificity for each in scores.digits] == pytest.approx(tn / (tn + fp))
    assert scores.kappa == pytest.approx(metrics.cohen_kappa_score(*pair))
    assert scores.loss == pytest.approx(metrics.log_loss(answers.labels, answers.probabilities))
    right = int(metrics.accuracy_score(*pair, normalize=False))
    assert scores.interval == pytest.approx(
        stats.binomtest(right, 600).proportion_ci(method="wilson")
    )
    wrong = metrics.confusion_matrix(*pair) * (1 - np.eye(10))
    worst = scores.most_confused[0]
    assert worst.count == wrong[worst.true, worst.predicted] == wrong.max()


def test_a_figure_that_would_divide_by_zero_is_absent(mnist):
    scores = scores_of(guesses(mnist, 0, skill=20, rows=1))
    assert (scores.kappa, scores.digits[0].recall, scores.digits[0].precision) == (None, None, None)


def test_mcnemars_test_tells_skill_from_chance(mnist):
    good, twin, poor = guesses(mnist, 0, 3), guesses(mnist, 1, 3), guesses(mnist, 2, 2)
    assert (Comparison.of(good, twin).better, Comparison.of(good, good).p_value) == (None, 1)
    comparison = Comparison.of(poor, good)
    first, second = comparison.wrong_alone
    assert (good.predicted == good.labels)[first].all()
    assert comparison.better == 1
    assert comparison.p_value == pytest.approx(
        stats.binomtest(len(first), len(first) + len(second)).pvalue
    )


def test_runs_are_compared_only_on_rows_that_neither_trained_on(train, store):
    first, second = train(split_seed=1, validation=0.5), train(split_seed=2, validation=0.5)
    comparison = do(Compare(first, second))
    assert set(comparison.sides[1].rows) == set(first.validation().rows) & set(
        second.validation().rows
    )
    comparison = do(Compare(first, store.find("builtin-cnn")))
    assert (len(comparison.sides[0].rows), comparison.better) == (10_000, 1)


def test_planted_wrong_labels_rank_first(store, mnist_test, tmp_path):
    labels, planted = mnist_test.labels[:500].copy(), [3, 77, 200]
    labels[planted] = (labels[planted] + 5) % 10
    path = write_table(tmp_path / "noisy.csv", mnist_test.images[:500], labels)
    evaluation = evaluate(store.find("builtin-cnn"), path)
    assert sorted(evaluation.predictions.likely_wrong_labels()[:3]) == planted
    assert len(evaluation.predictions.likely_wrong_labels()) < 20  # the rest are believed


def test_a_survey_counts_blanks_duplicates_and_conflicts(mnist):
    rows = [*range(200), 0, 1, 1]
    images, labels = mnist.images[rows], mnist.labels[rows]
    images[10], labels[200] = 0, 9
    survey = survey_of(DigitTable.of("t", images, labels), np.array(rows))
    assert (survey.blank.tolist(), survey.repeats, survey.conflicts.tolist()) == ([10], 3, [0, 200])
    assert sorted(survey.duplicates) == [0, 1, 200, 201, 202]
    sevens = images[labels == 7]
    assert survey.groups[7].median_ink == pytest.approx(np.median(sevens.mean(axis=(1, 2))))
    assert np.array_equal(survey.groups[7].average, sevens.mean(0).round())
    assert (range(10) == labels[survey.sample(np.random.default_rng(0))].reshape(10, 10).T).all()


@pytest.mark.parametrize(("model", "recipe"), RECIPES)
def test_the_summary_counts_the_weights_that_torch_has(model, recipe):
    architecture = Choices(model, recipe).plan(MNIST).architecture
    assert weight_count(architecture) == sum(
        each.numel() for each in Network(architecture).parameters()
    )


@pytest.mark.parametrize("name", ["builtin-cnn", "builtin-mlp"])
def test_evidence_is_on_the_ink_and_favours_the_answer(store, mnist_test, name):
    seven = mnist_test.images[0]
    right, wrong = (do(Explain(store.find(name), seven, digit)) for digit in (7, 4))
    assert not right.evidence[seven == 0].any()
    assert right.evidence.sum() > 0 > wrong.evidence.sum()


def test_look_alikes_are_training_rows_of_the_same_digit(train, store, mnist, mnist_test):
    run = train()
    found = do(FindLookAlikes(run, mnist_test.images[0]))
    assert (found.searched, found.rows) == (900, 900)
    assert {example.label for example in found.examples[:5]} == {7}
    assert run.has_seen(mnist.hashes[[example.row - 1 for example in found.examples]]).all()


def test_the_look_alikes_index_is_bounded_in_width_and_rows(train, store, mnist_test, monkeypatch):
    monkeypatch.setattr(explaining, "MAX_SEARCHED", 400)
    run = train("cnn", "classic", widths=(64,), epochs=1)
    found = do(FindLookAlikes(run, mnist_test.images[0]))
    assert [example.label for example in found.examples[:3]] == [7, 7, 7]
    assert sum(each.nbytes for each in explaining._index(store, run).slices) <= 400 * 512
