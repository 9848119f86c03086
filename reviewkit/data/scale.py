"""Rating scales: which one a file is on, how large one may be, and whether it is a model's."""

import pandas as pd

MOST_RATINGS = 21  # 0 to 10 in halves
USUAL_TOPS = 5.0, 10.0, 20.0, 100.0

Ends = tuple[float, float]


def ends_of(ratings: pd.Series, stated: Ends | None = None) -> Ends:
    """The lowest and highest rating that a reviewer could give, though none may have given it.

    Unless they are stated, they are those of the smallest usual scale that holds the ratings.
    """
    low, high = map(float, stated or (ratings.min(), ratings.max()))
    is_yes_or_no = low == 0 and high <= 1
    is_seven_points = low <= 1 and 5 < high <= 7  # Out of ten, somebody would have given more.
    if stated or low < 0 or is_yes_or_no or is_seven_points:
        return low, high
    top = next((top for top in USUAL_TOPS if high <= top), high)
    return min(low, 1.0 if top <= 10 else 0.0), top


def is_same_scale(ours: Ends, ratings: pd.Series, stated: Ends | None) -> bool:
    """Either may lack a rare rating. But five stars fit inside ten points, and are not the same."""
    low, high = ours
    inside = ratings[ratings.between(low, high)]
    if len(ratings) - len(inside) > max(1, 0.02 * len(ratings)) or inside.empty:
        return False
    top = ends_of(inside, stated)[1]
    if stated:
        return 0 <= top - high <= (high - low) / 3
    # A file of complaints alone, with one and two stars, says nothing of its scale.
    return bool(inside.max() <= 2 or top >= high / 1.5)
