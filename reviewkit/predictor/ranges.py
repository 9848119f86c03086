"""A range of neighbouring ratings that holds the true one nine times in ten."""

from bisect import bisect_left

import numpy as np

from reviewkit.data.arrays import Array

COVERAGE = 0.9
COVERAGE_OF_EACH = 0.87
FEWEST_OF_EACH = 8  # Fewer reviews than this cannot tell where a rating's own cut-off should be.


def ends(probabilities: Array, cutoffs: Array) -> tuple[Array, Array]:
    """The first and last column that reaches its cut-off, or is the likeliest."""
    inside = probabilities >= np.minimum(cutoffs, probabilities.max(axis=1, keepdims=True))
    return inside.argmax(axis=1), len(cutoffs) - 1 - inside[:, ::-1].argmax(axis=1)


def fit_cutoffs(probabilities: Array, steps: Array) -> Array:
    """The highest cut-offs whose ranges cover enough of these held-out reviews.

    One cut-off for all would reach 90% by giving up on rare ratings, so each has a cap of its own.
    """
    of_truth = probabilities[np.arange(len(steps)), steps]
    caps = np.ones(probabilities.shape[1])
    for step in np.flatnonzero(np.bincount(steps) >= FEWEST_OF_EACH):
        # Of n held-out values, a new one falls below the i-th lowest i times in n + 1.
        caps[step] = np.quantile(of_truth[steps == step], 1 - COVERAGE_OF_EACH, method="weibull")

    def covers(cutoff: float) -> bool:
        low, high = ends(probabilities, np.minimum(caps, cutoff))
        return bool(np.mean((low <= steps) & (steps <= high)) >= COVERAGE)

    candidates = np.sort(of_truth)[::-1]
    return np.minimum(caps, candidates[bisect_left(candidates, True, key=covers)])
