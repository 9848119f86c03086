"""A behavioural test, after CheckList (Ribeiro et al. 2020): single sentences of many kinds.

They were written for this project by a language model, and are model-labelled. No model learns from
them. Each kind has as much praise as complaint, so a constant gets half right. The exception is the
non-answers, such as "no comment", which are neither.
"""

from pathlib import Path

import numpy as np
import pandas as pd

from reviewkit.evaluation.predictions import Predictions

SINCERE, NON_ANSWERS = "all but sarcasm", "non-answers"


def sentences(half: str = "report") -> pd.DataFrame:
    """Settings may be chosen on the half "tune". Only the half "report" is ever reported."""
    rows = pd.read_csv(Path(__file__).with_suffix(".csv"), keep_default_na=False, na_values=[""])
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
