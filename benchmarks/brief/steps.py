"""The brief's first steps, for checks that repeat them. Each clause is embedded once."""

from functools import cache

import pandas as pd

from reviewkit.findings.briefing import tidied, with_heights
from reviewkit.findings.themes.reading import read_clauses
from reviewkit.findings.themes.subjects import Subjects
from reviewkit.predictor.encoder.scoring import Head
from reviewkit.predictor.general import GENERAL, load_model
from reviewkit.predictor.model import Model


@cache
def model() -> Model:
    general = load_model(GENERAL)
    assert general.encoder and isinstance(general.encoder.reader, Head)
    general.encoder.reader.network.memo = {}
    return general


def read(table: pd.DataFrame) -> tuple[pd.DataFrame, Subjects]:
    reviews = tidied(table)
    clauses = read_clauses(reviews, model(), is_english=True)
    if "rating" not in reviews:
        reviews = reviews.assign(rating=clauses.tones["mean"]).fillna({"rating": 3})
    return with_heights(reviews, (1, 5)), Subjects(clauses)
