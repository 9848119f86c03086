"""The helpfulness model's top layer, and its check against guesses that need no reading."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from sklearn.linear_model import PoissonRegressor

from reviewkit.data.split import FEWEST_PRODUCTS, product_groups
from reviewkit.evaluation.intervals import Scorer
from reviewkit.evaluation.metrics import Metric
from reviewkit.evaluation.verdicts import against_baselines, baselines_beaten
from reviewkit.models.linear import Array
from reviewkit.models.surface import fit_surface
from reviewkit.models.votes import Votes
from reviewkit.scoring.helper import Surface


def fit_top(inputs: Array, votes: Votes, rows: Array) -> Surface:
    freedom = 0.03 if votes.total is None else 1  # Counts are far noisier than shares.
    surface = fit_surface(inputs[rows], votes.targets[rows], votes.weights[rows], freedom)
    if votes.total is not None:
        return surface
    heights, counts = surface.logits(inputs[rows]), votes.helpful[rows]
    if np.ptp(heights) < 1e-6:
        return replace(surface, line=np.array([0, np.log(counts.mean() + 1e-9)]))
    poisson = PoissonRegressor(alpha=1 / len(counts)).fit(heights[:, None], counts)
    return replace(surface, line=np.array([poisson.coef_[0], poisson.intercept_]))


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
