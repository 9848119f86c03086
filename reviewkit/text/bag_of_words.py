"""Bag of words, from scratch."""

from collections import Counter
from itertools import chain
from typing import Any, Self

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.base import BaseEstimator, TransformerMixin


class BagOfWords(TransformerMixin, BaseEstimator):
    """Count, in each list of tokens, the `size` most frequent tokens (all of them, if None)."""

    def __init__(self, size: int | None = 500, min_count: int = 1) -> None:
        self.size = size
        self.min_count = min_count

    def fit(self, X: list[list[str]], y: Any = None) -> Self:
        """Learn the dictionary: from each token seen `min_count` times to its column."""
        ranked = Counter(chain.from_iterable(X)).most_common(self.size)
        frequent = [token for token, count in ranked if count >= self.min_count]
        self.vocabulary_ = {token: column for column, token in enumerate(frequent)}
        return self

    def transform(self, X: list[list[str]]) -> csr_matrix:
        """A row of counts for each list. Only the counts above zero are stored."""
        columns: list[int] = []
        row_starts = [0]
        for tokens in X:
            columns += [c for c in map(self.vocabulary_.get, tokens) if c is not None]
            row_starts.append(len(columns))
        shape = (len(X), len(self.vocabulary_))
        counts = csr_matrix((np.ones(len(columns)), columns, row_starts), shape=shape)
        counts.sum_duplicates()  # A token that came twice is two ones in the same cell.
        return counts
