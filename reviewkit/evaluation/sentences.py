"""A behavioural test, after CheckList (Ribeiro et al. 2020): single sentences of ten kinds.

They were written for this project by a language model, and are model-labelled. No model learns from
them. Each kind has as much praise as complaint, so a constant gets half right.
"""

from pathlib import Path

import numpy as np
import pandas as pd

from reviewkit.evaluation.predictions import Predictions

SINCERE = "all but sarcasm"


def sentences(half: str = "report") -> pd.DataFrame:
    """Settings may be chosen on the half "tune". Only the half "report" is ever reported."""
    rows = pd.read_csv(Path(__file__).with_suffix(".csv"))
    return rows[rows["half"] == half].reset_index(drop=True)


def right_by_kind(predictions: Predictions) -> pd.Series:
    """How often the expected rating is on the right side of the middle of the scale."""
    rows, middle = sentences(), predictions.scale[[0, -1]].mean()
    right = np.sign(predictions.expected - middle) == rows["praise"].map({True: 1, False: -1})
    overall = pd.Series({SINCERE: right[rows["kind"] != "sarcasm"].mean()})
    return pd.concat([overall, right.groupby(rows["kind"], sort=False).mean()])
