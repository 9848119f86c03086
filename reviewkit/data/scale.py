"""Rating scales: how large one may be, and whether a file's is a model's."""

import pandas as pd

MOST_RATINGS = 21  # 0 to 10 in halves

Ends = tuple[float, float]


def is_same_scale(ours: Ends, ratings: pd.Series, stated: Ends | None) -> bool:
    """Either may lack a rare rating. But five stars fit inside ten points, and are not the same."""
    low, high = ours
    if (~ratings.between(low, high)).sum() > max(1, 0.02 * len(ratings)):
        return False
    if stated:
        return 0 <= stated[1] - high <= (high - low) / 3
    # A file of complaints alone, with one and two stars, says nothing of its scale.
    return not any(2 < ratings.max() <= top < high / 1.5 for top in (5, 10))
