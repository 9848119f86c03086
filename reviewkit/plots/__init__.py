"""Functions that take data and return a Figure, all in one theme."""

from reviewkit.plots.brands import brands
from reviewkit.plots.comparisons import PHONE, intervals, shares_right
from reviewkit.plots.costs import costs
from reviewkit.plots.curves import change, lines, sweep
from reviewkit.plots.distributions import (
    bars,
    by_rating,
    histogram,
    probabilities,
    ranked,
    rating_counts,
    shares,
)
from reviewkit.plots.errors import calibration, confusion, misses, recall, roc, tenths
from reviewkit.plots.predictions import averages, pushes
from reviewkit.plots.trees import tree
from reviewkit.plots.words import clouds, frequent_words, word_map, word_weights

__all__ = [
    "PHONE",
    "averages",
    "bars",
    "brands",
    "by_rating",
    "calibration",
    "change",
    "clouds",
    "confusion",
    "costs",
    "frequent_words",
    "histogram",
    "intervals",
    "lines",
    "misses",
    "probabilities",
    "pushes",
    "ranked",
    "rating_counts",
    "recall",
    "roc",
    "shares",
    "shares_right",
    "sweep",
    "tenths",
    "tree",
    "word_map",
    "word_weights",
]
