"""Functions that take data and return a Figure, all in one theme."""

from reviewkit.plots.comparisons import accuracy_against_time, intervals, right_or_wrong
from reviewkit.plots.curves import lines, sweep
from reviewkit.plots.distributions import by_rating, histogram, probabilities, rating_counts
from reviewkit.plots.errors import calibration, confusion, predicted_against_true, recall, roc
from reviewkit.plots.trees import tree
from reviewkit.plots.words import clouds, frequent_words, word_map, word_weights

__all__ = [
    "accuracy_against_time",
    "by_rating",
    "calibration",
    "clouds",
    "confusion",
    "frequent_words",
    "histogram",
    "intervals",
    "lines",
    "predicted_against_true",
    "probabilities",
    "rating_counts",
    "recall",
    "right_or_wrong",
    "roc",
    "sweep",
    "tree",
    "word_map",
    "word_weights",
]
