"""Fit the recommended models, and score them on reviews that they did not learn from."""

from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd

from reviewkit.commands.evaluate import scores
from reviewkit.data.corpus import Corpus
from reviewkit.data.documents import documents
from reviewkit.evaluation.intervals import Scorer
from reviewkit.evaluation.verdicts import against_baselines
from reviewkit.helpfulness.ladder import Ladder, stack
from reviewkit.helpfulness.scores import STACK, Contest
from reviewkit.helpfulness.target import helpfulness_target
from reviewkit.models.encoder import EncoderModel
from reviewkit.models.rating import RatingModel
from reviewkit.scoring.encoder import Encoder
from reviewkit.scoring.memory import remember
from reviewkit.scoring.model import Model


def fit_encoder(corpus: Corpus, name: str, minutes: float) -> Encoder:
    known = corpus.reviews[corpus.reviews["split"] != "test"]
    return EncoderModel(name, minutes).fit(documents(known), known["rating"]).encoder_


def train(corpus: Corpus, encoder: Encoder | None = None) -> Model:
    """A model of every review. Its `held_out` scores are from before it learned the test ones."""
    facts = tested(corpus, encoder).held_out
    model = fitted(corpus, corpus.reviews, encoder)
    return replace(model, held_out=facts | {"refitted_reviews": len(corpus.reviews)})


def tested(corpus: Corpus, encoder: Encoder | None = None) -> Model:
    """A model of train and validation, with its scores on the test reviews.

    An `encoder` must have been fitted on train and validation too.
    """
    reviews = corpus.reviews.assign(document=documents(corpus.reviews))
    known, test = reviews[reviews["split"] != "test"], reviews[reviews["split"] == "test"]
    model = fitted(corpus, known, encoder)
    found, pairs = model.pairs(model.rater.read(test["document"].tolist()))
    facts = model.held_out | scores(model, test, corpus.split.by_product)
    facts |= {"split": corpus.split.method, "familiarity": found / max(pairs, 1)}
    if model.helper and (target := helpfulness_target(reviews)):
        guesses = Ladder(target, known, test).baselines()
        guesses[STACK] = model.helper.predict(test["document"].tolist())
        scorer = partial(Scorer.of, by_product=corpus.split.by_product)
        beaten = Contest.of(target, test, guesses, scorer).beaten()
        facts["helpfulness_summary"] = against_baselines(beaten)
        facts["helpfulness_unbeaten"] = [name for name in beaten if not beaten[name]]
    return replace(model, held_out=facts)


def fitted(corpus: Corpus, reviews: pd.DataFrame, encoder: Encoder | None) -> Model:
    reviews = reviews.assign(document=documents(reviews))
    if encoder:  # The network's outputs are the ratings that it saw.
        reviews = reviews[reviews["rating"].isin(encoder.rater.scale)]
    rater = RatingModel().fit(reviews["document"], reviews["rating"]).rater_
    facts: dict[str, Any] = {"training_reviews": len(reviews)}
    helper = None
    if target := helpfulness_target(corpus.reviews):
        helpfulness = stack(target, reviews)
        helper, facts["helpfulness_mean"] = helpfulness.helper_, helpfulness.mean_
    memory, encoder = remember(reviews["text"]), encoder and replace(encoder, rater=rater)
    return Model(rater, helper, facts, corpus.ends, memory, encoder)
