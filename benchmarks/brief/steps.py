"""The brief's first steps, for checks that repeat them. Each clause is embedded once."""

from functools import cache

import pandas as pd

from reviewkit.findings.briefing import tidied, with_scaled_ratings
from reviewkit.findings.themes.finding import find_themes, marks
from reviewkit.findings.themes.likeness import Encoders
from reviewkit.predictor.encoder.scoring import Head
from reviewkit.predictor.general import GENERAL, load_model


@cache
def encoders() -> Encoders:
    general = load_model(GENERAL)
    assert general.encoder and isinstance(general.encoder.reader, Head)
    general.encoder.reader.network.memo = {}
    return Encoders(general)


def read(table: pd.DataFrame) -> pd.DataFrame:
    reviews = tidied(table)
    if "rating" not in reviews:
        estimates = encoders().model.predict(reviews["document"])["expected_rating"]
        reviews = reviews.assign(rating=estimates.fillna(3))
    return with_scaled_ratings(reviews, (1, 5))


def themed(reviews: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The mentions, and which review has which theme."""
    found = find_themes(reviews, [], reviews.index, encoders())
    return found.mentions, marks(found.mentions, [t.name for t in found.themes], reviews.index)
