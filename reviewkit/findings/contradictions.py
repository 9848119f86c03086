"""Reviews whose stars contradict their text."""

import numpy as np

from reviewkit.data.arrays import Array

UNLIKELY = 0.05


def contradicted(ratings: Array, probabilities: Array, scale: Array) -> Array:
    """True where the rating is half the scale or more from the expected one, and unlikely too.

    The probabilities must come from a model that did not learn from these reviews.
    """
    expected = probabilities @ scale
    gaps = np.abs(ratings - expected)
    as_far = (scale - ratings[:, None]) * (ratings - expected)[:, None] >= 0
    chances = (probabilities * as_far).sum(axis=1)
    return (gaps >= np.ptp(scale) / 2) & (chances < UNLIKELY)
