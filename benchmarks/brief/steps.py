"""The brief's first steps, for checks that repeat them. Each clause is embedded once."""

from functools import cache

import pandas as pd

from reviewkit.findings.briefing import tidied, with_heights
from reviewkit.findings.themes.choosing import choose, marks
from reviewkit.findings.themes.complaints import read_clauses, tones_of
from reviewkit.findings.themes.likeness import SentenceEncoders
from reviewkit.findings.themes.matching import match
from reviewkit.predictor.encoder.scoring import Head
from reviewkit.predictor.general import GENERAL, load_model
from reviewkit.predictor.model import Model

ENCODERS = SentenceEncoders()


@cache
def model() -> Model:
    general = load_model(GENERAL)
    assert general.encoder and isinstance(general.encoder.reader, Head)
    general.encoder.reader.network.memo = {}
    return general


def read(table: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The reviews and their clauses."""
    reviews = tidied(table)
    clauses = read_clauses(reviews, model())
    if "rating" not in reviews:
        reviews = reviews.assign(rating=tones_of(clauses)["mean"]).fillna({"rating": 3})
    return with_heights(reviews, (1, 5)), clauses


def themed(reviews: pd.DataFrame, clauses: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The mentions, and which review has which theme."""
    themes = choose(clauses, reviews, ENCODERS)
    mentions = match(clauses[clauses["is_complaint"]], themes, ENCODERS)
    return mentions, marks(mentions, [theme.name for theme in themes], reviews.index)
