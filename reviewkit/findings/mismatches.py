"""Do the stars agree with the texts: in the file as a whole, and review by review?"""

import numpy as np
import pandas as pd
from scipy.special import expit
from scipy.stats import mannwhitneyu

from reviewkit.data.arrays import Array, in_parts
from reviewkit.data.copies import originals
from reviewkit.data.corpus import FEWEST_ON_A_SIDE, FEWEST_REVIEWS
from reviewkit.data.errors import DataError
from reviewkit.data.table import Ends
from reviewkit.predictor.model import Model
from reviewkit.predictor.ranges import contradicted
from reviewkit.predictor.stack.estimator import RatingModel
from reviewkit.text.cleaning import Cleaner
from reviewkit.text.language import is_english
from reviewkit.text.lexicon import happiness

FOLDS, MOST_LEARNED = 3, 12_000  # Few and small, since a plain slip needs no fine model.
COLUMNS = ["row", "rating", "expected_rating", "chance"]


EACH_SIDE = 80  # Reviews to read from each half of the scale.
# The chance that a review rated high sounds happier than one rated low. It is a half for numbers
# that ignore the text. For ratings it is over 0.85 by the encoder, and over 0.7 by the lexicon.
NEAR_CHANCE, LEAST_FOR_RATINGS = 0.6, 0.7


def mismatches(reviews: pd.DataFrame, general: Model | None, ends: Ends) -> pd.DataFrame | None:
    """The least likely first. `chance` is that of a rating on its side of the scale's middle.

    There is no answer, None, unless both happy and unhappy reviews are there to learn from.
    """
    sides = np.sign(reviews["scaled_rating"].to_numpy() - 0.5)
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
    strength = table["chance"] / (2 * odd["scaled_rating"] - 1).abs().clip(lower=0.01) ** 2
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


class NotRatingsError(DataError):
    """The numbers do not rise with the tone of the texts."""


def check_ratings(reviews: pd.DataFrame, model: Model | None) -> None:
    """Refuse if the ratings clearly run against the texts' tone, or are unrelated to it."""
    shuffled = reviews.sample(frac=1, random_state=0)
    low, high = (
        shuffled[side][:EACH_SIDE]
        for side in (shuffled["scaled_rating"] < 0.5, shuffled["scaled_rating"] > 0.5)
    )
    unhappy, happy = (tones(side["document"].tolist(), model) for side in (low, high))
    if min(len(unhappy), len(happy)) < FEWEST_ON_A_SIDE or not np.ptp(np.r_[unhappy, happy]):
        return
    chance = mannwhitneyu(happy, unhappy).statistic / len(happy) / len(unhappy)
    margin = 2 * np.sqrt((1 / len(happy) + 1 / len(unhappy)) / 12)  # Two standard errors.
    if chance + margin < 0.5 and chance < 1 - NEAR_CHANCE:
        values = np.unique(reviews["rating"])
        flipped = values[0] + values[-1] - values
        labels = ",".join(f"{old:g}={new:g}" for old, new in zip(values, flipped, strict=True))
        raise NotRatingsError(
            "The higher these ratings, the unhappier the texts sound: if the lowest is the best,"
            f" give --labels {labels}, or else give --rating another column, or --rating none."
        )
    if chance < NEAR_CHANCE and chance + margin < LEAST_FOR_RATINGS:
        raise NotRatingsError(
            "These ratings are unrelated to how happy the texts sound, so they may be something"
            " else, such as a priority: give --rating another column, or --rating none."
        )


def tones(texts: list[str], model: Model | None) -> pd.Series:
    """Of those texts that can be judged."""
    if model and model.encoder:
        return model.predict(texts)["expected_rating"].dropna()
    moods = pd.Series(happiness(Cleaner().transform(texts)) if is_english(texts) else [])
    return moods[moods != 0]
