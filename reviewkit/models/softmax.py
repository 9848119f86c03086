"""From scores to probabilities, without overflow or underflow."""

import numpy as np
from numpy.typing import NDArray


def log_softmax(scores: NDArray[np.float64]) -> NDArray[np.float64]:
    """The logarithm of exp(score) / sum(exp(scores)), for each row of scores."""
    shifted = scores - scores.max(axis=1, keepdims=True)  # The largest is now exp(0) = 1.
    return shifted - np.log(np.exp(shifted).sum(axis=1, keepdims=True))
