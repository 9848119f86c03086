"""Which of a product's reviews to show first."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from reviewkit.data.arrays import Array


def show_first(
    reviews: pd.DataFrame, helpfulness: ArrayLike, scale: Sequence[float] | Array, size: int = 5
) -> pd.DataFrame:
    """One product's most helpful favourable and critical reviews, then the most helpful others.

    Ranking by helpfulness alone can bury every complaint. `reviews` needs a `rating` column, which
    is favourable above the middle of `scale`, such as `(1, 5)`, and critical below it.
    """
    scores = np.asarray(helpfulness, dtype=float)
    if scores.shape != (len(reviews),):
        raise ValueError(f"Give one helpfulness for each of the {len(reviews):,} reviews.")
    order = np.argsort(-scores, kind="stable")
    sides = np.sign(reviews["rating"].to_numpy(float)[order] - (min(scale) + max(scale)) / 2)
    leaders = [*order[sides > 0][:1], *order[sides < 0][:1]]
    return reviews.iloc[list(dict.fromkeys([*leaders, *order]))[:size]]
