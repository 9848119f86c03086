"""What a table's votes allow one to predict, and how such predictions are scored."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from reviewkit.evaluation.metrics import Metric
from reviewkit.evaluation.predictions import Array

FEWEST_REVIEWS = 30
ENOUGH_VOTES = 5


@dataclass(frozen=True)
class Target:
    """Each review's helpfulness, NaN where it is unknown. It lies between 0 and `highest`."""

    values: pd.Series
    name: str
    unit: str
    highest: float
    reviews: str

    @property
    def metrics(self) -> tuple[Metric, ...]:
        return (
            Metric(f"RMSE ({self.unit})", rmse, False, ".2f"),
            Metric("Pearson", pearson, True),
            Metric("Spearman", spearman, True),
        )

    @property
    def label(self) -> str:
        """For an axis."""
        return f"{self.name}, in %" if self.highest == 100 else self.name

    def labelled(self, rows: pd.DataFrame) -> pd.DataFrame:
        """Those of the rows whose helpfulness is known, with it as a column."""
        return rows.assign(helpfulness=self.values).dropna(subset="helpfulness")


def helpfulness_target(reviews: pd.DataFrame) -> Target | None:
    """The helpful share if there are totals, else the helpful count; None with too few votes."""
    if "helpful_votes" not in reviews:
        return None
    helpful = reviews["helpful_votes"].astype(float)
    candidates = [Target(helpful, "number of helpful votes", "votes", np.inf, "reviews")]
    if "total_votes" in reviews:
        total = reviews["total_votes"].astype(float)
        share = 100 * helpful / total
        candidates = [
            Target(share.where(total >= n), "helpful share", "points", 100, f"reviews with {votes}")
            for n, votes in [(ENOUGH_VOTES, f"{ENOUGH_VOTES} or more votes"), (1, "any votes")]
        ]
    for target in candidates:
        sides = target.values.groupby(reviews["split"])
        if sides.count().min() >= FEWEST_REVIEWS and sides.nunique().min() > 1:
            return target
    return None


def rmse(truth: Array, predicted: Array) -> float:
    return float(np.sqrt(np.mean((predicted - truth) ** 2)))


def pearson(truth: Array, predicted: Array) -> float:
    """NaN for a constant, which has no correlation with anything."""
    if np.ptp(truth) == 0 or np.ptp(predicted) == 0:
        return np.nan
    return float(np.corrcoef(truth, predicted)[0, 1])


def spearman(truth: Array, predicted: Array) -> float:
    return pearson(*(pd.Series(values).rank().to_numpy() for values in (truth, predicted)))
