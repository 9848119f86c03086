"""What each part of the recommended model is worth on each corpus's validation reviews."""

from itertools import product
from typing import Any

import pandas as pd

from benchmarks.corpora import corpus_named
from benchmarks.isolation import apart
from benchmarks.ratings import columns
from reviewkit.evaluation.intervals import Scorer
from reviewkit.evaluation.metrics import METRICS
from reviewkit.evaluation.predictions import Predictions, fit, predict
from reviewkit.predictor.stack.estimator import RatingModel
from reviewkit.predictor.stack.members import bayes, middle, thresholds
from reviewkit.predictor.stack.training_set import moods, spellings
from reviewkit.study.study import sample

LIMIT = 15_000
WITHOUT: dict[str, dict[str, Any]] = {
    "phrases": {"longest": 1},
    "negation": {"negation": False},
    "the opening": {"scopes": ()},
    "spellings": {"families": (moods,)},
    "moods": {"families": (spellings,)},
    "Naive Bayes": {"members": (thresholds, middle)},
    "the middle": {"members": (thresholds, bayes)},
}


def parts(sources: list[str]) -> pd.DataFrame:
    """The change in log loss when one part is left out."""
    jobs = list(product(sources, ["", *WITHOUT]))
    results, rows = dict(zip(jobs, apart(without, jobs, at_once=2), strict=True)), []
    for source in sources:
        corpus = corpus_named(source)
        judge = Scorer.of(corpus, corpus.rows("validation"), metrics=(METRICS["log loss"],))
        for part in WITHOUT:
            change = judge.differences(results[source, part], results[source, ""])
            rows.append({"corpus": corpus.reading.name, "without": part} | columns(change))
    return pd.DataFrame(rows)


def without(source: str, part: str) -> Predictions:
    corpus = corpus_named(source)
    train = sample(corpus.rows("train"), LIMIT)
    model = fit(RatingModel(**WITHOUT.get(part, {})), train["text"], train["rating"], corpus.scale)
    return predict(model, corpus.rows("validation")["text"], corpus.scale)
