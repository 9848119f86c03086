"""The `general` model beside VADER. Neither learns anything from the corpus."""

from typing import Any

import numpy as np
import pandas as pd
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from benchmarks.corpora import corpus_named
from benchmarks.isolation import apart
from benchmarks.ratings import columns
from reviewkit.data.datasets import DEFAULT
from reviewkit.evaluation.helpfulness import pearson
from reviewkit.evaluation.intervals import Scorer
from reviewkit.evaluation.metrics import Metric
from reviewkit.predictor.general import GENERAL, load_model
from reviewkit.study.study import sample

REVIEWS = 2000


def same_side(truth: np.ndarray, scores: np.ndarray) -> float:
    """Both are 0 at the middle of their scales. Reviews rated there take no side."""
    return float(np.mean((truth * scores > 0)[truth != 0]))


METRICS = Metric("Pearson", pearson, True), Metric("right side", same_side, True, ".1%")


def general(sources: list[str]) -> pd.DataFrame:
    return pd.DataFrame([row for rows in apart(measure, [(s,) for s in sources]) for row in rows])


def measure(source: str) -> list[dict[str, Any]]:
    corpus, vader = corpus_named(source), SentimentIntensityAnalyzer()
    if corpus.reading.name == DEFAULT:  # It learned from these.
        return []
    test = sample(corpus.rows("test"), REVIEWS)
    scorer = Scorer.of(
        corpus, test.assign(off=test["rating"] - np.mean(corpus.ends)), "off", METRICS
    )
    found = {
        GENERAL: (load_model(GENERAL).predict(test["text"])["expected_rating"] - 3).fillna(0),
        "VADER": test["text"].map(lambda text: vader.polarity_scores(text)["compound"]),
    }
    return [
        {"corpus": corpus.reading.name, "system": name} | columns(scorer.estimates(scores.values))
        for name, scores in found.items()
    ]
