"""What changed in the whole file, and what in one product more than in the others."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import false_discovery_control

from reviewkit.data.arrays import Array
from reviewkit.findings.products import ALLOWANCE, FEWEST_MENTIONS, length_classes, product_alerts
from reviewkit.findings.timeline import Timeline

RATING = "(rating)"  # In place of a theme.
FEWEST_DATED = 40  # Reviews of a product. With fewer, even a fall of a whole star may not show.
# The share of false alerts allowed among changes: of ratings, of a product's own faults, of others.
ALLOWANCES = {"rating": 0.03, "own fault": 0.06, "theme": 0.01}
# A smaller change is not worth a manager's time: a twentieth of the scale, or half as many again.
LEAST_GAP, LEAST_RATIO = 0.05, 1.5

ALERT_DATES = ["date", "start", "end", "other_start", "other_end"]
ALERTS = ["kind", "product", "theme", "date", "rate", "other_rate", "reviews", "other_reviews", "q"]

Alert = dict[str, Any]


def alerts(reviews: pd.DataFrame, has: pd.DataFrame, focus: str | None = None) -> pd.DataFrame:
    """`rate` is the product's, or that from `start` to `end`. `other_rate` is its opposite.

    The changes of a `focus` are its own, whether or not its rivals share them.
    """
    faults = product_alerts(reviews, has)
    if focus is None:
        found = changes(reviews, has, faults)
    else:
        own = changes(reviews[reviews["product"] == focus], has, faults)
        found = [alert | {"product": focus} for alert in own]
    table = pd.DataFrame([*faults.to_dict("records"), *found], columns=ALERTS + ALERT_DATES[1:])
    return table.astype(dict.fromkeys(ALERT_DATES, "datetime64[s]"))


def changes(reviews: pd.DataFrame, has: pd.DataFrame, faults: pd.DataFrame) -> list[Alert]:
    """The latest first. `faults` are the product alerts, which were found without the dates.

    Those are few, and are tested by themselves, so that a new fault is not lost among thousands of
    tests. A test's `weight` is its part of the allowance: larger for a large product, and for a
    fault that the others hardly have.
    """
    history, tests, found = History(reviews, has), [], []
    rarity = faults["rate"] / (faults["other_rate"] + faults["rate"] / 50)  # At most 50 times.
    own_faults = dict(
        zip(zip(faults["product"], faults["theme"], strict=True), rarity, strict=True)
    )
    sizes = sorted(map(len, history.groups.values()))
    for product, rows in history.groups.items():
        size = min(len(rows), sizes[-2:][0])  # The whole file counts as its largest product does.
        for series, timeline in history.timelines(product):
            family, weight = "rating" if series == RATING else "theme", size
            if (product, series) in own_faults:
                family, weight = "own fault", own_faults[product, series]
            chance = timeline.chance()
            if product is not None and chance < max(ALLOWANCES.values()):
                timeline = timeline.against(history.of_others(series, rows).trend())
                chance = max(chance, timeline.chance())
            tests.append((family, weight, chance, product, series, timeline))
    columns = ["family", "weight", "chance", "product", "series", "timeline"]
    for family, table in pd.DataFrame(tests, columns=columns, dtype=object).groupby("family"):
        chances = (table["chance"] * table["weight"].mean() / table["weight"]).astype(float)
        # A change of the whole file must not lower the bar for blaming a product.
        is_whole = table["product"].isna()
        q = false_discovery_control(chances.mask(is_whole, 1).clip(upper=1))
        table = table.assign(q=np.where(is_whole, chances * len(table), q))
        # Where no product is tested, the allowance for product alerts is free to be used here.
        allowance = ALLOWANCES[family] + (ALLOWANCE if is_whole.all() and family == "rating" else 0)
        for test in table[table["q"] <= allowance].itertuples():
            alerts = history.alerts(test.product, test.series, test.timeline)
            found += [alert | {"q": test.q} for alert in alerts]
    return sorted(found, key=lambda alert: (-alert["start"].value, alert["q"]))


def periods(dates: pd.Series) -> pd.Series:
    """Each date's month; or its day, in a file of under four months."""
    months = dates.dt.to_period("M")
    return months if months.nunique() > 3 else dates.dt.to_period("D")


