"""The brief as one page, with no scripts, for a phone or for paper."""

import io
from base64 import b64encode
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import jinja2
import pandas as pd

from reviewkit import plots
from reviewkit.data.reading.dates import FUTURE, UNREADABLE
from reviewkit.data.table import Reading
from reviewkit.findings.briefing import Brief
from reviewkit.findings.changes import FEWEST_DATED, RATING
from reviewkit.text.clauses import plain
from reviewkit.text.privacy import masked

# What one page has room for. The tables have all the rest.
THEMES, PRODUCTS, PRODUCT_ALERTS, CHANGES, EXAMPLES = 5, 12, 3, 5, 3
LONGEST_EXAMPLE = 2000  # Characters on each side of the marked clause.
LOWEST = 3  # Products that are shown for their low rating, however small.
FEWEST_RANKED = 30  # Reviews of a product. A share of fewer is too rough to rank it by.

Row = dict[str, Any]


def page(found: Brief, reading: Reading, names: Mapping[str, str]) -> str:
    environment = jinja2.Environment(autoescape=True, undefined=jinja2.StrictUndefined)
    view = View(found, reading, names)
    environment.filters |= {
        "name": view.name,
        "short": short,
        "share": lambda share: f"{share:.1%}" if 0 < share < 0.01 else f"{share:.0%}",
        "count": "{:,}".format,
        "stars": lambda stars, digits=1: f"{stars:z.{digits}f}".replace("-", "−"),
    }
    template = environment.from_string(Path(__file__).with_name("page.html.j2").read_text("utf-8"))
    undated = {why: n for why, n in reading.blanked.items() if why in (UNREADABLE, FUTURE)}
    limits = {"themes": THEMES, "alerts": PRODUCT_ALERTS, "changes": CHANGES}
    fewest = {"dated": FEWEST_DATED, "ranked": FEWEST_RANKED}
    facts = {"view": view, "brief": found, "reading": reading, "undated": undated}
    return template.render(facts, most=limits, fewest=fewest, span=span, rating=RATING)


