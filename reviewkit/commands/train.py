"""Fit the recommended models, and score them on reviews that they did not learn from."""

from dataclasses import replace

from reviewkit.commands.evaluate import scores
from reviewkit.data.corpus import Corpus
from reviewkit.data.documents import documents
from reviewkit.helpfulness.ladder import stack
from reviewkit.helpfulness.target import helpfulness_target
from reviewkit.models.encoder import EncoderModel
from reviewkit.models.rating import RatingModel
from reviewkit.models.vote_top import unbeaten
from reviewkit.scoring.encoder import Encoder
from reviewkit.scoring.model import Model


def fit_encoder(corpus: Corpus, name: str, minutes: float) -> Encoder:
    known = corpus.reviews[corpus.reviews["split"] != "test"]
    return EncoderModel(name, minutes).fit(documents(known), known["rating"]).encoder_


def train(corpus: Corpus, encoder: Encoder | None = None) -> Model:
    """It learns from train and validation, so its `held_out` scores are its very own.

    An `encoder` must have been fitted on those same reviews.
    """
    reviews = corpus.reviews.assign(document=documents(corpus.reviews))
    known, test = reviews[reviews["split"] != "test"], reviews[reviews["split"] == "test"]
    rater = (
        encoder.rater if encoder else RatingModel().fit(known["document"], known["rating"]).rater_
    )
    facts: dict[str, object] = {"training_reviews": len(known), "split": corpus.split.method}
    helper = None
    if target := helpfulness_target(reviews):
        helpfulness = stack(target, known)
        helper = helpfulness.helper_
        facts |= {
            "helpfulness_summary": helpfulness.summary(),
            "helpfulness_mean": helpfulness.mean_,
        }
        facts["helpfulness_unbeaten"] = unbeaten(helpfulness.held_out_)
    model = Model(rater, helper, facts, encoder)
    found, pairs = model.pairs(rater.read(test["document"].tolist()))
    facts = (
        facts
        | scores(model, test, corpus.split.by_product)
        | {"familiarity": found / max(pairs, 1)}
    )
    return replace(model, held_out=facts)
