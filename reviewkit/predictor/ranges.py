"""Which ratings a review could well have: its 90% range, and stars that contradict its text."""

from bisect import bisect_left
from dataclasses import dataclass
from typing import Self

import numpy as np

from reviewkit.data.arrays import Array
from reviewkit.data.table import Ends

# The second keeps an unsure review's range wide, however easy the others are.
COVERAGE, LEAST_SHARE = 0.9, 0.85


UNLIKELY = 0.05  # A sure model gives a true rating less than this one time in twenty.


@dataclass(frozen=True)
class Ranges:
    """Each holds `share` of its review's probability, and leaves out no likelier rating."""

    share: float

    @classmethod
    def fit(cls, probabilities: Array, steps: Array) -> Self:
        """The narrowest that cover these held-out reviews, with a standard error to spare."""
        wanted = COVERAGE + np.sqrt(COVERAGE * (1 - COVERAGE) / len(steps))

        def covers(share: float) -> bool:
            low, high = cls(share).ends(probabilities)
            return bool(np.mean((low <= steps) & (steps <= high)) >= wanted)

        shares = np.arange(LEAST_SHARE, 0.995, 0.01).round(2)
        return cls(float(shares[bisect_left(shares[:-1], True, key=covers)]))

    def ends(self, probabilities: Array) -> tuple[Array, Array]:
        """Take columns, the likeliest first, until they hold the share and have no gap."""
        order = np.argsort(-probabilities, axis=1, kind="stable")
        held = np.take_along_axis(probabilities, order, axis=1).cumsum(axis=1)
        low, high = np.minimum.accumulate(order, axis=1), np.maximum.accumulate(order, axis=1)
        enough = (held >= self.share) & (high - low == np.arange(order.shape[1]))
        first = np.arange(len(order)), enough.argmax(axis=1)
        return low[first], high[first]


def contradicted(ratings: Array, probabilities: Array, scale: Array, ends: Ends) -> Array:
    """True where the rating is half the scale or more from the expected one, and unlikely too.

    The probabilities, one for each of `scale`, must come from a model that did not learn from these
    reviews. `ends` are those of the whole scale.
    """
    expected = probabilities @ scale
    gaps = np.abs(ratings - expected)
    as_far = (scale - ratings[:, None]) * (ratings - expected)[:, None] >= 0
    chances = (probabilities * as_far).sum(axis=1)
    return (gaps >= (ends[1] - ends[0]) / 2) & (chances < UNLIKELY)
