"""The helpfulness model's top layer, and its check against guesses that need no reading."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from sklearn.linear_model import PoissonRegressor

from reviewkit.models.linear import Array
from reviewkit.models.surface import fit_surface
from reviewkit.models.votes import Votes
from reviewkit.scoring.helper import Surface

USEFUL_GAIN = 0.01  # A smaller cut in RMSE is not called better, however sure it is.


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


def held_out_errors(
    inputs: Mapping[str, Array], votes: Votes, folds: Array, products: Any
) -> dict[str, dict[str, Any]]:
    """For a constant and each of `inputs`: the weighted RMSE, and whether the text does better."""
    voted, guesses = votes.weights > 0, {}
    # If one fold holds every voted review, there is nothing else to fit the top on.
    parts = folds if len(set(folds[voted])) > 1 else np.cumsum(voted) % 2
    for name, columns in {"a constant": np.zeros((len(folds), 1)), **inputs}.items():
        guesses[name] = np.zeros(len(folds))
        for part in (parts == number for number in np.unique(parts)):
            guesses[name][part] = fit_top(columns, votes, voted & ~part).predict(columns[part])
    shares = votes.weights / votes.weights.sum()
    losses = (pd.DataFrame(guesses).sub(votes.values, axis=0) ** 2).mul(shares, axis=0)[voted]

    # Reviews of one product rise and fall together, so the noise is reckoned between products.
    gains = losses.sub(losses["text"], axis=0)
    spread = gains - np.outer(shares[voted], gains.sum())
    noise = np.sqrt((spread**2).sum())
    if products is not None:
        by_product = spread.groupby(np.asarray(products, dtype=object)[voted].astype(str)).sum()
        noise = np.maximum(noise, np.sqrt((by_product**2).sum()))
    errors = np.sqrt(losses.sum())
    beaten = (gains.sum() > 1.96 * noise) & (errors["text"] < (1 - USEFUL_GAIN) * errors)
    return pd.DataFrame({"rmse": errors, "beaten": beaten}).to_dict("index")


def summary(errors: Mapping[str, Mapping[str, Any]], share: bool) -> str:
    what, unit = ("the helpful share, from 0 to 100%", "points")
    if not share:
        what, unit = "the expected number of helpful votes", "votes"
    rivals = [name for name in errors if "text" not in name]
    figures = ", ".join(f"{errors[name]['rmse']:.2f} for {name}" for name in rivals)
    return (
        f"This model predicts {what}. On held-out reviews its RMSE from the text is "
        f"{errors['text']['rmse']:.2f} {unit}, against {figures}. "
        + standing({name: errors[name]["beaten"] for name in rivals})
    )


def unbeaten(errors: Mapping[str, Mapping[str, Any]]) -> list[str]:
    """The baselines that the text does not clearly beat, the simplest first."""
    return [name for name in errors if "text" not in name and not errors[name]["beaten"]]


def standing(beaten: Mapping[str, bool]) -> str:
    """One plain sentence, from whether each baseline is beaten. The constant comes first."""
    constant, *others = beaten
    if not beaten[constant]:
        return "It does not beat a constant by a clear and useful margin."
    if unbeaten := [name for name in others if not beaten[name]]:
        return f"It beats a constant, but is not clearly better than {' or '.join(unbeaten)}."
    return f"It is clearly better than {', '.join([constant, *others[:-1]])} and {others[-1]}."
