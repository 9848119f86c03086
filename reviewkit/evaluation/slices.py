"""Scores on kinds of text that an average hides: short reviews, and single tricky sentences.

The sentences are a behavioural test, after CheckList (Ribeiro et al. 2020). They were written for
this project by a language model, and are model-labelled. No model learns from them. Each kind has
as much praise as complaint, so a constant gets half right. The exception is the non-answers, such
as "no comment", which are neither.
"""

from pathlib import Path

import numpy as np
import pandas as pd

from reviewkit.data.arrays import Array
from reviewkit.evaluation.predictions import Predictions

SINCERE, NON_ANSWERS = "all but sarcasm", "non-answers"


BANDS = {"1 to 4 words": (1, 4), "5 to 20 words": (5, 20), "longer": (21, np.inf)}
SHORTEST = next(iter(BANDS))
TITLES = f"titles alone, of {SHORTEST}"


def sentences(half: str = "report") -> pd.DataFrame:
    """Settings may be chosen on the half "tune". Only the half "report" is ever reported."""
    rows = pd.read_csv(
        Path(__file__).with_name("sentences.csv"), keep_default_na=False, na_values=[""]
    )
    return rows[rows["half"] == half].reset_index(drop=True)


def marked(predictions: Predictions) -> pd.DataFrame:
    """The praise and complaints. One is `right` if its `expected` rating is on its side."""
    rows, middle = sentences(), predictions.scale[[0, -1]].mean()
    right = np.sign(predictions.expected - middle) == rows["praise"].map({True: 1, False: -1})
    return rows.assign(expected=predictions.expected, right=right).dropna(subset="praise")


def right_by_kind(predictions: Predictions) -> pd.Series:
    rows = marked(predictions)
    overall = pd.Series({SINCERE: rows["right"][rows["kind"] != "sarcasm"].mean()})
    return pd.concat([overall, rows.groupby("kind", sort=False)["right"].mean()])


def left_open(predictions: Predictions) -> pd.Series:
    """For each non-answer, whether its 90% range reaches the middle of the scale."""
    assert predictions.ranges is not None
    (low, high), middle = predictions.ranges.T, predictions.scale[[0, -1]].mean()
    return pd.Series((low <= middle) & (middle <= high))[sentences()["kind"] == NON_ANSWERS]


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
