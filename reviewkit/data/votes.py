"""Votes as something to learn from, and what a table's votes allow one to predict."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from reviewkit.data.arrays import Array

# A review with this many votes counts half as much as one with very many.
HALF_WEIGHT = 8
FEWEST_SCORED = 30  # Reviews. A score on fewer is mostly luck.
LEVELS = (1, 5, 10)  # Numbers of votes at which a share is scored.


@dataclass(frozen=True)
class Votes:
    """Each review's helpful votes, and all its votes if those are known. NaN is unknown."""

    helpful: Array
    total: Array | None

    @classmethod
    def of(cls, y: Any) -> "Votes":
        """From one column of helpful votes, or two: helpful votes, then total votes."""
        columns = pd.DataFrame(y).astype("Float64").to_numpy(float, na_value=np.nan).T
        if len(columns) not in (1, 2):
            raise ValueError("Give the helpful votes, or two columns: helpful, then total votes.")
        if (columns < 0).any() or np.isinf(columns).any() or (columns[0] > columns[-1]).any():
            raise ValueError("Votes cannot be negative, or more helpful than were cast in total.")
        return cls(columns[0], columns[1] if len(columns) == 2 else None)

    @property
    def values(self) -> Array:
        """The helpful share in percent, or else the count. No votes is no share, not 0%."""
        if self.total is None:
            return self.helpful
        return 100 * self.helpful / np.where(self.total > 0, self.total, np.nan)

    @property
    def weights(self) -> Array:
        """n / (n + 8) for n votes, and 0 where helpfulness is unknown.

        This is the beta-binomial's weight. It levels off because even the true share of a review
        is only partly set by its text.
        """
        weights = 1.0 if self.total is None else self.total / (self.total + HALF_WEIGHT)
        return np.where(np.isnan(self.values), 0, weights)

    def target(self) -> "Target":
        """What a model of these votes is judged on."""
        if self.total is None:
            return COUNT
        return SURE_SHARE if SURE_SHARE.is_known(self).sum() >= FEWEST_SCORED else ANY_SHARE

    @property
    def targets(self) -> Array:
        """The share; or the count, squashed so that a review with hundreds cannot outweigh all."""
        if self.total is not None:
            return np.nan_to_num(self.values / 100)
        return np.nan_to_num(self.helpful / (self.helpful + np.nanmean(self.helpful) + 1))


@dataclass(frozen=True)
class Target:
    """The helpful share or, without totals, the count. Headline scores need `least` votes."""

    is_share: bool
    least: int

    @property
    def name(self) -> str:
        return "helpful share" if self.is_share else "number of helpful votes"

    @property
    def unit(self) -> str:
        return "points" if self.is_share else "votes"

    @property
    def label(self) -> str:
        """For an axis."""
        return f"{self.name}, in %" if self.is_share else self.name

    @property
    def columns(self) -> list[str]:
        return ["helpful_votes", "total_votes"] if self.is_share else ["helpful_votes"]

    def votes(self, rows: pd.DataFrame) -> Votes:
        return Votes.of(rows[self.columns])

    def enough(self, rows: pd.DataFrame, least: int | None = None) -> Array:
        """Which reviews have a known helpfulness, from at least so many votes."""
        return self.is_known(self.votes(rows), least)

    def is_known(self, votes: Votes, least: int | None = None) -> Array:
        known = votes.weights > 0
        return known if votes.total is None else known & (votes.total >= (least or self.least))

    def levels(self, rows: pd.DataFrame) -> list[int]:
        """The numbers of votes at which enough of these rows can be scored."""
        levels = LEVELS if self.is_share else (self.least,)
        return [n for n in levels if self.enough(rows, n).sum() >= FEWEST_SCORED]

    def reviews(self, least: int | None = None) -> str:
        return f"reviews with {least or self.least} or more votes" if self.is_share else "reviews"


SURE_SHARE, ANY_SHARE, COUNT = Target(True, 5), Target(True, 1), Target(False, 0)


def helpfulness_target(reviews: pd.DataFrame) -> Target | None:
    """The share if enough reviews on each side of the split have one, else the count, else None."""
    candidates = SURE_SHARE, ANY_SHARE, COUNT
    for target in (c for c in candidates if set(c.columns) <= set(reviews)):
        values = np.where(target.enough(reviews), target.votes(reviews).values, np.nan)
        sides = pd.Series(values, reviews.index).groupby(reviews["split"])
        if sides.count().min() >= FEWEST_SCORED and sides.nunique().min() > 1:
            return target
    return None
