"""A linear model of the sentiment towards a target, which a text marks with "$T$"."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import hstack
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression

from reviewkit.findings.brands.cleaning import tokens
from reviewkit.findings.brands.dictionary import GADGETS
from reviewkit.findings.brands.polarity import scores

TARGET, TARGET_TOKEN = "$T$", "thetarget"
NAMES = {-1: "negative", 0: "neutral", 1: "positive"}


class Sentiment(ClassifierMixin, BaseEstimator):
    """Logistic regression on words, runs of letters and polar words.

    If `targeted`, it also has the words on each side of the target, and polar words count for more
    the nearer they are to it. The target's own name is hidden, so no brand is favoured.
    """

    def __init__(self, C: float = 0.5, targeted: bool = True) -> None:
        self.C = C
        self.targeted = targeted

    def fit(self, X: Sequence[str], y: ArrayLike) -> Self:
        views = [phrases, letters, *[sides, neighbours, frames] * self.targeted]
        self.views_ = [TfidfVectorizer(analyzer=v, min_df=2, sublinear_tf=True) for v in views]
        self.model_ = LogisticRegression(C=self.C, solver="newton-cg")
        self.classes_ = self.model_.fit(self.features(X, fit=True), y).classes_
        return self

    def predict_proba(self, X: Sequence[str]) -> np.ndarray:
        return self.model_.predict_proba(self.features(X))

    def predict(self, X: Sequence[str]) -> np.ndarray:
        return self.model_.predict(self.features(X))

    def features(self, texts: Sequence[str], fit: bool = False) -> Any:
        documents = tokens((t.replace(TARGET, f" {TARGET_TOKEN} ") for t in texts), lemmas=False)
        counts = [(v.fit_transform if fit else v.transform)(documents) for v in self.views_]
        return hstack([*counts, [polar(d, self.targeted) for d in documents]], format="csr")


def phrases(document: list[str]) -> list[str]:
    return document + [f"{a} {b}" for a, b in pairwise(document)]


def letters(document: list[str]) -> list[str]:
    padded = [f" {token} " for token in document if token != TARGET_TOKEN]
    return [t[i : i + n] for t in padded for n in (2, 3, 4, 5) for i in range(len(t) - n + 1)]


def sides(document: list[str]) -> list[str]:
    """Each token, marked as before the target or after it."""
    return [
        f"{np.sign(gap)}{token}" for token, gap in zip(document, gaps(document), strict=True) if gap
    ] or ["none"]


def frames(document: list[str]) -> list[str]:
    """The exact places of the nearest tokens, and the runs of three that hold the target."""
    placed = [
        f"{gap}{token}"
        for token, gap in zip(document, gaps(document), strict=True)
        if 0 < abs(gap) <= 2
    ]
    padded = ["^", "^", *document, "$", "$"]
    runs = (padded[at : at + 3] for at in range(len(document) + 2))
    return placed + [" ".join(run) for run in runs if TARGET_TOKEN in run] or ["none"]


def neighbours(document: list[str]) -> list[str]:
    """The tokens within three places of the target, marked with their side and as near."""
    near = [
        (token, gap)
        for token, gap in zip(document, gaps(document), strict=True)
        if 0 < abs(gap) <= 3
    ]
    return [f"{side}{token}" for token, gap in near for side in ("<>"[int(gap > 0)], "~")] or [
        "none"
    ]


def polar(document: list[str], targeted: bool) -> list[float]:
    """How positive and how negative the words are: all, those on gadgets, those near the target."""
    found, every = scores(document), np.ones(len(document))
    weights = [every, 3 * every * bool(GADGETS.search(" ".join(document)))]
    if targeted:
        gap = gaps(document)
        weights += [0.75 ** abs(gap) * (gap < 0), 0.75 ** abs(gap) * (gap > 0)]
    return [np.log1p((sign * found).clip(min=0) @ w) for w in weights for sign in (1, -1)]


def gaps(document: list[str]) -> np.ndarray:
    """Each token's place, counted from the nearest target; 0 throughout where there is none."""
    targets = [at for at, token in enumerate(document) if token == TARGET_TOKEN]
    if not targets:
        return np.zeros(len(document))
    each = np.arange(len(document))[:, None] - targets
    return each[np.arange(len(document)), abs(each).argmin(axis=1)]
