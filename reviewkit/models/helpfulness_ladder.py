"""The ladder of models that the ratings climbed, as regressions and as classifiers of bands."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_matrix, hstack
from sklearn import ensemble
from sklearn.base import clone
from sklearn.compose import TransformedTargetRegressor
from sklearn.decomposition import TruncatedSVD
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.linear_model import LogisticRegression, PoissonRegressor, Ridge, RidgeClassifier
from sklearn.neural_network import MLPClassifier, MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from reviewkit.data.arrays import Array
from reviewkit.data.votes import Target
from reviewkit.evaluation.helpfulness import BASELINES, rmse
from reviewkit.models.binomial import Binomial
from reviewkit.text.bag_of_words import BagOfWords
from reviewkit.text.cleaning import Cleaner
from reviewkit.text.lexicon import happiness

LIMIT = 20_000


@dataclass(frozen=True)
class Rung:
    """What a model `reads`, the regressions that it chooses from, and its classifier."""

    reads: str
    regressions: list[Any]
    classifier: Any


def rungs(target: Target) -> dict[str, Rung]:
    forest = {"n_estimators": 60, "min_samples_leaf": 15, "max_features": 0.2, "random_state": 0}
    boosting = {"max_depth": 4, "learning_rate": 0.05, "early_stopping": False}
    network = {"hidden_layer_sizes": (32,), "max_iter": 40, "random_state": 0}
    logistic = LogisticRegression(C=0.3, solver="newton-cg")
    if target.is_share:
        curved = {"Logistic regression": [Binomial(C) for C in (0.3, 1, 3)]}
    else:
        curved = {"Poisson regression": [PoissonRegressor(alpha=a) for a in (0.03, 0.01, 0.003)]}
    return {
        "Constant": Rung("length", [DummyRegressor()], DummyClassifier()),
        "Length": Rung("length", [Ridge(0.1)], logistic),
        "Stars": Rung("stars", [Ridge(0.1)], logistic),
        "Linear regression": Rung("words", [Ridge(a) for a in (1, 3, 10, 30)], RidgeClassifier(10)),
        **{name: Rung("words", models, logistic) for name, models in curved.items()},
        "Random forest": Rung(
            "themes",
            [ensemble.RandomForestRegressor(**forest)],
            ensemble.RandomForestClassifier(**forest),
        ),
        "Gradient boosting": Rung(
            "themes",
            [ensemble.HistGradientBoostingRegressor(**boosting)],
            ensemble.HistGradientBoostingClassifier(**boosting),
        ),
        "Neural network": Rung(
            "themes",
            [
                TransformedTargetRegressor(
                    MLPRegressor(alpha=a, **network), transformer=StandardScaler()
                )
                for a in (1, 4)
            ],
            MLPClassifier(alpha=1, **network),
        ),
    }


class Ladder:
    """Fits models to at most `LIMIT` voted reviews of `fit_on`, and predicts all the `rows`."""

    def __init__(self, target: Target, fit_on: pd.DataFrame, rows: pd.DataFrame) -> None:
        voted = fit_on[target.enough(fit_on, 1)]
        voted = voted.sample(min(len(voted), LIMIT), random_state=0)
        self.target, self.rows, self.votes = target, rows, target.votes(voted)
        self.sides = voted, rows

    @cached_property
    def plain_inputs(self) -> dict[str, list[Any]]:
        scale = np.unique(self.sides[0]["rating"])
        tokens = (Cleaner().token_ids(side["document"].tolist()) for side in self.sides)
        return {
            "length": [np.log1p(side.lengths[:, None]) for side in tokens],
            "stars": [(s[["rating"]].to_numpy() == scale).astype(float) for s in self.sides],
        }

    @cached_property
    def text_inputs(self) -> dict[str, list[Any]]:
        return text_inputs(self.sides, self.plain_inputs["length"])

    def choose(self) -> tuple[dict[str, Any], dict[str, Array]]:
        """Each rung's regression with the lowest RMSE on `rows`, and its guesses."""
        enough = self.target.enough(self.rows)
        truth = self.target.votes(self.rows).values[enough]
        models, guesses = {}, {}
        for name, rung in rungs(self.target).items():
            tried = [(model, self.regress(model, rung.reads)) for model in rung.regressions]
            models[name], guesses[name] = min(tried, key=lambda pair: rmse(truth, pair[1][enough]))
        return models, guesses

    def guesses(self, models: Mapping[str, Any]) -> dict[str, Array]:
        ladder = rungs(self.target)
        return {name: self.regress(model, ladder[name].reads) for name, model in models.items()}

    def baselines(self) -> dict[str, Array]:
        return self.guesses({name: rungs(self.target)[name].regressions[0] for name in BASELINES})

    def bands(self, edges: list[float]) -> dict[str, Array]:
        """Each rung's classifier's band for each review. Band i starts at `edges[i - 1]`."""
        labels = np.digitize(self.votes.values, edges)
        return {n: self.run(r.classifier, r.reads, labels) for n, r in rungs(self.target).items()}

    def regress(self, model: Any, reads: str) -> Array:
        highest = 100 if self.target.is_share else None
        return self.run(model, reads, self.votes.values).clip(0, highest)

    def run(self, model: Any, reads: str, y: Array) -> Array:
        X, new = self.plain_inputs.get(reads) or self.text_inputs[reads]
        with warnings.catch_warnings():  # The network is stopped early on purpose.
            warnings.simplefilter("ignore", ConvergenceWarning)
            return clone(model).fit(X, y, sample_weight=self.votes.weights).predict(new)


def text_inputs(sides: Sequence[pd.DataFrame], lengths: list[Array]) -> dict[str, list[Any]]:
    """Each kind of input, for each side. Only the first side is learned from."""
    tokens = [Cleaner().transform(side["document"]) for side in sides]
    # The extra token keeps the dictionary from ever being empty.
    tokens = [[[*review, "", " "] for review in side] for side in tokens]
    tfidf = make_pipeline(BagOfWords(20_000, min_count=2), TfidfTransformer(sublinear_tf=True))
    words = [tfidf.fit_transform(tokens[0]), *map(tfidf.transform, tokens[1:])]
    svd = TruncatedSVD(min(60, *words[0].shape), random_state=0)
    with np.errstate(divide="ignore", invalid="ignore"):  # Identical reviews have no variance.
        svd.fit(words[0])
    themes = [
        np.c_[svd.transform(w), happiness(t), n]
        for w, t, n in zip(words, tokens, lengths, strict=True)
    ]
    scaler = StandardScaler().fit(themes[0])
    return {
        "words": [
            csr_matrix(hstack([w, n - lengths[0].mean()]))
            for w, n in zip(words, lengths, strict=True)
        ],
        "themes": list(map(scaler.transform, themes)),
    }
