"""Features that a tree can ask plain questions about."""

from typing import Any, Self

import numpy as np
from scipy.sparse import csr_matrix, hstack
from sklearn.base import BaseEstimator, TransformerMixin

from reviewkit.text.bag_of_words import BagOfWords
from reviewkit.text.lexicon import happiness
from reviewkit.text.ngrams import NGrams
from reviewkit.text.sharing import shared_terms

# In capitals, which no token has.
HAPPINESS, LENGTH = "HAPPINESS", "LENGTH"


class TreeFeatures(TransformerMixin, BaseEstimator):
    """From lists of tokens: counts of the `size` most frequent terms, happiness, and length."""

    def __init__(self, size: int = 300, longest: int = 1) -> None:
        self.size = size
        self.longest = longest

    def fit(self, X: list[list[str]], y: Any = None) -> Self:
        terms = NGrams(self.longest).transform(X)
        shared = shared_terms(terms)  # Trees get drawn, with their words.
        self.bag_ = BagOfWords(self.size).fit([[t for t in each if t in shared] for each in terms])
        names = [*self.bag_.vocabulary_, HAPPINESS, LENGTH]
        self.vocabulary_ = {name: column for column, name in enumerate(names)}
        return self

    def transform(self, X: list[list[str]]) -> csr_matrix:
        counts = self.bag_.transform(NGrams(self.longest).transform(X))
        figures = np.column_stack([happiness(X), [len(tokens) for tokens in X]])
        return hstack([counts, csr_matrix(figures)], format="csr", dtype=np.float32)


def question(feature: str, threshold: float) -> str:
    """Whether the feature is above the threshold, asked in plain words."""
    if feature == HAPPINESS:
        return f"happiness above {threshold:.2f}?"
    if feature == LENGTH:
        return f"over {int(threshold):,} words?"
    times = int(threshold) + 1
    return f"says “{feature}”?" if times == 1 else f"“{feature}” {times}+ times?"
