"""A smooth surface over a few scores, for when the effect of each depends on the others."""

from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np
from scipy.special import expit, logit
from sklearn.linear_model import LogisticRegression

from reviewkit.models.linear import Array

GRID = (-1.5, -0.5, 0.5, 1.5)  # Where the bumps stand, in standard deviations from the mean.
BENT = 3  # The first columns get bumps. Any others act only along a line.


@dataclass(frozen=True)
class Surface:
    """A logistic regression on standardised scores, and on a grid of Gaussian bumps over them."""

    means: Array
    deviations: Array
    weights: Array
    bias: float

    def logits(self, scores: Array) -> Array:
        return features((scores - self.means) / self.deviations) @ self.weights + self.bias

    def predict(self, scores: Array) -> Array:
        return expit(self.logits(scores))


def fit_surface(scores: Array, targets: Array, weights: Array, freedom: float) -> Surface:
    """The surface for targets from 0 to 1. `freedom` is scikit-learn's C."""
    means, deviations = scores.mean(axis=0), scores.std(axis=0)
    deviations = np.where(deviations > 1e-6, deviations, np.inf)
    X = features((scores - means) / deviations)
    if np.ptp(targets) == 0:
        level = logit(np.clip(targets[0], 1e-6, 1 - 1e-6))
        return Surface(means, deviations, np.zeros(X.shape[1]), level)
    model = fit_binomial(
        LogisticRegression(C=freedom, solver="newton-cholesky"), X, targets, weights
    )
    return Surface(means, deviations, model.coef_[0], model.intercept_[0])


def fit_binomial(model: Any, X: Any, shares: Array, weights: Array) -> Any:
    """Fit a classifier to shares: each row counts once as a "yes" and once as a "no", by weight."""
    twice, answers = np.tile(np.arange(len(shares)), 2), np.repeat([1, 0], len(shares))
    return model.fit(X[twice], answers, np.r_[weights * shares, weights * (1 - shares)])


def features(scores: Array) -> Array:
    scores = scores.clip(-4, 4)  # So that one odd review cannot get an extreme prediction.
    bent = scores[:, :BENT]
    centres = np.array(list(product(GRID, repeat=bent.shape[1])))
    squared_distances = (bent**2).sum(axis=1)[:, None] - 2 * bent @ centres.T + (centres**2).sum(1)
    return np.hstack([scores, np.exp(-squared_distances / 2)])
