"""The recommended model in a race with fastText, and on ten times the reviews."""

import numpy as np
import pandas as pd

from benchmarks.corpora import corpus_named
from benchmarks.fasttext_peer import FastText
from benchmarks.isolation import apart, peak_megabytes
from benchmarks.ratings import seconds_for
from reviewkit.predictor.model import STACKED
from reviewkit.predictor.stack.estimator import RatingModel


def race(source: str) -> pd.DataFrame:
    """Median times. The two take turns, so that a busy machine slows both alike."""
    return apart(take_turns, [(source,)])[0]


def take_turns(source: str) -> pd.DataFrame:
    corpus = corpus_named(source)
    texts, unseen = corpus.known["text"].tolist(), corpus.rows("test")["text"].tolist()
    steps = np.searchsorted(corpus.scale, corpus.known["rating"])
    everything = corpus.reviews["text"].tolist()
    models = {STACKED: RatingModel(), "fastText": FastText()}

    def medians(method: str, turns: int, *arguments: object) -> np.ndarray:
        methods = [getattr(model, method) for model in models.values()]
        return np.median([[seconds_for(m, *arguments) for m in methods] for _ in range(turns)], 0)

    return pd.DataFrame(
        {
            "corpus": corpus.reading.name,
            "system": list(models),
            "fit_seconds": medians("fit", 3, texts, steps),
            "test_reviews_per_second": len(unseen) / medians("predict_proba", 31, unseen),
            "all_reviews_per_second": len(everything) / medians("predict_proba", 3, everything),
        }
    )


def scaling(source: str) -> pd.DataFrame:
    """Time and memory for the corpus's known reviews, and for ten times as many."""
    return pd.DataFrame(apart(train_on_more, [(source, 1), (source, 10)]))


def train_on_more(source: str, times: int) -> dict[str, object]:
    """Each extra review joins the halves of two real ones of one rating, so that none is a copy."""
    corpus = corpus_named(source)
    known = corpus.known.sort_values("rating", kind="stable")
    real = known["text"].tolist()
    texts = list(real)
    for seed in range(times - 1):
        others = known.groupby("rating").sample(frac=1, random_state=seed)["text"]
        texts += [a[: len(a) // 2] + b[len(b) // 2 :] for a, b in zip(real, others, strict=True)]
    seconds = seconds_for(RatingModel().fit, texts, np.tile(known["rating"], times))
    facts = {"reviews": len(texts), "fit_seconds": seconds, "peak_megabytes": peak_megabytes()}
    return {"corpus": corpus.reading.name, **facts}
