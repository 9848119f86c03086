"""Deal reviews into train, validation and test."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from reviewkit.data.errors import DataError

SHARES = {"train": 0.6, "validation": 0.2, "test": 0.2}
TOLERANCE = 0.05  # How far a side may miss its share, for the sake of keeping products whole.
# Intervals resample the held-out products, which means little with fewer than this.
FEWEST_PRODUCTS = 10


@dataclass(frozen=True)
class Split:
    """Each review's side, and how it was decided."""

    sides: pd.Series
    by_product: bool
    method: str


def split(reviews: pd.DataFrame, seed: int) -> Split:
    """The file's own split; else 60:20:20 by product; else 60:20:20 within each rating."""
    if "split" in reviews:
        sides = checked(reviews["split"])
        apart = "product" in reviews and keeps_products_apart(sides, product_groups(reviews))
        return Split(sides, apart, "taken from the file's split column")
    if "product" not in reviews:
        method = "random within each rating, because the data names no products"
        return Split(deal_ratings(reviews["rating"], seed), False, method)
    products = product_groups(reviews)
    sides = deal_products(products, seed)
    shares = sides.value_counts(normalize=True)
    balanced = all(abs(shares.get(side, 0) - share) <= TOLERANCE for side, share in SHARES.items())
    if balanced and keeps_products_apart(sides, products):
        return Split(sides, True, "random, by product")
    method = "random within each rating, because there are too few products to balance the sides"
    return Split(deal_ratings(reviews["rating"], seed), False, method)


def product_groups(reviews: pd.DataFrame) -> pd.Series:
    """A number for each product. A review that names none is a group of its own."""
    codes, names = pd.factorize(reviews["product"])
    own = len(names) + np.arange(len(reviews))
    return pd.Series(np.where(codes >= 0, codes, own), index=reviews.index)


def deal_products(products: pd.Series, seed: int) -> pd.Series:
    """Give each product, largest first, to the side that is furthest from its share."""
    sizes = products.value_counts().sort_index().sample(frac=1, random_state=seed)
    filled = dict.fromkeys(SHARES, 0.0)
    sides = {}
    for product, size in sizes.sort_values(ascending=False, kind="stable").items():
        side = sides[product] = min(filled, key=filled.__getitem__)
        filled[side] += size / SHARES[side]
    return products.map(sides)


def deal_ratings(ratings: pd.Series, seed: int) -> pd.Series:
    """Shuffle each rating's reviews and deal them like cards, the first to train."""
    hands = np.array(["train", "validation", "train", "test", "train"])
    shuffled = ratings.sample(frac=1, random_state=seed)
    turns = shuffled.groupby(shuffled).cumcount().reindex(ratings.index)
    return pd.Series(hands[turns % len(hands)], index=ratings.index)


def keeps_products_apart(sides: pd.Series, products: pd.Series) -> bool:
    counts = products.groupby(sides).nunique().reindex(list(SHARES), fill_value=0)
    return bool(counts.sum() == products.nunique() and counts.min() >= FEWEST_PRODUCTS)


def checked(sides: pd.Series) -> pd.Series:
    strays = sides[~sides.isin(list(SHARES))].fillna("")
    if len(strays):
        raise DataError(
            f"The split column holds {strays.iloc[0][:40]!r}, but may hold only train, validation "
            "and test. Mend it, or remove the column to have the reviews split for you."
        )
    return sides
