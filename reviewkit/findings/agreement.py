"""Are these numbers really ratings? A priority or a severity also runs from 1 to 5."""

import numpy as np
import pandas as pd
from scipy.stats import mannwhitneyu

from reviewkit.data.errors import DataError
from reviewkit.predictor.model import Model
from reviewkit.text.cleaning import Cleaner
from reviewkit.text.language import is_english
from reviewkit.text.lexicon import happiness

EACH_SIDE, FEWEST = 80, 10  # Reviews to read from each half of the scale.
# The chance that a review rated high sounds happier than one rated low. It is a half for numbers
# that ignore the text. For ratings it is over 0.85 by the encoder, and over 0.7 by the lexicon.
NEAR_CHANCE, LEAST_FOR_RATINGS = 0.6, 0.7


class NotRatingsError(DataError):
    """The numbers do not rise with the tone of the texts."""


def check_ratings(reviews: pd.DataFrame, model: Model | None) -> None:
    """Refuse if the ratings clearly run against the texts' tone, or are unrelated to it."""
    shuffled = reviews.sample(frac=1, random_state=0)
    low, high = (
        shuffled[side][:EACH_SIDE] for side in (shuffled["height"] < 0.5, shuffled["height"] > 0.5)
    )
    unhappy, happy = (tones(side["document"].tolist(), model) for side in (low, high))
    if min(len(unhappy), len(happy)) < FEWEST or not np.ptp(np.r_[unhappy, happy]):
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
