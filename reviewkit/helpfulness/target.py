"""What a table's votes allow one to predict."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from reviewkit.models.linear import Array
from reviewkit.models.votes import Votes

FEWEST_REVIEWS = 30
LEVELS = (1, 5, 10)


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
        votes = self.votes(rows)
        known = votes.weights > 0
        return known if votes.total is None else known & (votes.total >= (least or self.least))

    def levels(self, rows: pd.DataFrame) -> list[int]:
        """The numbers of votes at which enough of these rows can be scored."""
        levels = LEVELS if self.is_share else (self.least,)
        return [n for n in levels if self.enough(rows, n).sum() >= FEWEST_REVIEWS]

    def reviews(self, least: int | None = None) -> str:
        return f"reviews with {least or self.least} or more votes" if self.is_share else "reviews"


def helpfulness_target(reviews: pd.DataFrame) -> Target | None:
    """The share if enough reviews on each side of the split have one, else the count, else None."""
    candidates = [Target(True, 5), Target(True, 1), Target(False, 0)]
    for target in (c for c in candidates if set(c.columns) <= set(reviews)):
        values = np.where(target.enough(reviews), target.votes(reviews).values, np.nan)
        sides = pd.Series(values, reviews.index).groupby(reviews["split"])
        if sides.count().min() >= FEWEST_REVIEWS and sides.nunique().min() > 1:
            return target
    return None
