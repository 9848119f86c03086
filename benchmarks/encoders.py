"""The frozen and the fine-tuned encoder against nlptown. Needs the extra `transformer`."""

import time
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import torch
from scipy.special import softmax

from benchmarks.corpora import corpus_named
from benchmarks.isolation import apart
from benchmarks.nlptown_peer import Nlptown
from benchmarks.ratings import columns, score_row, seconds_for
from reviewkit.data.arrays import in_parts
from reviewkit.data.corpus import Corpus
from reviewkit.data.votes import Target
from reviewkit.evaluation.helpfulness import STACK, Contest
from reviewkit.evaluation.intervals import Scorer
from reviewkit.evaluation.predictions import fit, predict
from reviewkit.predictor.encoder.estimator import EncoderModel
from reviewkit.predictor.encoder.extra import DEFAULT_ENCODER, DEFAULT_MINUTES
from reviewkit.predictor.encoder.network import Network, description
from reviewkit.predictor.encoder.tuning import fine_tune
from reviewkit.predictor.held_out import predictions
from reviewkit.predictor.helpfulness.estimator import fit_helpfulness
from reviewkit.predictor.model import FINE_TUNED, JOINED, STACKED
from reviewkit.predictor.stack.estimator import RatingModel
from reviewkit.study.study import sample

TIMED = 300  # Reviews scored on one thread, as the other systems are.
TOO_LONG = ("amazon-books", "metacritic")  # Their long reviews would double the hour.


def encoders(sources: list[str]) -> pd.DataFrame:
    """A row for each corpus and system. `lead` is the encoder's score minus this one's."""
    corpora = (
        corpus for corpus in map(corpus_named, sources) if corpus.reading.name not in TOO_LONG
    )
    return pd.DataFrame([row for corpus in corpora for row in measure(corpus)])


def measure(corpus: Corpus) -> list[dict[str, Any]]:
    known, test = corpus.known, corpus.rows("test")
    started = time.perf_counter()
    ours = fit(EncoderModel(DEFAULT_ENCODER), known["text"], known["rating"], corpus.scale)
    training = {"fit_seconds": time.perf_counter() - started, "passes": ours.passes_}
    models = {FINE_TUNED: ours}
    if list(corpus.scale) == [1, 2, 3, 4, 5]:  # The only scale that nlptown knows.
        models["nlptown"] = Nlptown()
    rates = reviews_per_second(models, sample(test, TIMED)["text"].tolist())
    models[STACKED] = fit(RatingModel(), known["text"], known["rating"], corpus.scale)
    found = {name: predict(m, test["text"].tolist(), corpus.scale) for name, m in models.items()}
    scorer = Scorer.of(corpus, test)
    print(f"{corpus.reading.name}: {training} {rates}\n{scorer.table(found)}", flush=True)
    return [
        {"corpus": corpus.reading.name, "system": name}
        | score_row(scorer, each, found[FINE_TUNED])
        | {"reviews_per_second": rates.get(name)}
        | (
            training | {"device": description(), "threads": torch.get_num_threads()}
            if name == FINE_TUNED
            else {}
        )
        for name, each in found.items()
    ]


def reviews_per_second(models: dict[str, Any], texts: list[str]) -> dict[str, float]:
    """The better of two turns each."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    turns = [[seconds_for(m.predict_proba, texts) for m in models.values()] for _ in range(2)]
    torch.set_num_threads(threads)
    return dict(zip(models, len(texts) / np.min(turns, axis=0), strict=True))


def frozen_against_nlptown(sources: list[str]) -> pd.DataFrame:
    return pd.DataFrame([row for rows in apart(race, [(s,) for s in sources]) for row in rows])


def race(source: str) -> list[dict[str, Any]]:
    """The default model and nlptown take turns over the same test reviews, on one thread."""
    corpus = corpus_named(source)
    if list(corpus.scale) != [1, 2, 3, 4, 5]:
        return []
    known, test = corpus.known, sample(corpus.rows("test"), 2 * TIMED)
    ours = fit(EncoderModel(minutes=0), known["text"], known["rating"], corpus.scale)
    models, scorer = {JOINED: ours, "nlptown": Nlptown()}, Scorer.of(corpus, test)
    seconds, parts = dict.fromkeys(models, 0.0), {name: list[Any]() for name in models}
    for texts in in_parts(test["text"].tolist(), TIMED):
        for name, model in models.items():
            started = time.process_time()
            parts[name].append(model.predict_proba(texts))
            seconds[name] += time.process_time() - started
    found = {name: predictions(np.vstack(parts[name]), corpus.scale) for name in models}
    return [
        {"corpus": corpus.reading.name, "system": name}
        | score_row(scorer, found[name], found[JOINED])
        | {"reviews_per_second": len(test) / seconds[name], "device": description()}
        for name in models
    ]


def encoder_helpfulness(source: str) -> pd.DataFrame:
    """An encoder learns the helpful share, as two classes. `lead` is over the stacked model."""
    corpus, target = corpus_named(source), Target(is_share=True, least=5)
    corpus.reviews["document"] = corpus.reviews["text"]
    known, test = corpus.known, corpus.rows("test")
    voted, test = known[target.enough(known, 3)], test[target.enough(test)]
    votes, network = target.votes(voted), Network.pretrained(DEFAULT_ENCODER, 2)
    weights = votes.weights / votes.weights.mean()
    targets = np.c_[1 - votes.targets, votes.targets] * weights[:, None]
    deadline = time.monotonic() + 60 * DEFAULT_MINUTES
    fine_tune(network, voted["text"].tolist(), targets, deadline, passes=1)
    alone = 100 * softmax(network.scores(test["text"].tolist()), axis=1)[:, 1]
    stacked = fit_helpfulness(target, known).predict(test["text"])
    guesses = {STACK: stacked, "Encoder alone": alone, "Mean of the two": (stacked + alone) / 2}
    scorer = Contest.of(target, test, guesses, partial(Scorer.of, corpus)).scorer
    return pd.DataFrame(
        {"corpus": corpus.reading.name, "system": name}
        | columns(scorer.estimates(guess))
        | columns(scorer.differences(guess, stacked), "lead_")
        for name, guess in guesses.items()
    ).rename(columns=lambda column: column.replace("_(points)", ""))
