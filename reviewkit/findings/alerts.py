"""Which product has a theme, and since when. False discoveries are held to 5% of the alerts."""

import numpy as np
import pandas as pd
from scipy.stats import false_discovery_control, hypergeom

from reviewkit.data.arrays import Array
from reviewkit.data.progress import Progress
from reviewkit.findings.changes import Timeline, periods

FALSE_DISCOVERIES = 0.025  # For each of the two kinds.
FEWEST_MENTIONS, FEWEST_DATED, FAR_MORE = 4, 40, 2
RATING = "(rating)"  # In place of a theme.
COLUMNS = [
    "kind",
    "product",
    "theme",
    "date",
    "rate",
    "other_rate",
    "reviews",
    "other_reviews",
    "q",
]


def alerts(reviews: pd.DataFrame, has: pd.DataFrame) -> pd.DataFrame:
    """`rate` is the product's, or that since `date`; `other_rate` is the others', or that before."""
    rows = [*product_alerts(reviews, has), *change_alerts(reviews, has)]
    return pd.DataFrame(rows, columns=COLUMNS).astype({"date": "datetime64[s]"})


def product_alerts(reviews: pd.DataFrame, has: pd.DataFrame) -> list[list[object]]:
    """Fisher's exact test of each product and theme, against all the other products."""
    if "product" not in reviews or reviews["product"].nunique() < 2 or has.empty:
        return []
    sizes, counts = reviews.groupby("product").size(), has.groupby(reviews["product"]).sum()
    total, everywhere = sizes.sum(), counts.sum().to_numpy()
    counts, size = (
        counts[sizes >= FEWEST_MENTIONS],
        sizes[sizes >= FEWEST_MENTIONS].to_numpy()[:, None],
    )
    if counts.empty:
        return []
    own = counts.to_numpy()
    chances = np.ones(own.shape)
    i, j = np.nonzero(own >= FEWEST_MENTIONS)
    chances[i, j] = hypergeom.sf(own[i, j] - 1, total, everywhere[j], size[i, 0]).clip(0, 1)
    q = false_discovery_control(chances, axis=None).reshape(own.shape)
    rate, other = own / size, (everywhere - own) / (total - size)
    found = np.argwhere((q <= FALSE_DISCOVERIES) & (rate >= FAR_MORE * other))
    return [
        [
            "product",
            counts.index[i],
            has.columns[j],
            None,
            rate[i, j],
            other[i, j],
            size[i, 0],
            total - size[i, 0],
            q[i, j],
        ]
        for i, j in sorted(found, key=lambda pair: chances[*pair])
    ]


def change_alerts(reviews: pd.DataFrame, has: pd.DataFrame) -> list[list[object]]:
    """At most one for each product. A file that names no products is one product."""
    products = dated_products(reviews)
    timelines = [Timeline(rows, has.loc[rows.index]) for _, rows in products]
    shuffles, progress = (
        max(1000, round(3 * len(products) / FALSE_DISCOVERIES)),
        Progress("Tested product"),
    )
    chances: list[Array] = []
    for timeline in timelines:
        chances.append(timeline.chances(min(shuffles, 100_000)))
        progress.count(len(chances), len(timelines))
    least = np.array([each.min() for each in chances])
    q = false_discovery_control(least) if products else least
    bar = FALSE_DISCOVERIES * (q <= FALSE_DISCOVERIES).sum() / max(len(q), 1)
    found = []
    for at in np.flatnonzero(q <= FALSE_DISCOVERIES):
        (product, rows), timeline = products[at], timelines[at]
        # A theme says more than the rating does, so it comes first if it passes too.
        passing = np.flatnonzero(chances[at] <= max(bar, least[at]))
        for series in sorted(passing, key=lambda s: (s == 0, -timeline.scores[s])):
            date, theme = timeline.date(series), [RATING, *has][series]
            values, since = (
                has.loc[rows.index, theme] if series else rows["rating"],
                rows["period"] >= date,
            )
            rate, other = values[since].mean(), values[~since].mean()
            if series:
                high, low = (rate, other) if timeline.rose(series) else (other, rate)
                is_large = high >= 1.5 * low
            else:
                is_large = abs(rows["height"][since].mean() - rows["height"][~since].mean()) >= 0.05
            if is_large:
                row = [
                    "change",
                    product,
                    theme,
                    date,
                    rate,
                    other,
                    since.sum(),
                    (~since).sum(),
                    q[at],
                ]
                found.append((timeline.scores[series], row))
                break
    return [row for _, row in sorted(found, key=lambda pair: -pair[0])]


def dated_products(reviews: pd.DataFrame) -> list[tuple[str | None, pd.DataFrame]]:
    """The products with enough dated reviews to test. Each review gains its `period`."""
    if "date" not in reviews:
        return []
    dated = reviews.dropna(subset="date")
    dated = dated.assign(period=periods(dated["date"]))
    products = dated.groupby("product") if "product" in dated else [(None, dated)]
    return [(p, r) for p, r in products if len(r) >= FEWEST_DATED and r["period"].nunique() > 1]
