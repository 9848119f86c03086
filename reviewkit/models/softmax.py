"""The two ends of a classifier: ratings as columns, and scores as probabilities."""

import numpy as np
from numpy.typing import ArrayLike

from reviewkit.data.arrays import Array


def log_softmax(scores: Array) -> Array:
    """The logarithm of exp(score) / sum(exp(scores)), for each row of scores."""
    shifted = scores - scores.max(axis=1, keepdims=True)  # The largest is now exp(0) = 1.
    return shifted - np.log(np.exp(shifted).sum(axis=1, keepdims=True))


def one_hot(y: ArrayLike, classes: ArrayLike) -> Array:
    """A row for each label, with a 1 in its class's column."""
    return (np.asarray(y)[:, None] == np.asarray(classes)).astype(float)
