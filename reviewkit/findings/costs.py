"""What each theme costs in stars."""

import numpy as np
import pandas as pd

Z_95 = 1.96  # Standard errors on each side of a 95% interval.


def stars_lost(has: pd.DataFrame, ratings: pd.Series) -> pd.DataFrame:
    """What the mean rating would gain without each theme, with a 95% interval.

    `has` is True where a review (row) has a theme (column). The cost is the theme's share of the
    reviews, times its coefficient in a regression of the rating on all the themes at once.
    """
    X, y = np.c_[np.ones(len(has)), has.to_numpy(float)], ratings.to_numpy(float)
    inverse = np.linalg.pinv(X.T @ X, hermitian=True)
    slopes, shares, pulls = inverse @ (X.T @ y), X.mean(axis=0), X @ inverse
    # Each error as if its review had been left out, but at most ten times as large.
    errors = (y - X @ slopes) / (1 - (pulls * X).sum(axis=1)).clip(min=0.1)
    # How far each review moves the estimate: through the slope, and through the share.
    influence = pulls * errors[:, None] * shares + (X - shares) * slopes / len(X)
    lost, margin = -slopes * shares, Z_95 * np.sqrt(np.square(influence).sum(axis=0))
    found = {"stars_lost": lost, "stars_lost_low": lost - margin, "stars_lost_high": lost + margin}
    return pd.DataFrame(found)[1:].set_axis(has.columns)
