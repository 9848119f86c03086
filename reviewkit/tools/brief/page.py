"""The brief as one page, with no scripts, for a phone or for paper."""

import io
from base64 import b64encode
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import jinja2
import pandas as pd

from reviewkit import plots
from reviewkit.data.reading.dates import FUTURE, UNREADABLE
from reviewkit.data.table import Reading
from reviewkit.findings.alerts import RATING, dated_products
from reviewkit.findings.briefing import Brief
from reviewkit.text.clauses import plain
from reviewkit.text.contacts import masked

QUOTED, LISTED, PRODUCTS, CHANGES = 5, 6, 4, 2


def page(found: Brief, reading: Reading, names: Mapping[str, str]) -> str:
    environment = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters |= {
        "name": lambda product: name_of(product, names),
        "short": short,
        "share": lambda share: f"{share:.0%}" if share >= 0.02 or not share else f"{share:.1%}",
        "count": "{:,}".format,
        "stars": lambda stars, digits=2: f"{stars:z.{digits}f}".replace("-", "−"),
    }
    template = environment.from_string(Path(__file__).with_name("page.html.j2").read_text("utf-8"))
    themes = found.themes[found.themes["reviews"] > 0]
    products, changes = (found.alerts[found.alerts["kind"] == k] for k in ("product", "change"))
    shown, unhappy = found.show_first, found.reviews.index[found.reviews["height"] < 0.5]
    unthemed = ~unhappy.isin(found.mentions["row"])
    if shown["product"].notna().any():
        sizes = shown["product"].map(found.reviews["product"].value_counts()).fillna(0)
        shown = shown[shown["product"] == shown["product"][sizes.idxmax()]]
    return template.render(
        title=reading.name,
        reading=reading,
        brief=found,
        mean=found.mean_rating,
        mean_of_all=mean_of_all(reading) if found.is_rated else None,
        undated={
            reason: n for reason, n in reading.blanked.items() if reason in (UNREADABLE, FUTURE)
        },
        themes=records(themes[:LISTED]),
        quoted=QUOTED,
        longest=max(themes["stars_lost_high"].max(), 1e-9),
        unthemed=unthemed,
        unthemed_foreign=unthemed[unhappy.isin(found.foreign)],
        products=[with_quote(found, alert) for alert in records(gravest(found, products))],
        product_count=len(products),
        changes=[with_plot(found, alert, names) for alert in records(changes[:CHANGES])],
        change_count=len(changes),
        mismatches=records(found.mismatches[:2]),
        show_first=records(shown[:2]),
        rating=RATING,
    )


def mean_of_all(reading: Reading) -> float:
    """The average of the file's ratings, with those that came without a text."""
    ratings, (count, mean) = reading.reviews["rating"], reading.textless_ratings or (0, 0)
    written = len(ratings) + reading.dropped.get("not in the sample", 0)
    return (written * ratings.mean() + count * mean) / (written + count)


def gravest(found: Brief, alerts: pd.DataFrame) -> pd.DataFrame:
    """Those whose reviews are unhappiest and most out of line; and each theme once, at first."""
    if alerts.empty:
        return alerts
    said = found.mentions.join(found.reviews[["product", "height"]], on="row")
    heights = alerts.join(said.groupby(["product", "theme"])["height"].mean(), ["product", "theme"])
    times = (alerts["rate"] / (alerts["other_rate"] + 0.001)).clip(upper=50)
    order = (alerts["rate"].clip(upper=0.15) * times * (1.3 - heights["height"])).sort_values(
        ascending=False
    )
    alerts = alerts.loc[order.index]
    return alerts.iloc[alerts.groupby("theme").cumcount().argsort(kind="stable")[:PRODUCTS]]


def with_quote(found: Brief, alert: dict[str, Any]) -> dict[str, Any]:
    said = found.mentions[found.mentions["theme"] == alert["theme"]]
    own = said[said["row"].map(found.reviews["product"]) == alert["product"]]
    return alert | {"quote": own["clause"].iloc[0]}


def with_plot(found: Brief, alert: dict[str, Any], names: Mapping[str, str]) -> dict[str, Any]:
    products = dated_products(found.reviews)
    rows = next(rows for product, rows in products if product in (None, alert["product"]))
    values, label = rows["rating"], "average rating"
    if alert["theme"] != RATING:
        said = found.mentions["row"][found.mentions["theme"] == alert["theme"]]
        values, label = pd.Series(rows.index.isin(said), rows.index), "share of its reviews"
    title = short(name_of(alert["product"], names), 36)
    figure = plots.change(rows["period"], values, alert["date"], title, label)
    figure.savefig(png := io.BytesIO(), format="png", dpi=170, metadata={"Software": None})
    is_monthly = (rows["period"].dt.day == 1).all()
    when = f"{'' if is_monthly else alert['date'].day} {alert['date']:%B %Y}".strip()
    return alert | {"png": b64encode(png.getvalue()).decode(), "when": when}


def name_of(product: Any, names: Mapping[str, str]) -> str:
    if pd.isna(product):
        return "All reviews"
    name = names.get(product, str(product))
    return f"Product {name}" if name.isdigit() else short(name, 50)


def short(text: str, most: int) -> str:
    text = " ".join(masked(plain(text)).split())
    return text if len(text) <= most else text[:most].rsplit(" ", 1)[0] + "…"


def records(table: pd.DataFrame) -> list[dict[str, Any]]:
    return table.to_dict("records")
