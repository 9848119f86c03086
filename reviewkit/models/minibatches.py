"""Training rows, a few at a time."""

from collections.abc import Iterator
from typing import Any

import numpy as np


def minibatches(
    X: Any, Y: Any, size: int | None, random: np.random.Generator
) -> Iterator[tuple[Any, Any]]:
    """All the rows at once, or shuffled and dealt about `size` at a time."""
    if size is None:
        yield X, Y
        return
    # Even batches, because a last one of two or three rows would end each pass with a wild step.
    for rows in np.array_split(random.permutation(len(Y)), max(1, round(len(Y) / size))):
        yield X[rows], Y[rows]
