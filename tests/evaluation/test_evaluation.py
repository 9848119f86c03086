import numpy as np
import pandas as pd
import pytest
from sklearn import metrics as reference
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LinearRegression
from sklearn.svm import LinearSVC

from reviewkit.evaluation import metrics, slices
from reviewkit.evaluation.intervals import Difference, Scorer
from reviewkit.evaluation.metrics import METRICS
from reviewkit.evaluation.predictions import Predictions, fit, predict
from reviewkit.evaluation.verdicts import place_among_rivals

SCALE = np.array([1, 2, 3])


def predictions(probabilities, scale=SCALE):
    probabilities = np.array(probabilities)
    return Predictions(
        scale, scale[probabilities.argmax(axis=1)], probabilities @ scale, probabilities
    )


def guesses(ratings):
    return Predictions(SCALE, np.array(ratings), np.array(ratings))


def test_every_metric_by_hand():
    truth, predicted = np.array([1, 3]), predictions([[0.8, 0.2, 0], [0.5, 0.25, 0.25]])
    assert {
        name: metric.measure(truth, predicted) for name, metric in METRICS.items()
    } == pytest.approx(
        {
            "accuracy": 0.5,
            "soft RMSE": np.sqrt((0.2**2 + 1.25**2) / 2),
            "spread RMSE": np.sqrt((0.2 + 2.25) / 2),
            "MAE": 1,
            "within one step": 0.5,
            "macro-F1": (2 / 3 + 0) / 2,
            "quadratic kappa": 0,
            "log loss": -(np.log(0.8) + np.log(0.25)) / 2,
            "calibration error": (0.2 + 0.5) / 2,
        }
    )


def test_metrics_on_half_stars_equal_scikit_learns_on_whole_numbers():
    random, scale = np.random.default_rng(0), np.arange(1, 11) / 2
    whole, predicted = (
        random.integers(1, 11, 200),
        predictions(random.dirichlet([1] * 10, 200), scale),
    )
    likeliest = (predicted.likeliest * 2).astype(int)
    kappa = reference.cohen_kappa_score(whole, likeliest, weights="quadratic")
    assert metrics.quadratic_kappa(whole / 2, predicted) == pytest.approx(kappa)
    assert metrics.log_loss(whole / 2, predicted) == pytest.approx(
        reference.log_loss(whole, predicted.probabilities)
    )
    assert metrics.within_one_step(whole / 2, predicted) == np.mean(abs(whole - likeliest) <= 1)


def test_precision_and_recall_are_unknown_with_nothing_to_count():
    table = metrics.per_rating(np.array([1, 1, 2]), guesses([1, 3, 1])).fillna(-1)
    assert table.to_numpy().tolist() == [[2, 0.5, 0.5], [1, -1, 0], [0, 0, -1]]


def test_a_rating_unseen_in_training_has_probability_zero():
    scale, X = np.array([0.5, 1, 1.5]), np.zeros((4, 1))
    result = predict(fit(DummyClassifier(), X, [0.5, 1.5, 1.5, 1.5], scale), X[:1], scale)
    assert result.probabilities.tolist() == [[0.25, 0, 0.75]]
    assert (result.likeliest[0], result.expected[0]) == (1.5, 1.25)


def test_a_regression_is_clipped_and_rounded_to_the_scale():
    model = fit(LinearRegression(), [[1], [3]], [1, 3], SCALE)
    result = predict(model, [[-5], [1.6], [9]], SCALE)
    assert result.expected == pytest.approx([1, 1.6, 3])
    assert result.likeliest.tolist() == [1, 2, 3]


def test_a_model_without_probabilities_has_no_log_loss():
    result = predict(fit(LinearSVC(), [[-1], [1]], [1, 3], SCALE), [[2]], SCALE)
    assert result.expected.tolist() == [3]
    assert np.isnan(metrics.log_loss(np.array([3]), result))


