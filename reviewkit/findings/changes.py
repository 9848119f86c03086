"""The likeliest change in one product's rating or themes, and a permutation test of it."""

import numpy as np
import pandas as pd
from scipy.special import xlogy

from reviewkit.data.arrays import Array

FEWEST_ON_A_SIDE, MOST_CUTS = 10, 24
ENOUGH = 10  # Shuffles that beat the real dates. After so many, more would change nothing.


def periods(dates: pd.Series) -> pd.Series:
    """The start of each date's month; or of its day, in a file of under four months."""
    months = dates.dt.to_period("M").dt.start_time
    return months if months.nunique() > 3 else dates.dt.normalize()


def lengths(reviews: pd.DataFrame) -> Array:
    """A number that reviews of like length share."""
    return pd.factorize(np.floor(2 * np.log2(reviews["text"].str.len() + 20)))[0]


class Timeline:
    """Series 0 is the rating, and the others are the themes. A score is a log likelihood ratio.

    A long review has more of every theme, and reviews get shorter over the years. So a theme is
    held against what reviews of those lengths lead one to expect, and its dates are shuffled only
    among reviews of like length. That costs power, and a test for `only_rises` in themes needs none
    of it.
    """

    def __init__(self, rows: pd.DataFrame, has: pd.DataFrame, only_rises: bool) -> None:
        self.names, self.only_rises = list(has), only_rises
        self.steps, self.dates = pd.factorize(rows["period"], sort=True)
        self.lengths = lengths(rows) * (not only_rises)
        self.hits, self.themes = np.nonzero(has.to_numpy(bool))
        self.totals = has.sum().to_numpy(float)
        usual = has.groupby(self.lengths).transform("mean").astype(float)
        self.expected = usual.groupby(self.steps).sum().cumsum().to_numpy()
        ratings = rows["rating"].to_numpy(float)
        self.ratings = (not only_rises) * (ratings - ratings.mean()) / (ratings.std() or 1)
        self.before = np.bincount(self.steps).cumsum()
        self.cuts = np.flatnonzero(
            np.minimum(self.before, len(rows) - self.before) >= FEWEST_ON_A_SIDE
        )
        # The test tries a few cuts, to be quick. Then the date is chosen among them all.
        marks = np.linspace(0, len(rows), MOST_CUTS + 2)[1:-1]
        picks = np.searchsorted(self.before[self.cuts], marks).clip(max=len(self.cuts) - 1)
        self.few = self.cuts[np.unique(picks)] if len(self.cuts) > MOST_CUTS else self.cuts
        self.scores = self.real(self.few).max(axis=0, initial=0)

    def chances(self, most: int) -> Array:
        """For each series, how often shuffled dates give as high a score in any series."""
        random, highest = np.random.default_rng(0), np.zeros(0)
        by_length, size = np.argsort(self.lengths, kind="stable"), len(self.steps)
        while len(highest) < most and (highest >= self.scores.max() - 1e-9).sum() < ENOUGH:
            keys = random.random((max(5, min(100, 200_000 // size)), size))
            alike = np.empty(keys.shape, int)
            alike[:, by_length] = self.steps[np.argsort(keys + self.lengths, axis=1)]
            free = random.permuted(np.broadcast_to(self.steps, keys.shape), axis=1)
            highest = np.r_[highest, self.ratios(free, alike, self.few).max(axis=(1, 2), initial=0)]
        return ((highest[:, None] >= self.scores - 1e-9).sum(axis=0) + 1) / (len(highest) + 1)

    def date(self, series: int) -> pd.Timestamp:
        """The first period after the change: the median of where the likelihood puts it."""
        return self.dates[self.cut(series) + 1]

    def cut(self, series: int) -> int:
        scores = self.real(self.cuts)[:, series]
        mass = np.exp(scores - scores.max()).cumsum()
        return int(self.cuts[np.searchsorted(mass, mass[-1] / 2)])

    def rose(self, series: int) -> bool:
        cut = self.cut(series)
        early = (self.steps[self.hits[self.themes == series - 1]] <= cut).sum()
        return bool(early < self.expected[cut, series - 1])

    def real(self, cuts: Array) -> Array:
        return self.ratios(self.steps[None], self.steps[None], cuts)[0]

    def ratios(self, free: Array, alike: Array, cuts: Array) -> Array:
        """A score for each shuffle, cut and series, given each review's period in each shuffle."""
        count, spans, themes = len(free), len(cuts) + 1, len(self.totals)
        span_of, offsets = (
            np.searchsorted(cuts, np.arange(len(self.dates))),
            spans * np.arange(count)[:, None],
        )
        sums = np.bincount(
            (span_of[free] + offsets).ravel(), np.tile(self.ratings, count), count * spans
        )
        sums, before = sums.reshape(count, spans).cumsum(axis=1)[:, :-1], self.before[cuts]
        rating = sums**2 / (before * (1 - before / len(self.steps))) / 2

        cells = (span_of[alike[:, self.hits]] + offsets) * themes + self.themes
        seen = np.bincount(cells.ravel(), minlength=count * spans * themes)
        early, due = seen.reshape(count, spans, themes).cumsum(axis=1)[:, :-1], self.expected[cuts]
        late, late_due = self.totals - early, self.totals - due
        theme = xlogy(early, early / due.clip(1e-9)) + xlogy(late, late / late_due.clip(1e-9))
        theme *= (late > late_due) | (not self.only_rises)
        return np.concatenate([rating[:, :, None], theme], axis=2)
