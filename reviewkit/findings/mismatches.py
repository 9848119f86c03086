"""Rank reviews by how far their stars are from their text, by models that never saw them."""

import numpy as np
import pandas as pd
from scipy.special import logit
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict

from reviewkit.data.arrays import Array, in_parts
from reviewkit.data.copies import originals
from reviewkit.data.progress import Progress
from reviewkit.data.scale import Ends
from reviewkit.findings.contradictions import contradicted
from reviewkit.predictor.stack.estimator import RatingModel

FOLDS, FEWEST_REVIEWS, MOST_LEARNED = 3, 100, 12_000
COLUMNS = ["row", "rating", "expected_rating", "chance"]


def mismatches(
    reviews: pd.DataFrame, tones: pd.DataFrame | None, ends: Ends
) -> pd.DataFrame | None:
    """The least likely first. `chance` is that of a rating on its side of the scale's middle.

    `tones` are the general model's, for any reviews that it read and had not learned from. There
    is no answer, None, unless both happy and unhappy reviews are there to learn from.
    """
    sides = np.sign(reviews["height"].to_numpy() - 0.5)
    if len(reviews) < FEWEST_REVIEWS or min((sides > 0).sum(), (sides < 0).sum()) < 10:
        return None
    if (unseen := unseen_probabilities(reviews)) is None:
        return None
    scale = np.unique(reviews["rating"])
    heights = reviews.groupby("rating")["height"].first().to_numpy()
    happy, unhappy = (unseen[:, side].sum(axis=1) for side in (heights > 0.5, heights < 0.5))
    odds = np.log((happy + 1e-6) / (unhappy + 1e-6))
    if tones is not None:  # The encoder hears the negation and contrast that counting misses.
        heard = reviews.index.isin(tones.index) & (sides != 0)
        if min((sides[heard] > 0).sum(), (sides[heard] < 0).sum()) >= 10:
            X = np.c_[odds[heard], tones.loc[reviews.index[heard]]]
            top = LogisticRegression(solver="newton-cholesky")
            odds[heard] = logit(
                cross_val_predict(top, X, sides[heard], cv=5, method="predict_proba")[:, 1].clip(
                    1e-9, 1 - 1e-9
                )
            )
    own = 1 / (1 + np.exp(-sides * odds))
    table = pd.DataFrame(
        {
            "row": reviews.index,
            "rating": reviews["rating"],
            "expected_rating": unseen @ scale,
            "chance": own,
        }
    )
    # Four stars for a grumble is a matter of taste, so a mild rating must be the more unlikely.
    strength = table["chance"] / (2 * (reviews["height"] - 0.5).abs()).clip(lower=0.01) ** 2
    flagged = contradicted(reviews["rating"].to_numpy(), unseen, scale, ends)
    return table.loc[strength[flagged].sort_values(kind="stable").index]


def unseen_probabilities(reviews: pd.DataFrame) -> Array | None:
    """From a stacked model that saw neither the review nor a copy of it."""
    scale, progress = np.unique(reviews["rating"]), Progress("Checked the stars of part")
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
        progress.count(fold + 1, FOLDS)
    return found
