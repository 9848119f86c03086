"""Fit the recommended models, and score them on reviews that they did not learn from."""

from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd

from reviewkit.data.copies import remember
from reviewkit.data.corpus import Corpus
from reviewkit.data.progress import stage
from reviewkit.data.votes import helpfulness_target
from reviewkit.evaluation.helpfulness import STACK, Contest
from reviewkit.evaluation.intervals import Scorer
from reviewkit.evaluation.verdicts import against_baselines
from reviewkit.models.helpfulness_ladder import Ladder
from reviewkit.predictor.encoder.checkpoints import frozen_network
from reviewkit.predictor.encoder.estimator import EncoderModel
from reviewkit.predictor.encoder.scoring import Encoder
from reviewkit.predictor.held_out import scores
from reviewkit.predictor.helpfulness.estimator import fit_helpfulness
from reviewkit.predictor.model import Model
from reviewkit.predictor.stack.estimator import RatingModel
from reviewkit.predictor.stack.scoring import Stack
from reviewkit.text.language import census

# Reviews. Beyond this the head learns from a sample anyway, so only the stack is fitted again. So
# it is after fine-tuning, which would double the time.
ENOUGH_FOR_A_HEAD = 5000


def train(corpus: Corpus, encoder: str | None = None, minutes: float = 0) -> Model:
    """A model of every review. Its `held_out` scores are from before it learned the test ones.

    Without an `encoder` it is the stacked model alone. With `minutes`, the encoder is fine-tuned.
    """
    if encoder and not minutes:
        frozen_network(encoder).memo = {}
    with stage():
        with stage(0.6):
            first = rating_part(corpus.known, encoder, minutes)
        with stage(0.3):
            facts = tested(corpus, first).held_out | {"refitted_reviews": len(corpus.reviews)}
        reviews = corpus.reviews
        if isinstance(first, Encoder) and (minutes or len(reviews) > ENOUGH_FOR_A_HEAD):
            reviews = reviews[reviews["rating"].isin(first.stack.scale)]
            stack = RatingModel().fit(reviews["document"], reviews["rating"]).stack_
            return whole(corpus, reviews, replace(first, stack=stack), facts)
        return whole(corpus, reviews, rating_part(reviews, encoder), facts)


def rating_part(reviews: pd.DataFrame, encoder: str | None, minutes: float = 0) -> Stack | Encoder:
    if encoder is None:
        return RatingModel().fit(reviews["document"], reviews["rating"]).stack_
    return EncoderModel(encoder, minutes).fit(reviews["document"], reviews["rating"]).encoder_


def tested(corpus: Corpus, part: Stack | Encoder) -> Model:
    """The model round a rating `part` that learned from train and validation, with test scores."""
    known, test = corpus.known, corpus.rows("test")
    model = whole(corpus, known, part, {"training_reviews": len(known)})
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


def whole(
    corpus: Corpus, reviews: pd.DataFrame, part: Stack | Encoder, facts: dict[str, Any]
) -> Model:
    """Add what else a model keeps to a rating `part` that learned from these reviews."""
    stack, encoder = (part.stack, part) if isinstance(part, Encoder) else (part, None)
    helpfulness = None
    if target := helpfulness_target(corpus.reviews):
        estimator = fit_helpfulness(target, reviews)
        helpfulness, facts = estimator.scorer_, facts | {"helpfulness_mean": estimator.mean_}
    memory, languages = remember(reviews["text"]), census(reviews["document"].tolist())
    return Model(stack, helpfulness, facts, corpus.ends, memory, encoder, census=languages)
