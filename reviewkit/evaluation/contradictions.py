"""Reviews whose stars contradict their text."""

import numpy as np

from reviewkit.evaluation.predictions import Array, Predictions

UNLIKELY = 0.05


def contradicted(ratings: Array, predictions: Predictions) -> Array:
    """True where the rating is half the scale or more from the expected one, and unlikely too.

    The predictions must come from a model that did not learn from these reviews.
    """
    assert predictions.probabilities is not None
    scale, gaps = predictions.scale, np.abs(ratings - predictions.expected)
    as_far = (scale - ratings[:, None]) * (ratings - predictions.expected)[:, None] >= 0
    chances = (predictions.probabilities * as_far).sum(axis=1)
    return (gaps >= np.ptp(scale) / 2) & (chances < UNLIKELY)
