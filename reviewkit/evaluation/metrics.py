"""Scores for predicted ratings. Those that need probabilities are NaN for a model without."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sklearn import metrics

from reviewkit.data.arrays import Array
from reviewkit.evaluation.predictions import Predictions


@dataclass(frozen=True)
class Metric:
    """A score, and how to read it."""

    name: str
    measure: Callable[[Array, Any], float]
    higher_is_better: bool
    format: str = ".3f"


def mean_of(name: str, form: str = ".3f", higher_is_better: bool = True) -> Metric:
    """For predictions that are each row's own score already."""
    return Metric(name, lambda _, scores: float(np.mean(scores)), higher_is_better, form)


def accuracy(truth: Array, predictions: Predictions) -> float:
    return float(np.mean(predictions.likeliest == truth))


def soft_rmse(truth: Array, predictions: Predictions) -> float:
    """The root mean squared error of the expected rating."""
    return float(np.sqrt(np.mean((predictions.expected - truth) ** 2)))


def spread_rmse(truth: Array, predictions: Predictions) -> float:
    """The root of the mean of the sum of p(k) (k - truth)², which also charges for spread."""
    if predictions.probabilities is None:
        return np.nan
    squared_errors = (predictions.scale - truth[:, None]) ** 2
    return float(np.sqrt((predictions.probabilities * squared_errors).sum(axis=1).mean()))


def mean_absolute_error(truth: Array, predictions: Predictions) -> float:
    return float(np.mean(np.abs(predictions.likeliest - truth)))


def within_one_step(truth: Array, predictions: Predictions) -> float:
    true, predicted = steps(truth, predictions)
    return float(np.mean(np.abs(true - predicted) <= 1))


def macro_f1(truth: Array, predictions: Predictions) -> float:
    return float(metrics.f1_score(*steps(truth, predictions), average="macro", zero_division=0))


def quadratic_kappa(truth: Array, predictions: Predictions) -> float:
    true, predicted = steps(truth, predictions)
    if len({*true, *predicted}) == 1:
        return np.nan
    labels = range(len(predictions.scale))
    return float(metrics.cohen_kappa_score(true, predicted, labels=labels, weights="quadratic"))


def log_loss(truth: Array, predictions: Predictions) -> float:
    if predictions.probabilities is None:
        return np.nan
    chances = predictions.probabilities[np.arange(len(truth)), steps(truth, predictions)[0]]
    return float(-np.log(chances.clip(min=1e-15)).mean())


def calibration_error(truth: Array, predictions: Predictions) -> float:
    """The mean gap between confidence and accuracy, over ten equal bands of confidence."""
    if predictions.probabilities is None:
        return np.nan
    bands = calibration(truth, predictions)
    gaps = (bands["confidence"] - bands["accuracy"]).abs()
    return float(np.average(gaps, weights=bands["reviews"]))


def calibration(truth: Array, predictions: Predictions) -> pd.DataFrame:
    """For each band of confidence in the likeliest rating: how confident, and how often right."""
    assert predictions.probabilities is not None
    confidence = predictions.probabilities.max(axis=1)
    rows = pd.DataFrame({"confidence": confidence, "accuracy": predictions.likeliest == truth})
    bands = rows.groupby(np.minimum(confidence * 10, 9).astype(int))
    return bands.mean().assign(reviews=bands.size())


def confusion(truth: Array, predictions: Predictions) -> pd.DataFrame:
    """Counts of reviews, with a row for each true rating and a column for each predicted one."""
    scale = predictions.scale
    counts = metrics.confusion_matrix(*steps(truth, predictions), labels=range(len(scale)))
    return pd.DataFrame(counts, index=pd.Index(scale, name="rating"), columns=scale)


def per_rating(truth: Array, predictions: Predictions) -> pd.DataFrame:
    """Each rating's precision and recall (its own accuracy); NaN with nothing to count."""
    counts = confusion(truth, predictions)
    right, true, predicted = np.diag(counts), counts.sum(axis=1), counts.sum(axis=0)
    columns = {"reviews": true, "precision": right / predicted, "recall": right / true}
    return pd.DataFrame(columns).rename_axis("rating")


def coverage(truth: Array, predictions: Predictions) -> pd.DataFrame:
    """For each true rating: how often the 90% range holds it, and the range's mean width."""
    assert predictions.ranges is not None
    low, high = np.searchsorted(predictions.scale, predictions.ranges).T
    true = np.searchsorted(predictions.scale, truth)
    rows = {"covered": (low <= true) & (true <= high), "ratings in the range": high - low + 1}
    ratings = pd.DataFrame(rows).groupby(pd.Series(truth, name="rating"))
    return ratings.size().to_frame("reviews").join(ratings.mean())


def steps(truth: Array, predictions: Predictions) -> tuple[Array, Array]:
    scale = predictions.scale
    return np.searchsorted(scale, truth), np.searchsorted(scale, predictions.likeliest)


METRICS = {
    metric.name: metric
    for metric in [
        Metric("accuracy", accuracy, True, ".1%"),
        Metric("soft RMSE", soft_rmse, False),
        Metric("spread RMSE", spread_rmse, False),
        Metric("MAE", mean_absolute_error, False),
        Metric("within one step", within_one_step, True, ".1%"),
        Metric("macro-F1", macro_f1, True),
        Metric("quadratic kappa", quadratic_kappa, True),
        Metric("log loss", log_loss, False),
        Metric("calibration error", calibration_error, False),
    ]
}
HEADLINE = (METRICS["accuracy"], METRICS["soft RMSE"])
