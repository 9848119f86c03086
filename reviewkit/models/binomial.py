"""Logistic regression for shares, such as the share of voters who found a review helpful."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.linear_model import LogisticRegression

from reviewkit.data.arrays import Array


class Binomial(RegressorMixin, BaseEstimator):
    """Logistic regression on shares from 0 to 100."""

    def __init__(self, C: float) -> None:
        self.C = C

    def fit(self, X: Any, y: Array, sample_weight: Array) -> Self:
        model = LogisticRegression(C=self.C, solver="newton-cg")
        self.model_ = fit_binomial(model, X, y / 100, sample_weight)
        return self

    def predict(self, X: Any) -> Array:
        return 100 * self.model_.predict_proba(X)[:, 1]


def fit_binomial(model: Any, X: Any, shares: Array, weights: Array) -> Any:
    """Fit a classifier to shares: each row counts once as a "yes" and once as a "no", by weight."""
    twice, answers = np.tile(np.arange(len(shares)), 2), np.repeat([1, 0], len(shares))
    return model.fit(X[twice], answers, np.r_[weights * shares, weights * (1 - shares)])
