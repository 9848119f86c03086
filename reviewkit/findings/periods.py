"""Set the latest period beside the one before, and notice a scale that changed on the way."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.stats import false_discovery_control, fisher_exact, t

from reviewkit.data.errors import DataError
from reviewkit.data.table import USUAL_TOPS

DAY, CLEAR = pd.Timedelta(days=1), 0.05  # A gap is clear if chance gives it one time in twenty.
FEWEST_ON_A_SCALE = 30  # Reviews. Fewer may all be unhappy by chance.
STRAYS, MANY = 0.01, 0.25  # Shares of ratings: a few typing errors, and far more than those.


@dataclass(frozen=True)
class Comparison:
    """`sides` has a row for before and for since: its `start`, `end`, `reviews` and `rating`.

    `themes` are those that clearly moved: their shares `before` and `since`, and `is_new`.
    """

    sides: pd.DataFrame
    is_clear: bool
    themes: pd.DataFrame


def dividing_days(dates: pd.Series, since: pd.Timestamp | None) -> list[pd.Timestamp] | None:
    """Where the earlier period starts, where the latest starts, and the day after that ends.

    Without `since` they are the last two full months; or the two halves of a shorter file.
    """
    if since is not None and not dates.min() < since <= dates.max():
        raise DataError("Give --since a day with dated reviews both before it and from it on.")
    if dates.dt.normalize().nunique() < 2:
        return None
    first, after = dates.min().normalize(), dates.max().normalize() + DAY
    months = list(pd.date_range(end=after, periods=3, freq="MS"))
    if since is None and first <= months[0] + DAY:
        return months
    return [first, since or (first + (after - first) / 2).normalize(), after]


def compare(reviews: pd.DataFrame, has: pd.DataFrame, days: list[pd.Timestamp]) -> Comparison:
    """Welch's test for the rating, and Fisher's for each theme."""
    side = pd.cut(reviews["date"], days, right=False, labels=["before", "since"])
    sides = (
        reviews["rating"]
        .groupby(side, observed=False)
        .agg(reviews="size", rating="mean", variance="var")
    )
    sides = sides.assign(start=days[:2], end=[day - DAY for day in days[1:]])
    error = np.sqrt((sides["variance"] / sides["reviews"]).sum(skipna=False))
    margin = error * t.isf(CLEAR / 2, sides["reviews"].min() - 1)

    read = has.groupby(side[has.index], observed=False)
    counts, sizes = read.sum(), read.size()
    chances = [fisher_exact([own, sizes - own]).pvalue for _, own in counts.items()]
    is_earlier = reviews["date"][has.index] < days[1]
    themes = read.mean().T.assign(is_new=~has[is_earlier].any())
    moved = themes[false_discovery_control(chances) <= CLEAR] if chances else themes
    return Comparison(sides, bool(np.ptp(sides["rating"]) > margin), moved)


def on_one_scale(reviews: pd.DataFrame) -> tuple[pd.DataFrame, str]:
    """If the top of the scale moved on some day, the larger side of it, and a sentence to say so.

    On the smaller scale hardly any rating is above its top, and many are at it.
    """
    dated = reviews.dropna(subset="date").sort_values("date", kind="stable")
    for top in USUAL_TOPS:
        is_above = dated["rating"] > top
        if not is_above.any():
            break
        lead = (is_above - is_above.mean()).groupby(dated["date"].dt.normalize()).sum().cumsum()
        day = lead.abs().idxmax() + DAY
        sides = dated[dated["date"] < day], dated[dated["date"] >= day]
        small, large = sides if lead.min() < -lead.max() else sides[::-1]
        is_small = (small["rating"] > top).mean() <= STRAYS < (small["rating"] == top).mean()
        if is_small and len(small) >= FEWEST_ON_A_SCALE and (large["rating"] > top).mean() > MANY:
            kept = small[small["rating"] <= top] if len(small) > len(large) else large
            return reviews.loc[kept.index.sort_values()], (
                f"The rating scale changed in about {day:%B %Y}: ratings go above {top:g} only"
                f" {'after' if small is sides[0] else 'before'} that. Left out are those on the"
                f" less used scale, or not dated: {len(reviews) - len(kept):,} reviews."
            )
    return reviews, ""
