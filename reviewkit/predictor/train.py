"""Fit the recommended models, and score them on reviews that they did not learn from."""

from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd

from reviewkit.data.corpus import Corpus
from reviewkit.data.votes import helpfulness_target
from reviewkit.evaluation.helpfulness import STACK, Contest
from reviewkit.evaluation.intervals import Scorer
from reviewkit.evaluation.verdicts import against_baselines
from reviewkit.models.helpfulness_ladder import Ladder
from reviewkit.predictor.encoder.estimator import EncoderModel
from reviewkit.predictor.encoder.scoring import Encoder
from reviewkit.predictor.held_out import scores
from reviewkit.predictor.helpfulness.estimator import fit_helpfulness
from reviewkit.predictor.memory import remember
from reviewkit.predictor.model import Model
from reviewkit.predictor.stack.estimator import RatingModel


def fit_encoder(corpus: Corpus, name: str, minutes: float) -> Encoder:
    known = corpus.known
    return EncoderModel(name, minutes).fit(known["document"], known["rating"]).encoder_


def train(corpus: Corpus, encoder: Encoder | None = None) -> Model:
    """A model of every review. Its `held_out` scores are from before it learned the test ones."""
    facts = tested(corpus, encoder).held_out
    model = fitted(corpus, corpus.reviews, encoder)
    return replace(model, held_out=facts | {"refitted_reviews": len(corpus.reviews)})


def tested(corpus: Corpus, encoder: Encoder | None = None) -> Model:
    """A model of train and validation, with its scores on the test reviews.

    An `encoder` must have been fitted on train and validation too.
    """
    known, test = corpus.known, corpus.rows("test")
    model = fitted(corpus, known, encoder)
    found, pairs = model.pairs(model.stack.read(test["document"].tolist()))
    facts = model.held_out | scores(model, test, corpus.split.by_product)
    facts |= {"split": corpus.split.method, "familiarity": found / max(pairs, 1)}
    if model.helpfulness and (target := helpfulness_target(corpus.reviews)):
        guesses = Ladder(target, known, test).baselines()
        guesses[STACK] = model.helpfulness.predict(test["document"].tolist())
        scorer = partial(Scorer.of, corpus)
        beaten = Contest.of(target, test, guesses, scorer).beaten()
        facts["helpfulness_summary"] = against_baselines(beaten)
        facts["helpfulness_unbeaten"] = [name for name in beaten if not beaten[name]]
    return replace(model, held_out=facts)


def fitted(corpus: Corpus, reviews: pd.DataFrame, encoder: Encoder | None) -> Model:
    if encoder:  # The network's outputs are the ratings that it saw.
        reviews = reviews[reviews["rating"].isin(encoder.stack.scale)]
    stack = RatingModel().fit(reviews["document"], reviews["rating"]).stack_
    facts: dict[str, Any] = {"training_reviews": len(reviews)}
    helpfulness = None
    if target := helpfulness_target(corpus.reviews):
        estimator = fit_helpfulness(target, reviews)
        helpfulness, facts["helpfulness_mean"] = estimator.scorer_, estimator.mean_
    memory, encoder = remember(reviews["text"]), encoder and replace(encoder, stack=stack)
    return Model(stack, helpfulness, facts, corpus.ends, memory, encoder)
