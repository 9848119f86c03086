"""Regularised multi-class logistic regression (RMLR), from scratch."""

from collections.abc import Iterator
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin

from reviewkit.data.arrays import Array
from reviewkit.models.softmax import log_softmax, one_hot


class RMLR(ClassifierMixin, BaseEstimator):
    """Softmax regression with an L2 penalty, fitted by gradient descent.

    `batch_size` is the rows per step: None is full gradient descent and 1 is SGD. In pass t,
    counted from 0, the step is `learning_rate / (1 + decay * t)`. The defaults suit TF-IDF rows.
    """

    def __init__(
        self,
        penalty: float = 1e-4,
        learning_rate: float = 30.0,
        decay: float = 0.1,
        batch_size: int | None = 100,
        passes: int = 30,
        random_state: int = 0,
    ) -> None:
        self.penalty = penalty
        self.learning_rate = learning_rate
        self.decay = decay
        self.batch_size = batch_size
        self.passes = passes
        self.random_state = random_state

    def training(self, X: Any, y: ArrayLike) -> Iterator[int]:
        """Start at the base rates and walk downhill. Yield the passes done: 0, 1, 2 and so on."""
        self.classes_ = np.unique(y)
        Y, random = one_hot(y, self.classes_), np.random.default_rng(self.random_state)
        self.weights_ = W = np.zeros((X.shape[1], Y.shape[1]))
        self.bias_ = b = np.log(Y.mean(axis=0))
        yield 0
        for t in range(self.passes):
            rate = self.learning_rate / (1 + self.decay * t)
            for X_batch, Y_batch in minibatches(X, Y, self.batch_size, random):
                slope_W, slope_b = gradient(W, b, X_batch, Y_batch, self.penalty)
                W -= rate * slope_W
                b -= min(rate, 1) * slope_b  # It is in every review, so long steps overshoot.
            yield t + 1

    def fit(self, X: Any, y: ArrayLike) -> Self:
        """Train to the end, and keep the loss at the start and after each pass in `losses_`."""
        Y, self.losses_ = one_hot(y, np.unique(y)), []
        with np.errstate(over="ignore", invalid="ignore"):  # `check_progress` reports it.
            for done in self.training(X, y):
                self.losses_.append(loss(self.weights_, self.bias_, X, Y, self.penalty))
                check_progress(self.losses_, self.learning_rate, is_last=done == self.passes)
        return self

    def predict_proba(self, X: Any) -> Array:
        return np.exp(log_softmax(X @ self.weights_ + self.bias_))

    def predict(self, X: Any) -> Array:
        return self.classes_[self.predict_proba(X).argmax(axis=1)]


def loss(W: Array, b: Array, X: Any, Y: Array, penalty: float) -> float:
    """The mean log loss plus the penalty. Y has a 1 in the column of each row's rating."""
    log_loss = -(Y * log_softmax(X @ W + b)).sum() / len(Y)
    return float(log_loss + penalty / 2 * np.vdot(W, W))


def gradient(W: Array, b: Array, X: Any, Y: Array, penalty: float) -> tuple[Array, Array]:
    """The slope of the loss along each weight, and along each bias."""
    errors = (np.exp(log_softmax(X @ W + b)) - Y) / len(Y)
    return X.T @ errors + penalty * W, errors.sum(axis=0)


class DivergenceError(ArithmeticError):
    """The loss grew, where it should have shrunk."""


def check_progress(losses: list[float], learning_rate: float, is_last: bool) -> None:
    allowed = 1.1 if is_last else 3  # Long early steps may overshoot, and recover.
    if not losses[-1] <= allowed * losses[0]:  # Also true of NaN.
        raise DivergenceError(
            f"The loss grew from {losses[0]:.3g} to {losses[-1]:.3g} by pass {len(losses) - 1}: "
            f"learning_rate={learning_rate:g} is too large. Lower it."
        )


def minibatches(
    X: Any, Y: Any, size: int | None, random: np.random.Generator
) -> Iterator[tuple[Any, Any]]:
    """All the rows at once, or shuffled and dealt about `size` at a time."""
    if size is None:
        yield X, Y
        return
    # Even batches, because a last one of two or three rows would end each pass with a wild step.
    for rows in np.array_split(random.permutation(len(Y)), max(1, round(len(Y) / size))):
        yield X[rows], Y[rows]
