"""Votes as something to learn from: a target from 0 to 1, and how much each review's counts."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from reviewkit.models.linear import Array

# A review with this many votes counts half as much as one with very many.
HALF_WEIGHT = 8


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

    @property
    def targets(self) -> Array:
        """The share; or the count, squashed so that a review with hundreds cannot outweigh all."""
        if self.total is not None:
            return np.nan_to_num(self.values / 100)
        return np.nan_to_num(self.helpful / (self.helpful + np.nanmean(self.helpful) + 1))
