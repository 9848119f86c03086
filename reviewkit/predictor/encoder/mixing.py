"""Learn how to mix an encoder's probabilities with the stack's.

The mix has a trust in each member, never below zero, so it cannot turn an opinion upside down.
"""

from collections.abc import Callable

import numpy as np
from scipy.optimize import minimize

from reviewkit.data.arrays import Array
from reviewkit.models.softmax import log_softmax
from reviewkit.predictor.encoder.scoring import shortness

# How hard each number is drawn to where it starts, in reviews' worth of evidence.
TRUST_PENALTY, BIAS_PENALTY = 30, 5
EQUAL_TRUST = 0.5


def fit_mix(
    scores: Array, probabilities: Array, lengths: Array, targets: Array, counts: Array
) -> Array:
    """The two trusts, a bias for each rating, and a further bias for each in a short review.

    The encoder's `scores` and the stack's `probabilities` are of texts that neither learned from.
    """
    size = targets.shape[1]
    biases = np.tile(np.eye(size), (len(targets), 1, 1))
    logs = np.log(probabilities.clip(min=1e-9))
    features = np.dstack([log_softmax(scores), logs, biases, biases * shortness(lengths)[:, None]])
    start = np.r_[EQUAL_TRUST, EQUAL_TRUST, np.zeros(2 * size)]
    penalties = np.r_[TRUST_PENALTY, TRUST_PENALTY, np.full(2 * size, BIAS_PENALTY)]

    def loss(numbers: Array) -> tuple[float, Array]:
        value, slopes = log_loss(features @ numbers, targets, counts)
        pull = penalties * (numbers - start)
        return value + pull @ (numbers - start) / 2, np.tensordot(slopes, features) + pull

    return lowest(loss, start, [(0, None)] * 2 + [(None, None)] * 2 * size)


def fit_calibration(X: Array, targets: Array, counts: Array) -> Array:
    """A logistic regression whose targets are probabilities. It has a column for each rating."""
    shape = X.shape[1], targets.shape[1]

    def loss(numbers: Array) -> tuple[float, Array]:
        value, slopes = log_loss(X @ numbers.reshape(shape), targets, counts)
        return value + numbers @ numbers / 2, (X.T @ slopes).ravel() + numbers

    return lowest(loss, np.zeros(shape).ravel()).reshape(shape)


def log_loss(scores: Array, targets: Array, counts: Array) -> tuple[float, Array]:
    """Its sum, in which each row counts so much, and its slope along each score."""
    logs = log_softmax(scores)
    return -counts @ (targets * logs).sum(axis=1), counts[:, None] * (np.exp(logs) - targets)


def lowest(
    loss: Callable[[Array], tuple[float, Array]], start: Array, bounds: object = None
) -> Array:
    return minimize(loss, start, jac=True, method="L-BFGS-B", bounds=bounds).x
