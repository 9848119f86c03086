"""How the products compare, and which has far more of a theme than the others."""

import numpy as np
import pandas as pd
from scipy.stats import false_discovery_control, hypergeom

from reviewkit.data.arrays import Array

FEWEST_MENTIONS = 5  # Reviews with the same theme. Fewer may be a coincidence.
FEWEST_TESTED = 10  # Reviews of a product. Testing smaller ones would only raise the bar for all.
ALLOWANCE = 0.025  # The share of false alerts allowed, by the rule of Benjamini and Hochberg.
FAR_MORE = 2  # Times the other products' share.
COLUMNS = ["kind", "product", "theme", "rate", "other_rate", "reviews", "other_reviews", "q"]


def products_table(reviews: pd.DataFrame, has: pd.DataFrame) -> pd.DataFrame:
    """Each product's reviews, average rating, and share of each theme. The largest comes first."""
    products = reviews.reindex(columns=["product"])["product"]
    table = reviews["rating"].groupby(products).agg(reviews="size", rating="mean")
    clashes = {name: f"{name} (theme)" for name in ["product", "product_name", *table]}
    table = table.join(has.rename(columns=clashes).groupby(products).mean())
    return table.sort_values("reviews", ascending=False, kind="stable").reset_index()


def product_alerts(reviews: pd.DataFrame, has: pd.DataFrame) -> pd.DataFrame:
    """Fisher's exact test of each product and theme, against all the other products.

    `has` is True where a review (row) has a theme (column).
    """
    reviews = reviews.loc[has.index]
    if "product" not in reviews or reviews["product"].nunique() < 2 or has.empty:
        return pd.DataFrame(columns=COLUMNS)
    sizes, counts = reviews.groupby("product").size(), has.groupby(reviews["product"]).sum()
    total, everywhere = sizes.sum(), counts.sum().to_numpy()
    if (counts := counts[sizes >= FEWEST_TESTED]).empty:
        return pd.DataFrame(columns=COLUMNS)
    own, size = counts.to_numpy(), sizes[counts.index].to_numpy()[:, None]
    p_values = np.ones(own.shape)
    i, j = np.nonzero(own >= FEWEST_MENTIONS)
    p_values[i, j] = hypergeom.sf(own[i, j] - 1, total, everywhere[j], size[i, 0]).clip(0, 1)
    q = false_discovery_control(p_values, axis=None).reshape(own.shape)
    rate, other = own / size, (everywhere - own) / (total - size)
    # Long reviews have more of every theme, so the gap must stand among those of like length too:
    # the product's count over what is `due` for its lengths is twice that ratio for the others.
    usual = has.groupby(length_classes(reviews)).transform("mean").groupby(reviews["product"]).sum()
    due = usual.loc[counts.index].to_numpy(float)
    is_far = own * (everywhere - due) >= FAR_MORE * due * (everywhere - own)
    i, j = np.nonzero((q <= ALLOWANCE) & (rate >= FAR_MORE * other) & is_far)
    rates, sides = (rate[i, j], other[i, j]), (size[i, 0], total - size[i, 0])
    cells = ["product"] * len(i), counts.index[i], has.columns[j], *rates, *sides, q[i, j]
    return pd.DataFrame(dict(zip(COLUMNS, cells, strict=True))).sort_values("q", kind="stable")


def length_classes(reviews: pd.DataFrame) -> Array:
    """A number that reviews of like length share: it grows by one for each 40% more characters."""
    lengths = reviews["text"].str.len().to_numpy(float) + 20  # Or short reviews make many classes.
    return np.floor(2 * np.log2(lengths))
