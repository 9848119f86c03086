"""A rating or a theme's share over time. Did it change: in steps, or as a slow drift?"""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Self

import numpy as np
from scipy.special import chdtrc, expit, logit, rel_entr

from reviewkit.data.arrays import Array
from reviewkit.data.corpus import FEWEST_ON_A_SIDE

MOST_CUTS = 24  # The test tries so many dates. More would add false alarms, and little power.
# What each try counts for in Bonferroni's rule. Neighbouring cuts share most of their reviews, so
# two count as one. A stretch counts for more, since a change that lasts is the more usual kind.
CUT_WEIGHT, STRETCH_WEIGHT = 0.5, 2
# In units of chi-squared. Chance gains a step this much about one time in twenty.
STEP_PENALTY = 8
# A step's date is chosen to fit the noise too, so a step must gain this much more than a drift.
# One product often changes at a stroke. Many products seldom do so together.
DATE_PENALTY, POOLED_DATE_PENALTY = 0.5, 6


@dataclass(frozen=True)
class Timeline:
    """Each period's number of reviews, and their sum of a value that runs from 0 to 1.

    `expected` is what that sum would be if nothing had changed. `dispersion` is the variance of the
    value, as a share of that of a yes or no with the same mean. `is_pooled` says that the
    reviews are of several products.
    """

    reviews: Array
    observed: Array
    expected: Array
    dispersion: float
    is_pooled: bool

    def chance(self) -> float:
        """How often chance gives one cut in time, or one stretch, that differs this much."""
        before = self.totals[0]
        marks = np.linspace(0, before[-1], MOST_CUTS + 2)[1:-1]
        cuts = np.unique(abs(before[:, None] - marks).argmin(axis=0))
        cuts = cuts[np.minimum(before[cuts], before[-1] - before[cuts]) >= FEWEST_ON_A_SIDE]
        first, last = np.nonzero(before[cuts] - before[cuts, None] >= FEWEST_ON_A_SIDE)
        stretches = self.totals[:, cuts[last]] - self.totals[:, cuts[first]]
        chances = [1.0]
        for inside, weight in (self.totals[:, cuts], CUT_WEIGHT), (stretches, STRETCH_WEIGHT):
            gains = self.gain(inside) + self.gain(self.totals[:, -1:] - inside)
            if len(gains):
                chances.append(chdtrc(1, gains.max()) * max(1, weight * len(gains)))
        return min(chances)

    def steps(self) -> tuple[list[int], float]:
        """The bounds of the best level stretches, by dynamic programming, and their gain."""
        sums = self.totals[:, None, :] - self.totals[:, :, None]
        gains = np.where(sums[0] >= FEWEST_ON_A_SIDE, self.gain(sums.clip(min=0)), -np.inf)
        best, bounds = [0.0], [[0]]
        for end in range(1, len(gains)):
            start = int(np.argmax(best + gains[:end, end]))
            best.append(best[start] + gains[start, end] - STEP_PENALTY)
            bounds.append([*bounds[start], end])
        return bounds[-1], sum(gains[pair] for pair in pairwise(bounds[-1]))

    def drift(self) -> Array | None:
        """Each period's sum along a straight line, if that is clear and fits as well as steps."""
        periods = np.arange(len(self.reviews))
        time = periods - np.average(periods, weights=self.reviews)
        slope = time @ (self.observed - self.expected) / max(self.reviews @ time**2, 1)
        line = (self.expected + slope * time * self.reviews).clip(0, self.reviews)
        misfits = [self.gain([self.reviews, self.observed, fit]) for fit in (self.expected, line)]
        gain = misfits[0].sum() - misfits[1].sum()
        bounds, stepped = self.steps()
        penalty = POOLED_DATE_PENALTY if self.is_pooled else DATE_PENALTY
        needed = max(STEP_PENALTY / 2, stepped - penalty * (len(bounds) - 2))
        return line if gain > needed else None

    def trend(self) -> Array:
        """How far each period's drift or step lies from what was expected, in log odds."""
        if (line := self.drift()) is not None:
            return log_odds(line, self.reviews) - log_odds(self.expected, self.reviews)
        bounds = self.steps()[0]
        reviews, observed, expected = np.diff(self.totals[:, bounds])
        return np.repeat(log_odds(observed, reviews) - log_odds(expected, reviews), np.diff(bounds))

    def against(self, trend: Array) -> Self:
        """The same reviews, now expected to follow this trend."""
        expected = self.reviews * expit(log_odds(self.expected, self.reviews) + trend)
        return replace(self, expected=expected * self.observed.sum() / expected.sum())

    @cached_property
    def totals(self) -> Array:
        """The three sums up to the start of each period, and up to the end."""
        return np.pad([self.reviews, self.observed, self.expected], [(0, 0), (1, 0)]).cumsum(axis=1)

    def gain(self, sums: Array | list[Array]) -> Array:
        """How much better the observed share fits than the expected one: the binomial deviance."""
        reviews, observed, expected = sums
        yes = rel_entr(np.maximum(observed, 0), np.maximum(expected, 1e-9))
        no = rel_entr(np.maximum(reviews - observed, 0), np.maximum(reviews - expected, 1e-9))
        return 2 * (yes + no) / self.dispersion


def log_odds(sums: Array, reviews: Array) -> Array:
    return logit((sums / reviews.clip(min=1)).clip(1e-4, 1 - 1e-4))
