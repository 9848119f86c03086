"""Reviews whose stars contradict their text."""

import numpy as np

from reviewkit.data.arrays import Array
from reviewkit.data.table import Ends

UNLIKELY = 0.05  # A sure model gives a true rating less than this one time in twenty.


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
