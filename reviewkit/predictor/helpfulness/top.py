"""The helpfulness model's top layer, and its check against guesses that need no reading."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import logit
from sklearn.linear_model import LogisticRegression, PoissonRegressor

from reviewkit.data.arrays import Array
from reviewkit.data.split import FEWEST_PRODUCTS, product_groups
from reviewkit.data.votes import Votes
from reviewkit.evaluation.intervals import Scorer
from reviewkit.evaluation.metrics import Metric
from reviewkit.evaluation.verdicts import against_baselines, baselines_beaten
from reviewkit.models.binomial import fit_binomial
from reviewkit.predictor.helpfulness.scoring import TopLayer, bumps


def fit_top(inputs: Array, votes: Votes, rows: Array) -> TopLayer:
    freedom = 0.03 if votes.total is None else 1  # Counts are far noisier than shares.
    top = fit_top_layer(inputs[rows], votes.targets[rows], votes.weights[rows], freedom)
    if votes.total is not None:
        return top
    heights, counts = top.logits(inputs[rows]), votes.helpful[rows]
    if np.ptp(heights) < 1e-6:
        return replace(top, line=np.array([0, np.log(counts.mean() + 1e-9)]))
    poisson = PoissonRegressor(alpha=1 / len(counts)).fit(heights[:, None], counts)
    return replace(top, line=np.array([poisson.coef_[0], poisson.intercept_]))


def fit_top_layer(scores: Array, targets: Array, weights: Array, freedom: float) -> TopLayer:
    """The layer for targets from 0 to 1. `freedom` is scikit-learn's C."""
    means, deviations = scores.mean(axis=0), scores.std(axis=0)
    deviations = np.where(deviations > 1e-6, deviations, np.inf)
    X = bumps((scores - means) / deviations)
    if np.ptp(targets) == 0:
        level = logit(np.clip(targets[0], 1e-6, 1 - 1e-6))
        return TopLayer(means, deviations, np.zeros(X.shape[1]), np.array([level]), np.zeros(0))
    model = fit_binomial(
        LogisticRegression(C=freedom, solver="newton-cholesky"), X, targets, weights
    )
    return TopLayer(means, deviations, model.coef_[0], model.intercept_, np.zeros(0))


def summary(inputs: Mapping[str, Array], votes: Votes, folds: Array, products: Any) -> str:
    """How a top on the input "text" does on held-out folds, beside a constant and the others."""
    voted, guesses = votes.weights > 0, {}
    # If one fold holds every voted review, there is nothing else to fit the top on.
    parts = folds if len(set(folds[voted])) > 1 else np.cumsum(voted) % 2
    for name, columns in {"a constant": np.zeros((len(folds), 1)), **inputs}.items():
        guess = np.zeros(len(folds))
        for part in (parts == number for number in np.unique(parts)):
            guess[part] = fit_top(columns, votes, voted & ~part).predict(columns[part])
        guesses[name] = guess[voted]

    rows = pd.DataFrame({"product": products}, range(len(folds)))[voted]
    groups = product_groups(rows) if rows["product"].nunique() >= FEWEST_PRODUCTS else None
    truth, ours = np.c_[votes.values, votes.weights][voted], guesses.pop("text")
    scorer = Scorer(truth, groups, [Metric("RMSE", weighted_rmse, False)])
    what, unit = ("the helpful share, from 0 to 100%", "points")
    if votes.total is None:
        what, unit = "the expected number of helpful votes", "votes"
    figures = ", ".join(f"{weighted_rmse(truth, g):.2f} for {name}" for name, g in guesses.items())
    return (
        f"This model predicts {what}. On held-out reviews its RMSE from the text is "
        f"{weighted_rmse(truth, ours):.2f} {unit}, against {figures}. "
        + against_baselines(baselines_beaten(scorer, ours, guesses))
    )


def weighted_rmse(truth: Array, guesses: Array) -> float:
    """`truth` has a column of values, and one of weights."""
    return float(np.sqrt(np.average((guesses - truth[:, 0]) ** 2, weights=truth[:, 1])))
