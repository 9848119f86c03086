"""Features that a tree can ask plain questions about."""

from typing import Any, Self

import numpy as np
from scipy.sparse import csr_matrix, hstack
from sklearn.base import BaseEstimator, TransformerMixin

from reviewkit.text.bag_of_words import BagOfWords
from reviewkit.text.lexicon import happiness
from reviewkit.text.privacy import FEWEST_SHARING

# In capitals, which no token has.
HAPPINESS, LENGTH = "HAPPINESS", "LENGTH"


class TreeFeatures(TransformerMixin, BaseEstimator):
    """From lists of tokens: counts of the `size` most frequent terms, happiness, and length."""

    def __init__(self, size: int = 300, longest: int = 1) -> None:
        self.size = size
        self.longest = longest

    def fit_transform(self, X: list[list[str]], y: Any = None) -> csr_matrix:
        self.bag_ = BagOfWords(None, FEWEST_SHARING, self.longest)
        counts, terms = self.bag_.fit_transform(X), list(self.bag_.vocabulary_)
        # Trees get drawn with their words, so each must be one that several reviews share.
        self.columns_ = np.flatnonzero(counts.getnnz(axis=0) >= FEWEST_SHARING)[: self.size]
        names = [*(terms[column] for column in self.columns_), HAPPINESS, LENGTH]
        self.vocabulary_ = {name: column for column, name in enumerate(names)}
        return self.joined(counts, X)

    def fit(self, X: list[list[str]], y: Any = None) -> Self:
        self.fit_transform(X)
        return self

    def transform(self, X: list[list[str]]) -> csr_matrix:
        return self.joined(self.bag_.transform(X), X)

    def joined(self, counts: csr_matrix, X: list[list[str]]) -> csr_matrix:
        figures = csr_matrix(np.column_stack([happiness(X), [len(tokens) for tokens in X]]))
        return hstack([counts[:, self.columns_], figures], format="csr", dtype=np.float32)


def question(feature: str, threshold: float) -> str:
    """Whether the feature is above the threshold, asked in plain words."""
    if feature == HAPPINESS:
        return f"happiness above {threshold:.2f}?"
    if feature == LENGTH:
        return f"over {int(threshold):,} words?"
    times = int(threshold) + 1
    return f"says “{feature}”?" if times == 1 else f"“{feature}” {times}+ times?"
