"""What happens when each product's reviews are put in order."""

import numpy as np
import pandas as pd

from reviewkit.data.arrays import Array
from reviewkit.data.votes import Target
from reviewkit.evaluation.helpfulness import spearman
from reviewkit.evaluation.intervals import Scorer
from reviewkit.evaluation.metrics import mean_of
from reviewkit.findings.show_first import show_first

FEWEST_PRODUCTS, TOP = 5, 5
OURS = "predicted helpfulness"


ORDER = mean_of("Spearman within a product")
CRITICAL = mean_of("critical reviews", ".1%")
SILENCED = mean_of("lists with no critical review", ".1%", higher_is_better=False)


def within_products(target: Target, rows: pd.DataFrame, predicted: Array) -> pd.DataFrame | None:
    """Each way of ordering: its mean correlation with the votes, and how far ours is ahead."""
    orders = {OURS: predicted, "longest first": rows["document"].str.len()}
    if "date" in rows:
        orders["newest first"] = rows["date"].rank(na_option="top")
    judged = rows.assign(truth=target.votes(rows).values, **orders)[target.enough(rows)]
    products = [p for p in by_product(judged, TOP) if p["truth"].nunique() > 1]
    if len(products) < FEWEST_PRODUCTS:
        return None
    each = {o: np.nan_to_num([spearman(p["truth"], p[o]) for p in products]) for o in orders}
    scorer = Scorer(np.zeros(len(products)), metrics=[ORDER])
    leads = {
        name: scorer.differences(each[OURS], each[name])[ORDER.name] for name in list(each)[1:]
    }
    return scorer.table(each).assign(lead=pd.Series(leads), products=len(products))


def criticism(rows: pd.DataFrame, predicted: Array, scale: Array) -> pd.DataFrame | None:
    """How much criticism each kind of top five holds, over the products that have some."""
    rows = rows.assign(predicted=predicted, critical=rows["rating"] < (scale[0] + scale[-1]) / 2)
    rows = rows.assign(votes=rows["helpful_votes"].fillna(0)).sample(frac=1, random_state=0)
    products = [product for product in by_product(rows, 2 * TOP) if product["critical"].any()]
    if len(products) < FEWEST_PRODUCTS:
        return None
    lists = {
        "all the reviews": products,
        "most helpful votes": [p.nlargest(TOP, "votes") for p in products],
        OURS: [p.nlargest(TOP, "predicted") for p in products],
        "show these first": [show_first(p, p["predicted"], scale, TOP) for p in products],
    }
    shares = {
        name: np.array([top["critical"].mean() for top in tops]) for name, tops in lists.items()
    }
    nothing = np.zeros(len(products))
    silenced = Scorer(nothing, metrics=[SILENCED]).table({n: s == 0 for n, s in shares.items()})
    return (
        Scorer(nothing, metrics=[CRITICAL])
        .table(shares)
        .join(silenced)
        .assign(products=len(products))
    )


def by_product(rows: pd.DataFrame, fewest: int) -> list[pd.DataFrame]:
    groups = rows.groupby("product") if "product" in rows else []
    return [product for _, product in groups if len(product) >= fewest]
