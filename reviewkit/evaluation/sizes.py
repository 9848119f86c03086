"""How a model of word counts gains from more reviews."""

from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone

from reviewkit.data.arrays import Array

SIZES, SHARES, DRAWS = (5_000, 10_000, 30_000, 65_000), (0.7, 0.8, 0.9), 20


def size_grid(model: Any, counts: Any, steps: Array) -> pd.DataFrame:
    """Mean accuracy over random draws of each size, trained on a share and scored on the rest."""

    def accuracy(size: int, share: float, seed: int) -> float:
        drawn = np.random.default_rng(seed).permutation(len(steps))[:size]
        train, rest = np.split(drawn, [round(share * size)])
        seen = np.flatnonzero(counts[train].sum(axis=0) >= 2)  # A dictionary from `train` alone.
        fitted = clone(model).fit(counts[train][:, seen], steps[train])
        return float(np.mean(fitted.predict(counts[rest][:, seen]) == steps[rest]))

    sizes = sorted({min(size, len(steps)) for size in SIZES})
    rows = [
        (size, f"trained on {share:.0%}", np.mean([accuracy(size, share, s) for s in range(DRAWS)]))
        for size, share in product(sizes, SHARES)
    ]
    return pd.DataFrame(rows, columns=["reviews", "share", "accuracy"])