@dataclass(frozen=True)
class View:
    """Picks from a brief what its page shows. `names` are the products' names by their ids."""

    found: Brief
    reading: Reading
    names: Mapping[str, str]

    def name(self, product: Any) -> str:
        if pd.isna(product):
            return "All reviews"
        name = self.names.get(product, str(product))
        return f"Product {name}" if name.isdigit() else short(name, 70)

    def mean_of_all(self) -> float:
        """The average of the file's ratings, with those that came without a text."""
        ratings, (count, mean) = (
            self.reading.reviews["rating"],
            self.reading.textless_ratings or (0, 0),
        )
        written = len(ratings) + self.reading.dropped.get("not in the sample", 0)
        return (written * ratings.mean() + count * mean) / (written + count)

    def is_unthemed(self) -> pd.Series:
        """For each unhappy review that was read."""
        has = self.found.has.loc[self.found.has.index.intersection(self.found.own)]
        return ~has[self.found.reviews["scaled_rating"][has.index] < 0.5].any(axis=1)

    def compared(self) -> list[Row]:
        """The largest products, with the focus and the lowest rated among them; the worst first."""
        table = self.found.products.assign(
            shares=self.found.products.iloc[:, 3:].to_numpy().tolist()
        )
        lowest = table[table["reviews"] >= FEWEST_RANKED].nsmallest(LOWEST, "rating")
        wanted = pd.concat([table[table["product"] == self.found.focus], lowest, table])
        shown = wanted.drop_duplicates("product")[:PRODUCTS]
        return shown.sort_values("rating", kind="stable").to_dict("records")

    def holders(self, theme: str) -> pd.DataFrame:
        """Each product that has this theme: its `mentions`, its `reviews`, and their `share`."""
        products = self.found.reviews.reindex(columns=["product"])["product"]
        groups = self.found.has[theme].groupby(products)
        table = groups.agg(mentions="sum", reviews="size", share="mean").reset_index()
        return table[table["mentions"] > 0].sort_values("mentions", ascending=False, kind="stable")

    def rivals(self) -> Row:
        others = self.found.reviews.drop(self.found.own)
        shares = self.found.has.drop(self.found.own, errors="ignore").mean()
        return {"reviews": len(others), "rating": others["rating"].mean(), "shares": shares}

    def product_alerts(self) -> list[Row]:
        """The surest first; and each theme once, before any comes again."""
        alerts = self.found.alerts[self.found.alerts["kind"] == "product"]
        if self.found.focus:
            alerts = alerts[alerts["product"] == self.found.focus]
        turns = alerts.groupby("theme").cumcount()
        return alerts.iloc[turns.argsort(kind="stable")].to_dict("records")

    def changes(self) -> list[Row]:
        """The latest first, but the whole file's latest rating leads."""
        alerts = self.found.alerts[self.found.alerts["kind"] != "product"].to_dict("records")
        lead = [a for a in alerts if a["theme"] == RATING and pd.isna(a["product"])][:1]
        return lead + [alert for alert in alerts if not lead or alert is not lead[0]]

    def is_from_the_mix(self, alert: Row) -> bool:
        """Whether a change in the whole file's rating is mostly one of which products it has."""
        reviews = self.found.reviews
        if pd.notna(alert["product"]) or len(self.found.products) < 2:
            return False
        before, after = (
            during(reviews, alert, side).groupby("product")["rating"] for side in ("other_", "")
        )
        weights = 1 / (1 / before.size() + 1 / after.size())  # Missing unless it is on both sides.
        within = ((after.mean() - before.mean()) * weights).sum()
        return bool(
            weights.sum() and within / weights.sum() / (alert["rate"] - alert["other_rate"]) < 1 / 2
        )

    def reviews_of(self, product: Any) -> pd.DataFrame:
        reviews = self.found.reviews
        return reviews if pd.isna(product) else reviews[reviews["product"] == product]

    def examples(self, theme: str, product: Any, alert: Row | None = None) -> list[Row]:
        """A few whole reviews at random, each cut into `before`, its `clause`, and `after`."""
        reviews = self.reviews_of(product)
        if alert:  # The side that has the theme; or the later one.
            side = "other_" if theme != RATING and alert["rate"] < alert["other_rate"] else ""
            reviews = during(reviews, alert, side)
        said = self.found.mentions[self.found.mentions["theme"] == theme]
        said = said.drop_duplicates("row").set_index("row")["clause"]
        if theme != RATING:
            reviews = reviews[reviews.index.isin(said.index)]
        drawn = reviews.sample(min(EXAMPLES, len(reviews)), random_state=0)
        drawn = drawn.reindex(columns=["rating", "product", "date", "title", "text"])
        found = []
        for row, review in drawn.to_dict("index").items():
            text = short(" | ".join(filter(pd.notna, [review["title"], review["text"]])))
            before, clause, after = text.partition(said[row]) if row in said else ("", "", text)
            before = before if len(before) <= LONGEST_EXAMPLE else f"…{before[-LONGEST_EXAMPLE:]}"
            after = after if len(after) <= LONGEST_EXAMPLE else f"{after[:LONGEST_EXAMPLE]}…"
            found.append(review | {"before": before, "clause": clause, "after": after})
        return found

    def plot(self, alert: Row) -> str:
        """A PNG, in base 64."""
        reviews = self.reviews_of(alert["product"]).dropna(subset="date")
        values = reviews["rating"] if alert["theme"] == RATING else self.found.has[alert["theme"]]
        values = values[values.index.isin(reviews.index)]
        title = short(self.name(alert["product"]), 36)
        figure = plots.change(reviews["date"][values.index], values, alert, title)
        figure.savefig(png := io.BytesIO(), format="png", dpi=170, metadata={"Software": None})
        return b64encode(png.getvalue()).decode()


def during(reviews: pd.DataFrame, alert: Row, side: str) -> pd.DataFrame:
    """Those of an alert's later period, or with the `side` "other_" of its earlier one."""
    return reviews[
        reviews["date"].dt.normalize().between(alert[f"{side}start"], alert[f"{side}end"])
    ]


def span(start: pd.Timestamp, end: pd.Timestamp) -> str:
    """Such as "March 2024", "Jan 2023 to Mar 2024", or "5 Mar 2024 to 9 Mar 2024"."""
    if not (start.is_month_start and end.is_month_end):
        return " to ".join(dict.fromkeys(f"{day.day} {day:%b %Y}" for day in (start, end)))
    return (
        f"{start:%B %Y}" if end - start < pd.Timedelta(days=31) else f"{start:%b %Y} to {end:%b %Y}"
    )


def short(text: str, most: float = float("inf")) -> str:
    text = " ".join(masked(plain(text)).split())
    return text if len(text) <= most else text[: int(most)].rsplit(" ", 1)[0] + "…"
