"""The recommended model in a race with fastText, and on ten times the reviews."""

import numpy as np
import pandas as pd

from benchmarks.corpora import corpus_named, grown
from benchmarks.fasttext_peer import FastText
from benchmarks.isolation import apart, peak_megabytes
from benchmarks.ratings import seconds_for
from benchmarks.tables.recorded import table
from reviewkit.data.corpus import Corpus
from reviewkit.predictor.model import STACKED
from reviewkit.predictor.stack.estimator import RatingModel


def race(sources: list[str]) -> pd.DataFrame:
    """Median CPU times. The two take turns, so that a busy machine slows both alike."""
    return pd.concat(apart(take_turns, [(source,) for source in sources]))


def take_turns(source: str) -> pd.DataFrame:
    corpus = corpus_named(source)
    texts, unseen = corpus.known["text"].tolist(), corpus.rows("test")["text"].tolist()
    steps = np.searchsorted(corpus.scale, corpus.known["rating"])
    models = {STACKED: RatingModel(), "fastText": FastText(epochs=chosen_epochs(corpus))}

    def medians(method: str, turns: int, *arguments: object) -> np.ndarray:
        methods = [getattr(model, method) for model in models.values()]
        return np.median([[seconds_for(m, *arguments) for m in methods] for _ in range(turns)], 0)

    return pd.DataFrame(
        {
            "corpus": corpus.reading.name,
            "system": list(models),
            "fit_seconds": medians("fit", 3, texts, steps),
            "reviews_per_second": len(unseen) / medians("predict_proba", 15, unseen),
        }
    )


def chosen_epochs(corpus: Corpus) -> int:
    """As recorded for a public corpus. For another, the fewest in fastText's grid."""
    settings = table("ratings").query("system == 'fastText'")["settings"]
    return int(settings.get(corpus.reading.name, "epochs=5").partition("epochs=")[2])


def scaling(source: str) -> pd.DataFrame:
    """Time and memory for the corpus's known reviews, and for ten times as many."""
    return pd.DataFrame(apart(train_on_more, [(source, 1), (source, 10)]))


def train_on_more(source: str, times: int) -> dict[str, object]:
    corpus = corpus_named(source)
    rows = grown(corpus.known[["text", "rating"]], times * len(corpus.known))
    seconds = seconds_for(RatingModel().fit, rows["text"].tolist(), rows["rating"])
    facts = {"reviews": len(rows), "fit_seconds": seconds, "peak_megabytes": peak_megabytes()}
    return {"corpus": corpus.reading.name, **facts}
