"""Which of a product's reviews to show first: by what the text promises, and by real votes."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from reviewkit.data.arrays import Array, in_parts
from reviewkit.data.votes import Votes
from reviewkit.predictor.helpfulness.estimator import FEWEST_VOTED, HelpfulnessModel, with_stars

PRIOR_VOTES = 6  # What the text is worth, in real votes. Chosen on validation reviews.
CROWD = 0.06  # Readers gather at good reviews, so many helpful votes say more than their share.
MOST_LEARNED = 20_000  # Reviews. More hardly change the order.


def show_first(
    reviews: pd.DataFrame, helpfulness: ArrayLike, scale: Sequence[float] | Array, size: int = 5
) -> pd.DataFrame:
    """One product's most helpful favourable and critical reviews, then the most helpful others.

    Ranking by helpfulness alone can bury every complaint. `reviews` needs a `rating` column, which
    is favourable above the middle of `scale`, such as `(1, 5)`, and critical below it.
    """
    scores = np.asarray(helpfulness, dtype=float)
    if scores.shape != (len(reviews),):
        raise ValueError(f"Give one helpfulness for each of the {len(reviews):,} reviews.")
    order = np.argsort(-scores, kind="stable")
    sides = np.sign(reviews["rating"].to_numpy(float)[order] - (min(scale) + max(scale)) / 2)
    leaders = [*order[sides > 0][:1], *order[sides < 0][:1]]
    return reviews.iloc[list(dict.fromkeys([*leaders, *order]))[:size]]


def lists_to_show(reviews: pd.DataFrame) -> pd.DataFrame | None:
    """Each product's five, with their `place` and `merit`. None if the votes teach nothing."""
    if (votes := votes_of(reviews)) is None:
        return None
    reviews = reviews.assign(merit=updated(prior(reviews, votes), votes))
    sides = reviews.assign(rating=reviews["scaled_rating"], row=reviews.index)[
        ["row", "rating", "merit"]
    ]
    products = sides.groupby(reviews["product"]) if "product" in reviews else [(None, sides)]
    lists = [show_first(one, one["merit"], (0, 1))["row"].tolist() for _, one in products]
    rows, places = (
        [r for each in lists for r in each],
        [n + 1 for each in lists for n in range(len(each))],
    )
    return reviews.loc[rows].assign(place=places, row=rows)


def votes_of(reviews: pd.DataFrame) -> Votes | None:
    for columns in ["helpful_votes", "total_votes"], ["helpful_votes"]:
        if set(columns) <= set(reviews):
            votes = Votes.of(reviews[columns])
            values = votes.values[learned_rows(votes)][votes.weights[learned_rows(votes)] > 0]
            if len(values) >= FEWEST_VOTED and np.ptp(values) > 0:
                return votes
    return None


def learned_rows(votes: Votes) -> Array:
    """A seeded sample, voted reviews first."""
    order = np.random.default_rng(0).permutation(len(votes.helpful))
    return np.sort(order[np.argsort(votes.weights[order] == 0, kind="stable")][:MOST_LEARNED])


def prior(reviews: pd.DataFrame, votes: Votes) -> Array:
    """From text and stars, by a model of other reviews, so that no vote counts twice."""
    rows = learned_rows(votes)
    some, y = (
        reviews.iloc[rows],
        np.column_stack([v for v in (votes.helpful, votes.total) if v is not None]),
    )
    model = HelpfulnessModel().fit(
        some["document"], y[rows], some["scaled_rating"], some.get("product")
    )
    found = np.zeros(len(reviews))
    unseen = with_stars(model.held_out_[0]["text"], some["scaled_rating"].to_numpy())
    found[rows] = model.tops_["text and stars"].predict(unseen)
    for part in in_parts(np.setdiff1d(np.arange(len(reviews)), rows), 10_000):
        found[part] = model.predict(
            reviews["document"].iloc[part], reviews["scaled_rating"].iloc[part]
        )
    return found


def updated(expected: Array, votes: Votes) -> Array:
    """`expected` is a helpful share in percent or, where there are no totals, a count."""
    known = ~np.isnan(votes.values)
    helpful = np.where(known, votes.helpful, 0)
    if votes.total is None:  # A gamma prior worth one vote.
        return np.where(known, (1 + helpful) * expected / (1 + expected), expected)
    share = (PRIOR_VOTES * expected / 100 + helpful) / (
        PRIOR_VOTES + np.where(known, votes.total, 0)
    )
    return share + CROWD * np.log1p(helpful)
