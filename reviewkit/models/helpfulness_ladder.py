"""The ladder of models for helpfulness: from guesses that need no reading, up to a network."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.sparse import csr_matrix, hstack
from sklearn.base import BaseEstimator, RegressorMixin, clone
from sklearn.compose import TransformedTargetRegressor
from sklearn.decomposition import TruncatedSVD
from sklearn.dummy import DummyRegressor
from sklearn.ensemble import HistGradientBoostingRegressor, RandomForestRegressor
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.linear_model import LogisticRegression, PoissonRegressor, Ridge
from sklearn.neural_network import MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from reviewkit.data.arrays import Array
from reviewkit.data.votes import Target
from reviewkit.evaluation.helpfulness import rmse
from reviewkit.text.bag_of_words import BagOfWords
from reviewkit.text.cleaning import Cleaner
from reviewkit.text.lexicon import happiness
from reviewkit.text.token_ids import TokenIds

LIMIT, TOPICS = 20_000, 60  # Reviews, and numbers for each. Both keep a rung to seconds.


@dataclass(frozen=True)
class Rung:
    """The input that a model `reads`, and the regressions that it chooses from."""

    reads: str
    regressions: list[Any]


def boosting(depth: int) -> HistGradientBoostingRegressor:
    return HistGradientBoostingRegressor(
        max_depth=depth, max_iter=50, max_bins=32, early_stopping=False
    )


def baseline_rungs() -> dict[str, Rung]:
    return {
        "Constant": Rung("length", [DummyRegressor()]),
        "Length": Rung("length", [Ridge(0.1)]),
        "Stars": Rung("stars", [Ridge(0.1)]),
        "Length with stars": Rung("length with stars", [boosting(depth=3)]),
    }


def reading_rungs(target: Target) -> dict[str, Rung]:
    if target.is_share:
        curved = {"Logistic regression": Rung("words", [Binomial(C) for C in (0.3, 1, 3)])}
    else:
        poissons = [PoissonRegressor(alpha=alpha) for alpha in (0.03, 0.01, 0.003)]
        curved = {"Poisson regression": Rung("words", poissons)}
    forest = RandomForestRegressor(
        20, max_depth=7, min_samples_leaf=25, max_features=16, random_state=0
    )
    layers = MLPRegressor(hidden_layer_sizes=[32], alpha=1, max_iter=40, random_state=0)
    network = TransformedTargetRegressor(layers, transformer=StandardScaler())
    return {
        "Linear regression": Rung("words", [Ridge(alpha) for alpha in (1, 3, 10, 30)]),
        **curved,
        "Random forest": Rung("topics", [forest]),
        "Gradient boosting": Rung("topics", [boosting(depth=4)]),
        "Neural network": Rung("topics", [network]),
    }


class Ladder:
    """Fits models to at most `LIMIT` voted reviews of `fit_on`, and predicts all the `rows`."""

    def __init__(self, target: Target, fit_on: pd.DataFrame, rows: pd.DataFrame) -> None:
        voted = fit_on[target.enough(fit_on, 1)]
        voted = voted.sample(min(len(voted), LIMIT), random_state=0)
        self.target, self.rows, self.votes = target, rows, target.votes(voted)
        self.sides = voted, rows

    def choose(self, rungs: Mapping[str, Rung]) -> tuple[dict[str, Rung], dict[str, Array]]:
        """Each rung with only its regression of the lowest RMSE on `rows`, and its guesses."""
        enough = self.target.enough(self.rows)
        truth = self.target.votes(self.rows).values[enough]
        chosen, guesses = {}, {}
        for name, rung in rungs.items():
            tried = [(model, self.regress(model, rung.reads)) for model in rung.regressions]
            best, guesses[name] = min(tried, key=lambda pair: rmse(truth, pair[1][enough]))
            chosen[name] = Rung(rung.reads, [best])
        return chosen, guesses

    def guesses(self, chosen: Mapping[str, Rung]) -> dict[str, Array]:
        """From each rung's first regression, without a look at the votes of `rows`."""
        return {name: self.regress(r.regressions[0], r.reads) for name, r in chosen.items()}

    def baselines(self) -> dict[str, Array]:
        return self.guesses(baseline_rungs())

    def regress(self, model: Any, reads: str) -> Array:
        highest = 100 if self.target.is_share else None
        return self.predict(model, reads, self.votes.values).clip(0, highest)

    def predict(self, model: Any, reads: str, y: Array) -> Array:
        """What a model says of `rows`, once it has learned `y` from the input that it `reads`."""
        X, new = self.plain_inputs.get(reads) or self.text_inputs[reads]
        with warnings.catch_warnings():  # The network is stopped early on purpose.
            warnings.simplefilter("ignore", ConvergenceWarning)
            return clone(model).fit(X, y, sample_weight=self.votes.weights).predict(new)

    @cached_property
    def tokens(self) -> list[TokenIds]:
        return [Cleaner().token_ids(side["document"].tolist()) for side in self.sides]

    @cached_property
    def plain_inputs(self) -> dict[str, list[Any]]:
        scale = np.unique(self.sides[0]["rating"])
        stars = [(side[["rating"]].to_numpy() == scale).astype(float) for side in self.sides]
        logs = [np.log1p(side.lengths[:, None]) for side in self.tokens]
        lengths = [log - logs[0].mean() for log in logs]
        both = [np.hstack(pair) for pair in zip(lengths, stars, strict=True)]
        return {"length": lengths, "stars": stars, "length with stars": both}

    @cached_property
    def text_inputs(self) -> dict[str, list[Any]]:
        return text_inputs(self.tokens, self.plain_inputs["length"])


def text_inputs(sides: Sequence[TokenIds], lengths: list[Array]) -> dict[str, list[Any]]:
    """Each kind of input, for each side. Only the first side is learned from."""
    # The extra tokens keep the dictionary from ever being empty.
    tokens = [[[*review, "", " "] for review in side.lists()] for side in sides]
    tfidf = make_pipeline(BagOfWords(20_000, min_count=2), TfidfTransformer(sublinear_tf=True))
    words = [tfidf.fit_transform(tokens[0]), *map(tfidf.transform, tokens[1:])]
    svd = TruncatedSVD(min(TOPICS, *words[0].shape), n_iter=2, random_state=0)
    with np.errstate(divide="ignore", invalid="ignore"):  # Identical reviews have no variance.
        svd.fit(words[0])
    topics = [
        np.c_[svd.transform(w), happiness(t), n]
        for w, t, n in zip(words, tokens, lengths, strict=True)
    ]
    scaler = StandardScaler().fit(topics[0])
    return {
        "words": [csr_matrix(hstack([w, n])) for w, n in zip(words, lengths, strict=True)],
        "topics": list(map(scaler.transform, topics)),
    }


class Binomial(RegressorMixin, BaseEstimator):
    """Logistic regression on shares from 0 to 100."""

    def __init__(self, C: float) -> None:
        self.C = C

    def fit(self, X: Any, y: Array, sample_weight: Array) -> Self:
        model = LogisticRegression(C=self.C, solver="newton-cg")
        self.model_ = fit_binomial(model, X, y / 100, sample_weight)
        return self

    def predict(self, X: Any) -> Array:
        return 100 * self.model_.predict_proba(X)[:, 1]


def fit_binomial(model: Any, X: Any, shares: Array, weights: Array) -> Any:
    """Fit a classifier to shares: each row counts once as a "yes" and once as a "no", by weight."""
    twice, answers = np.tile(np.arange(len(shares)), 2), np.repeat([1, 0], len(shares))
    return model.fit(X[twice], answers, np.r_[weights * shares, weights * (1 - shares)])