def test_the_interval_of_an_accuracy_matches_the_normal_approximation():
    estimate = Scorer([1] * 1000).estimates(guesses([1] * 700 + [2] * 300))["accuracy"]
    margin = 1.96 * np.sqrt(0.7 * 0.3 / 1000)
    assert (estimate.low, estimate.high) == pytest.approx((0.7 - margin, 0.7 + margin), abs=0.004)
    assert str(estimate) == f"70.0% ({estimate.low:.1%} to {estimate.high:.1%})"


def test_reviews_that_go_together_count_as_one_product():
    scorer = Scorer([1] * 1000, groups=np.arange(1000) // 10)
    estimate = scorer.estimates(guesses([1] * 700 + [2] * 300))["accuracy"]
    assert estimate.high - estimate.low == pytest.approx(2 * 1.96 * np.sqrt(0.21 / 100), abs=0.02)


def test_models_that_are_scored_together_get_the_intervals_that_each_gets_alone():
    random = np.random.default_rng(0)
    truth, products = random.choice(SCALE, 60), random.integers(12, size=60)
    models = {name: predictions(random.dirichlet(np.ones(len(SCALE)), 60)) for name in "ab"}
    scorer = Scorer(truth, products, [METRICS["log loss"]])
    together = scorer.table(models)["log loss"]["b"]
    by_hand = [metrics.log_loss(truth[rows], models["b"][rows]) for rows in scorer.samples()]
    assert together.value == by_hand[0]
    assert [together.low, together.high] == pytest.approx(np.quantile(by_hand[1:], [0.025, 0.975]))


def test_pairing_finds_a_small_steady_lead_that_separate_intervals_hide():
    scorer = Scorer([1] * 1000)
    models = {"a": guesses([1] * 710 + [2] * 290), "b": guesses([1] * 700 + [2] * 300)}
    accuracies = scorer.table(models)["accuracy"]
    assert accuracies["a"].low < accuracies["b"].high
    assert "better in accuracy, +1.0 points" in scorer.compare(models, "a", "b")
    assert "worse in soft RMSE" in scorer.compare(models, "b", "a")
    assert scorer.compare(models, "a", "a").count("no clear difference") == 2


@pytest.mark.parametrize(
    ("metric", "low", "high", "verdict"),
    [
        ("accuracy", 0.01, 0.02, "better"),
        ("accuracy", 0, 0.02, "no clear difference"),
        ("soft RMSE", 0.01, 0.02, "worse"),
        ("soft RMSE", -0.02, -0.01, "better"),
    ],
)
def test_better_means_that_the_interval_excludes_zero(metric, low, high, verdict):
    assert Difference(METRICS[metric], high, low, high).verdict == verdict


def test_a_bound_that_rounds_to_zero_does_not_look_like_zero():
    assert str(Difference(METRICS["accuracy"], 0.011, 0, 0.02)) == "+1.1 points (0 to +2.0)"
    assert (
        str(Difference(METRICS["soft RMSE"], -0.01, -0.02, -0.00031))
        == "-0.010 (-0.020 to -0.0003)"
    )


def test_the_winners_standing_names_those_it_does_not_beat():
    verdicts = pd.Series({"a": "worse", "b": "better", "c": "no clear difference"}, name="accuracy")
    assert place_among_rivals(verdicts) == (
        "In accuracy it is clearly ahead of 1 of the 3 others; "
        "it cannot be told from “c”; it is behind “b”."
    )
    one = pd.Series({"a": "worse"}, name="accuracy")
    assert place_among_rivals(one) == "In accuracy it is clearly ahead of “a”."


def test_bands_of_length_and_the_sides_of_short_reviews():
    texts = pd.Series(["Bad", "a b c d", "a b c d e", "a " * 20, "a " * 21])
    assert [rows.sum() for rows in slices.by_length(texts).values()] == [2, 2, 1]
    said = np.array([5, 1, 5, 5, 5, 1])
    found = slices.sides(np.array([1, 2, 4, 5, 5, 3]), Predictions(np.arange(1, 6), said, said))
    assert found == {"complaints": 2, "right_side": 0.75, "complaints_given_top": 0.5}
