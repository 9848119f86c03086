"""Runs of neighbouring tokens, as terms of their own."""

from collections import Counter
from itertools import chain
from typing import Any, Self

from sklearn.base import BaseEstimator, TransformerMixin


class NGrams(TransformerMixin, BaseEstimator):
    """Add to each list of tokens all its runs of 2 to `longest` tokens."""

    def __init__(self, longest: int = 2) -> None:
        self.longest = longest

    def fit(self, X: list[list[str]], y: Any = None) -> Self:
        return self

    def transform(self, X: list[list[str]]) -> list[list[str]]:
        return [ngrams(tokens, self.longest) for tokens in X]

    def __sklearn_is_fitted__(self) -> bool:
        return True


class Phrases(TransformerMixin, BaseEstimator):
    """Add only the runs whose last token is predictable: P(last | the rest) >= `threshold`."""

    def __init__(self, longest: int = 2, threshold: float = 0.05) -> None:
        self.longest = longest
        self.threshold = threshold

    def fit(self, X: list[list[str]], y: Any = None) -> Self:
        counts = Counter(chain.from_iterable(ngrams(tokens, self.longest) for tokens in X))
        # A run seen once proves nothing: after a word seen once, anything is 100% predictable.
        runs = [term for term, count in counts.items() if " " in term and count > 1]
        chances = {run: counts[run] / counts[run.rpartition(" ")[0]] for run in runs}
        self.phrases_ = {run: p for run, p in chances.items() if p >= self.threshold}
        return self

    def transform(self, X: list[list[str]]) -> list[list[str]]:
        return [
            [
                term
                for term in ngrams(tokens, self.longest)
                if " " not in term or term in self.phrases_
            ]
            for tokens in X
        ]


def ngrams(tokens: list[str], longest: int) -> list[str]:
    """The tokens, then their pairs, and so on, each run joined by spaces."""
    terms = list(tokens)
    for n in range(2, longest + 1):
        terms += map(" ".join, zip(*(tokens[i:] for i in range(n)), strict=False))
    return terms
