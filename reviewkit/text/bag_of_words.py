"""Bag of words, from scratch. Runs of tokens are numbered, so that each is spelled only once."""

from collections import Counter
from dataclasses import dataclass
from itertools import chain, repeat
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.sparse import csr_matrix
from sklearn.base import BaseEstimator, TransformerMixin

from reviewkit.data.arrays import Array
from reviewkit.text.token_ids import numbered


@dataclass(frozen=True)
class Occurrences:
    """Occurrence i is of the term `terms[numbers[i]]`, in list `rows[i]` of so many `lists`."""

    terms: Array
    numbers: Array
    rows: Array
    lists: int

    def totals(self, least: int) -> Counter[str]:
        """How often each term occurs, if `least` times or more, in the order of first use."""
        totals, first_rows = np.bincount(self.numbers), np.full(len(self.terms), self.lists, "i4")
        np.minimum.at(first_rows, self.numbers, self.rows)
        kept = np.flatnonzero(totals >= least)
        kept = kept[first_rows[kept].argsort(kind="stable")]
        return Counter(dict(zip(self.terms[kept], totals[kept].tolist(), strict=True)))


def occurrences(X: list[list[str]], longest: int) -> Occurrences:
    """Every run of 1 to `longest` tokens within a list, with its tokens joined by spaces."""
    vocabulary = numbered(chain.from_iterable(X))
    words = np.array(list(vocabulary), dtype=object)
    tokens = np.fromiter(map(vocabulary.__getitem__, chain.from_iterable(X)), np.int32)
    row_of = np.repeat(np.arange(len(X), dtype=np.int32), list(map(len, X)))
    terms, numbers, rows = [words], [tokens], [row_of]

    runs, ends = tokens, np.arange(len(tokens))
    has_next = np.diff(row_of, append=-1) == 0
    for _ in range(longest - 1):  # A run is one that is a token shorter, and the next token.
        goes_on = has_next[ends]
        ends = ends[goes_on] + 1
        runs, pairs = pd.factorize(runs[goes_on].astype(np.int64) * len(words) + tokens[ends])
        numbers.append((runs + sum(map(len, terms))).astype(np.int32))
        terms.append(terms[-1][pairs // len(words)] + (" " + words)[pairs % len(words)])
        rows.append(row_of[ends])
    return Occurrences(np.concatenate(terms), np.concatenate(numbers), np.concatenate(rows), len(X))


class BagOfWords(TransformerMixin, BaseEstimator):
    """Count, in each list of tokens, the `size` most frequent terms (all of them, if None).

    A term is a run of 1 to `longest` tokens. It must be seen `min_count` times to get a column.
    """

    def __init__(self, size: int | None = 500, min_count: int = 1, longest: int = 1) -> None:
        self.size = size
        self.min_count = min_count
        self.longest = longest

    def dictionary(self, totals: Counter[str]) -> list[str]:
        """The terms that get a column, given how often each occurs."""
        return [term for term, total in totals.most_common(self.size) if total >= self.min_count]

    def matrix(self, found: Occurrences) -> csr_matrix:
        """A 1 for each occurrence of a term in the dictionary. Ones in the same cell add up."""
        column_of = np.fromiter(map(self.vocabulary_.get, found.terms, repeat(-1)), np.int32)
        columns = column_of[found.numbers]
        known = columns >= 0
        cells = found.rows[known], columns[known]
        return csr_matrix((np.ones(known.sum()), cells), (found.lists, len(self.vocabulary_)))

    def fit_transform(self, X: list[list[str]], y: Any = None) -> csr_matrix:
        found = occurrences(X, self.longest)
        terms = self.dictionary(found.totals(self.min_count))
        self.vocabulary_ = {term: column for column, term in enumerate(terms)}
        return self.matrix(found)

    def fit(self, X: list[list[str]], y: Any = None) -> Self:
        self.fit_transform(X)
        return self

    def transform(self, X: list[list[str]]) -> csr_matrix:
        return self.matrix(occurrences(X, self.longest))
