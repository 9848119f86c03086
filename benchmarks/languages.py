"""The multilingual encoder on real reviews. Needs the extra `transformer`, for nlptown."""

from pathlib import Path
from typing import Any

import pandas as pd

from benchmarks.corpora import corpus_named
from benchmarks.nlptown_peer import Nlptown
from benchmarks.ratings import columns
from reviewkit.data.downloads import sha256
from reviewkit.data.errors import DataError
from reviewkit.evaluation.intervals import Scorer
from reviewkit.evaluation.predictions import fit, predict
from reviewkit.evaluation.slices import sides
from reviewkit.predictor.encoder.estimator import EncoderModel
from reviewkit.predictor.general import GENERAL, load_model
from reviewkit.predictor.held_out import predictions
from reviewkit.predictor.model import JOINED, STACKED
from reviewkit.predictor.stack.estimator import RatingModel

# The SHA-256 of each Parquet file. data/README.md has their origins.
EXPORTS = {
    "spanish-apps": "c763f94443d57498d5563b173f4d29f147efc46486ff05575f01279624e78422",
    "danish-gyms": "e50e8a504eb13e866328411a49e21f7bf0d077a511e0233d08366aa8f9ca4e64",
    "bank-apps": "a446fd252efdf11201078fc349353d3e5a9bd7dffdcefbcfc16f7f13f8d86ed8",
}


def languages(folder: str) -> pd.DataFrame:
    """A row for each export and system. `lead` is this one's score minus the stack's."""
    paths = [Path(folder, f"{name}.parquet").expanduser() for name in EXPORTS]
    for path in paths:
        if not path.is_file() or sha256(path) != EXPORTS[path.stem]:
            raise DataError(f"{path} is missing, or is not the file that data/README.md describes.")
    return pd.DataFrame([row for path in paths for row in measure(str(path))])


def measure(source: str) -> list[dict[str, Any]]:
    corpus = corpus_named(source)
    known, test, scale = corpus.known, corpus.rows("test"), corpus.scale
    texts, scorer = test["text"].tolist(), Scorer.of(corpus, test)
    models = {JOINED: EncoderModel(minutes=0), STACKED: RatingModel()}
    found = {
        name: predict(fit(model, known["text"], known["rating"], scale), texts, scale)
        for name, model in models.items()
    }
    chances = load_model(GENERAL).predict(texts).filter(regex="^p_")
    found[GENERAL] = predictions(chances.fillna(1 / len(scale)).to_numpy(), scale)
    found["nlptown"] = predict(Nlptown(), texts, scale)
    return [
        {"corpus": corpus.reading.name, "system": name, "reviews": len(test)}
        | columns(scorer.estimates(each))
        | columns(scorer.differences(each, found[STACKED]), "lead_")
        | sides(scorer.truth, each)
        for name, each in found.items()
    ]
