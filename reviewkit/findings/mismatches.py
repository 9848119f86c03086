"""Rank reviews by how far their stars are from their text, by models that never saw them."""

import numpy as np
import pandas as pd
from scipy.special import expit

from reviewkit.data.arrays import Array, in_parts
from reviewkit.data.copies import originals
from reviewkit.data.scale import Ends
from reviewkit.findings.contradictions import contradicted
from reviewkit.predictor.model import Model
from reviewkit.predictor.stack.estimator import RatingModel

FOLDS, FEWEST_REVIEWS, MOST_LEARNED = 3, 100, 12_000
FEWEST_ON_A_SIDE = 10  # Happy reviews, and unhappy ones.
COLUMNS = ["row", "rating", "expected_rating", "chance"]


def mismatches(reviews: pd.DataFrame, general: Model | None, ends: Ends) -> pd.DataFrame | None:
    """The least likely first. `chance` is that of a rating on its side of the scale's middle.

    There is no answer, None, unless both happy and unhappy reviews are there to learn from.
    """
    sides = np.sign(reviews["height"].to_numpy() - 0.5)
    if (
        len(reviews) < FEWEST_REVIEWS
        or min((sides > 0).sum(), (sides < 0).sum()) < FEWEST_ON_A_SIDE
    ):
        return None
    if (unseen := unseen_probabilities(reviews)) is None:
        return None
    scale = np.unique(reviews["rating"])
    flagged = contradicted(reviews["rating"].to_numpy(), unseen, scale, ends)
    odd, unseen = reviews[flagged], unseen[flagged]
    odds = happy_odds(unseen, scale, ends)
    if general and general.encoder:  # It hears the negation and contrast that counting misses.
        heard = general.predict(odd["document"]).filter(regex="^p_").to_numpy()
        heard = happy_odds(heard, general.scale, general.ends)
        odds = np.where(np.isnan(heard), odds, (odds + heard) / 2)
    table = odd[["rating"]].assign(row=odd.index, expected_rating=unseen @ scale)
    table["chance"] = expit(sides[flagged] * odds)
    # Four stars for a grumble is a matter of taste, so a mild rating must be the more unlikely.
    strength = table["chance"] / (2 * odd["height"] - 1).abs().clip(lower=0.01) ** 2
    return table.loc[strength.sort_values(kind="stable").index, COLUMNS]


def happy_odds(probabilities: Array, scale: Array, ends: Ends) -> Array:
    """The log odds of a rating above the middle of the scale, against one below it."""
    happy, unhappy = (
        probabilities[:, side].sum(axis=1)
        for side in (scale > sum(ends) / 2, scale < sum(ends) / 2)
    )
    return np.log((happy + 1e-6) / (unhappy + 1e-6))


def unseen_probabilities(reviews: pd.DataFrame) -> Array | None:
    """From a stacked model that saw neither the review nor a copy of it."""
    scale = np.unique(reviews["rating"])
    folds = (np.random.default_rng(0).permutation(len(reviews)) % FOLDS)[originals(reviews["text"])]
    found = np.zeros((len(reviews), len(scale)))
    for fold in np.unique(folds):
        others = reviews[folds != fold]
        others = others.sample(min(len(others), MOST_LEARNED), random_state=0)
        if len(others) < FEWEST_REVIEWS / 3 or others["rating"].nunique() < 2:
            return None
        model = RatingModel().fit(others["document"], others["rating"])
        for rows in in_parts(np.flatnonzero(folds == fold), 10_000):
            columns = np.searchsorted(scale, model.classes_)
            found[np.ix_(rows, columns)] = model.predict_proba(reviews["document"].iloc[rows])
    return found
