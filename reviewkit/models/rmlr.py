"""Regularised multi-class logistic regression (RMLR), from scratch."""

import time
from collections.abc import Iterator
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin

from reviewkit.data.arrays import Array
from reviewkit.models.minibatches import minibatches
from reviewkit.models.softmax import log_softmax, one_hot


class DivergenceError(ArithmeticError):
    """The loss grew, where it should have shrunk."""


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
        patience: int = 5,
        random_state: int = 0,
    ) -> None:
        self.penalty = penalty
        self.learning_rate = learning_rate
        self.decay = decay
        self.batch_size = batch_size
        self.passes = passes
        self.patience = patience
        self.random_state = random_state

    def fit(self, X: Any, y: ArrayLike, validation: tuple[Any, ArrayLike] | None = None) -> Self:
        """Descend for `passes` passes, and keep the loss after each in `history_`.

        Given `validation`, an (X, y) pair, stop once its log loss has not improved for `patience`
        passes, and keep the weights of its best pass, `best_pass_`.
        """
        self.classes_ = np.unique(y)
        Y = one_hot(y, self.classes_)
        W, b = (
            np.zeros((X.shape[1], Y.shape[1])),
            np.log(Y.mean(axis=0)),
        )  # Start at the base rates.
        self.history_: list[dict[str, float]] = []
        lowest = np.inf
        for done, seconds in enumerate(self.descend(W, b, X, Y)):
            row = {"pass": done, "seconds": seconds, "loss": loss(W, b, X, Y, self.penalty)}
            self.history_.append(row)
            self.check_progress(allowed=3)  # Long early steps may overshoot, and recover.
            if validation is not None:
                row["validation loss"] = loss(
                    W, b, validation[0], one_hot(validation[1], self.classes_), 0
                )
            if validation is None or row["validation loss"] < lowest:
                lowest = row.get("validation loss", np.inf)
                self.weights_, self.bias_, self.best_pass_ = W.copy(), b.copy(), done
            elif done - self.best_pass_ >= self.patience:
                break
        self.check_progress(allowed=1.1)
        return self

    def descend(self, W: Array, b: Array, X: Any, Y: Array) -> Iterator[float]:
        """Improve W and b in place. Yield the seconds spent: at the start, and after each pass."""
        random, seconds = np.random.default_rng(self.random_state), 0.0
        yield seconds
        for t in range(self.passes):
            started, rate = time.process_time(), self.learning_rate / (1 + self.decay * t)
            with np.errstate(over="ignore", invalid="ignore"):  # `fit` reports divergence.
                for X_batch, Y_batch in minibatches(X, Y, self.batch_size, random):
                    slope_W, slope_b = gradient(W, b, X_batch, Y_batch, self.penalty)
                    W -= rate * slope_W
                    # The bias is in every review, so the long steps that rare words need overshoot.
                    b -= min(rate, 1) * slope_b
            seconds += time.process_time() - started
            yield seconds

    def check_progress(self, allowed: float) -> None:
        first, last = self.history_[0]["loss"], self.history_[-1]["loss"]
        if not last <= allowed * first:  # Also true of NaN.
            raise DivergenceError(
                f"The loss grew from {first:.3g} to {last:.3g} by pass {len(self.history_) - 1}: "
                f"learning_rate={self.learning_rate:g} is too large. Lower it."
            )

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
