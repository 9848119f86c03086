"""The recommended model: from raw text to a rating."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_consistent_length, check_is_fitted, column_or_1d

from reviewkit.data.arrays import Array
from reviewkit.data.table import MOST_RATINGS, as_texts
from reviewkit.predictor.ranges import Ranges
from reviewkit.predictor.stack.members import MEMBERS, Member, fit_stack
from reviewkit.predictor.stack.scopes import Scope, opening
from reviewkit.predictor.stack.scoring import Stack
from reviewkit.predictor.stack.terms import Terms
from reviewkit.predictor.stack.training_set import FAMILIES, Family, TrainingSet
from reviewkit.text.cleaning import default_tokenizer


class RatingEstimator(ClassifierMixin, BaseEstimator):
    """What follows from a fitted model's `predict_proba`, `classes_` and `ranges_`."""

    def predict(self, X: Any) -> Array:
        """The likeliest rating of each text."""
        best = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]

    def predict_expected(self, X: Any) -> Array:
        """The mean of the ratings, weighted by their probabilities. Use it for averages."""
        return self.predict_proba(X) @ self.classes_

    def predict_range(self, X: Any) -> Array:
        """For each text, the lowest and highest rating of a range that is right 9 times in 10."""
        columns = np.column_stack(self.ranges_.ends(self.predict_proba(X)))
        return self.classes_[columns]

    def score(self, X: Any, y: ArrayLike, sample_weight: Any = None) -> float:
        """Accuracy. scikit-learn's own refuses half stars."""
        return float(np.average(self.predict(X) == column_or_1d(y), weights=sample_weight))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags


class RatingModel(RatingEstimator):
    """Predicts a review's rating from its raw text, with calibrated probabilities.

    The scale, `classes_`, is the ratings that `fit` saw. A text with no known word gets their
    shares, `base_rates_`. Nothing needs tuning: the parameters are there so that notebook 07 can
    measure each part. Each fifth of the reviews that is held out, to learn how far to trust the
    members, costs another fit. So that stops at `enough_held_out` reviews.
    """

    def __init__(
        self,
        longest: int = 3,
        negation: bool = True,
        scopes: Sequence[Scope] = (opening,),
        families: Sequence[Family] = FAMILIES,
        members: Sequence[Member] = MEMBERS,
        enough_held_out: int = 5000,
    ) -> None:
        self.longest = longest
        self.negation = negation
        self.scopes = scopes
        self.families = families
        self.members = members
        self.enough_held_out = enough_held_out

    def fit(self, X: Any, y: ArrayLike) -> Self:
        """Learn from texts and their ratings, which are numbers on any scale."""
        texts, ratings = as_texts(X), as_ratings(y)
        check_consistent_length(texts, ratings)
        self.classes_, steps, counts = np.unique(ratings, return_inverse=True, return_counts=True)
        self.base_rates_ = counts / len(steps)
        terms = Terms(self.longest, self.negation, self.scopes)
        training = TrainingSet(texts, terms, self.families)
        tables, rows, probabilities = fit_stack(training, steps, self.members, self.enough_held_out)
        self.held_out_, self.ranges_ = (rows, probabilities), Ranges.fit(probabilities, steps[rows])
        tokenizer = default_tokenizer()
        self.stack_ = Stack(
            tokenizer, terms, self.classes_, self.base_rates_, *tables, self.ranges_
        )
        return self

    def predict_proba(self, X: Any) -> Array:
        """A row for each text, with the probability of each of `classes_`."""
        check_is_fitted(self)
        return self.stack_.probabilities(self.stack_.read(as_texts(X)))

    def explain(self, text: str) -> pd.DataFrame:
        """Each `word` as typed, its `start` and `end`, and its `push` on the expected rating."""
        check_is_fitted(self)
        return self.stack_.explain(as_texts([text])[0])

    def explain_phrases(self, text: str) -> pd.DataFrame:
        """The same pushes by `phrase`, of one word or more. Phrases overlap."""
        check_is_fitted(self)
        return self.stack_.explain(as_texts([text])[0], phrases=True)


def as_ratings(y: ArrayLike) -> Array:
    ratings = pd.Series(column_or_1d(y)).infer_objects().to_numpy()
    if ratings.dtype.kind not in "biuf" or not np.isfinite(ratings).all():
        raise ValueError("Every rating must be a number. Drop the reviews that have none.")
    if not 2 <= (count := len(np.unique(ratings))) <= MOST_RATINGS:
        raise ValueError(f"Give from 2 to {MOST_RATINGS} different ratings, not {count:,}.")
    return ratings
