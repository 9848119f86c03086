"""Fit a smooth surface over a few scores, for when the effect of each depends on the others."""

from typing import Any

import numpy as np
from scipy.special import logit
from sklearn.linear_model import LogisticRegression

from reviewkit.models.linear import Array
from reviewkit.scoring.helper import Surface, bumps


def fit_surface(scores: Array, targets: Array, weights: Array, freedom: float) -> Surface:
    """The surface for targets from 0 to 1. `freedom` is scikit-learn's C."""
    means, deviations = scores.mean(axis=0), scores.std(axis=0)
    deviations = np.where(deviations > 1e-6, deviations, np.inf)
    X = bumps((scores - means) / deviations)
    if np.ptp(targets) == 0:
        level = logit(np.clip(targets[0], 1e-6, 1 - 1e-6))
        return Surface(means, deviations, np.zeros(X.shape[1]), np.array([level]), np.zeros(0))
    model = fit_binomial(
        LogisticRegression(C=freedom, solver="newton-cholesky"), X, targets, weights
    )
    return Surface(means, deviations, model.coef_[0], model.intercept_, np.zeros(0))


def fit_binomial(model: Any, X: Any, shares: Array, weights: Array) -> Any:
    """Fit a classifier to shares: each row counts once as a "yes" and once as a "no", by weight."""
    twice, answers = np.tile(np.arange(len(shares)), 2), np.repeat([1, 0], len(shares))
    return model.fit(X[twice], answers, np.r_[weights * shares, weights * (1 - shares)])