class History:
    """The dated reviews. `groups` has the positions of those that are enough to test.

    They are under their product's name, and all of them together under None.
    """

    def __init__(self, reviews: pd.DataFrame, has: pd.DataFrame) -> None:
        dated = reviews.reindex(columns=["date", "product", "text", "rating", "scaled_rating"])
        self.dated = dated = dated.dropna(subset="date").astype({"date": "datetime64[s]"})
        self.codes, self.periods = pd.factorize(periods(dated["date"]), sort=True)
        self.products = pd.factorize(dated["product"], use_na_sentinel=False)[0]
        groups: dict[str | None, Array] = {None: np.arange(len(dated))}
        if dated["product"].nunique() > 1:
            groups |= dated.groupby("product").indices
        self.groups = {
            product: rows
            for product, rows in groups.items()
            if len(rows) >= FEWEST_DATED and np.ptp(self.codes[rows])
        }
        # A review that was not read for themes has no value for them.
        themes = has.astype(float).reindex(dated.index)
        self.values = {RATING: dated["scaled_rating"].to_numpy(float)}
        self.values |= {name: column.to_numpy() for name, column in themes.items()}
        # A long review has more of every theme, and reviews get shorter over the years.
        usual = themes.sum(axis=1, min_count=1).groupby(length_classes(dated)).transform("mean")
        # Even the shortest reviews are given some chance of a theme.
        self.proneness = usual.clip(lower=usual.mean() / 10).to_numpy()

    def timelines(self, product: str | None) -> Iterator[tuple[str, Timeline]]:
        rows = self.groups[product]
        for series, values in self.values.items():
            if series == RATING or np.nansum(values[rows]) >= FEWEST_MENTIONS:
                yield series, self.timeline(series, rows, np.zeros_like(self.products))

    def of_others(self, series: str, rows: Array) -> Timeline:
        """Each other product is held to its own mean, so that a new mix of them is no trend."""
        return self.timeline(series, np.delete(np.arange(len(self.dated)), rows), self.products)

    def timeline(self, series: str, rows: Array, groups: Array) -> Timeline:
        rows = rows[~np.isnan(self.values[series][rows])]
        values, groups = self.values[series][rows], groups[rows]
        weights = np.ones(len(rows)) if series == RATING else self.proneness[rows]
        shares = np.bincount(groups, values)[groups] / np.bincount(groups, weights)[groups]
        expected = (shares * weights).clip(max=1)
        reviews, observed, expected = (
            np.bincount(self.codes[rows], v, len(self.periods)) for v in (None, values, expected)
        )
        varies = len(values) and np.ptp(values)
        dispersion = values.var() / values.mean() / (1 - values.mean()) if varies else 1
        return Timeline(
            reviews, observed, expected, dispersion, len(np.unique(self.products[rows])) > 1
        )

    def alerts(self, product: str | None, series: str, timeline: Timeline) -> Iterator[Alert]:
        """Each step, with the stretches on its sides; or a drift, with its first and last third."""
        kind, bounds = "change", timeline.steps()[0]
        if timeline.drift() is None:
            for at in range(len(bounds) - 2, 0, -1):
                if not is_large(series, timeline, *pairwise(bounds[at - 1 : at + 2])):
                    del bounds[at]
            pairs = list(pairwise(pairwise(bounds)))
        else:
            before = timeline.totals[0]
            early, late = (abs(before - before[-1] * share).argmin() for share in (1 / 3, 2 / 3))
            kind, pairs = "drift", [((0, early), (late, bounds[-1]))]
        rows = self.groups[product]
        rows = rows[~np.isnan(self.values[series][rows])]
        values = self.dated["rating"].to_numpy() if series == RATING else self.values[series]
        for pair in pairs:
            if not is_large(series, timeline, *pair):
                continue
            alert: Alert = {"kind": kind, "product": product, "theme": series}
            for prefix, (first, last) in zip(("other_", ""), pair, strict=True):
                side = rows[(first <= self.codes[rows]) & (self.codes[rows] < last)]
                alert[f"{prefix}start"] = self.periods[self.codes[side].min()].start_time
                alert[f"{prefix}end"] = self.periods[self.codes[side].max()].end_time.normalize()
                alert |= {f"{prefix}rate": values[side].mean(), f"{prefix}reviews": len(side)}
            yield alert | {"date": alert["start"] if kind == "change" else None}


def is_large(series: str, timeline: Timeline, *stretches: tuple[int, int]) -> bool:
    """Both as it stands, and beside what was expected."""
    reviews, observed, expected = np.diff(timeline.totals[:, stretches])[..., 0]
    if not reviews.all():
        return False
    if series == RATING:
        gaps = np.diff([observed, observed - expected] / reviews)
        return bool((gaps >= LEAST_GAP).all() or (gaps <= -LEAST_GAP).all())
    before, after = (observed / [reviews, expected.clip(min=1e-9)]).T
    is_clear = (after >= LEAST_RATIO * before).all() or (before >= LEAST_RATIO * after).all()
    return bool(observed.any() and is_clear)
