"""Multinomial Naive Bayes, from scratch."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin

from reviewkit.data.arrays import Array
from reviewkit.models.softmax import log_softmax, one_hot


class NaiveBayes(ClassifierMixin, BaseEstimator):
    """Naive Bayes over counts, with `alpha` added to every count."""

    def __init__(self, alpha: float = 1.0) -> None:
        self.alpha = alpha

    def fit(self, X: Any, y: ArrayLike) -> Self:
        if self.alpha <= 0:
            raise ValueError(f"alpha must be above 0, not {self.alpha}.")
        self.classes_ = np.unique(y)
        has_rating = one_hot(y, self.classes_)  # reviews × ratings, 0 or 1
        counts = X.T @ has_rating  # words × ratings
        totals = counts.sum(axis=0) + self.alpha * X.shape[1]
        self.log_likelihood_ = np.log(counts + self.alpha) - np.log(totals)
        self.log_prior_ = np.log(has_rating.mean(axis=0))
        return self

    def predict_proba(self, X: Any) -> Array:
        return np.exp(log_softmax(self.log_prior_ + X @ self.log_likelihood_))

    def predict(self, X: Any) -> Array:
        return self.classes_[self.predict_proba(X).argmax(axis=1)]
