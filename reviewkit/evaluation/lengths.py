"""Scores by the length of the review. Most are long, so an average hides the short ones."""

import numpy as np
import pandas as pd

from reviewkit.data.arrays import Array
from reviewkit.evaluation.predictions import Predictions

BANDS = {"1 to 4 words": (1, 4), "5 to 20 words": (5, 20), "longer": (21, np.inf)}
SHORTEST = next(iter(BANDS))
TITLES = f"titles alone, of {SHORTEST}"


def by_length(texts: pd.Series) -> dict[str, Array]:
    """For each band of length, which of the texts are in it."""
    words = texts.str.split().str.len()
    return {name: words.between(*ends).to_numpy(bool) for name, ends in BANDS.items()}


def short_titles(reviews: pd.DataFrame) -> pd.DataFrame:
    """The reviews with a title in the shortest band, which can stand for a very short review."""
    if "title" not in reviews:
        return reviews.assign(title="")[:0]
    return reviews[by_length(reviews["title"].fillna(""))[SHORTEST]]


def sides(truth: Array, predictions: Predictions) -> dict[str, float]:
    """How well praise is told from complaint. Reviews at the middle of the scale are neither.

    `right_side` is the mean of the two kinds' shares, so always guessing one of them gets 50%.
    """
    low, high = predictions.scale[[0, -1]]
    side = pd.Series(np.sign(truth - (low + high) / 2))
    right = (np.sign(predictions.expected - (low + high) / 2) == side).groupby(side).mean()
    return {
        "complaints": int((side < 0).sum()),
        "right_side": right.reindex([-1, 1]).mean(skipna=False),
        "complaints_given_top": pd.Series(predictions.likeliest == high)[side < 0].mean(),
    }
