"""Fit the recommended models, and score them on reviews that they did not learn from."""

from dataclasses import replace

from reviewkit.commands.evaluate import scores
from reviewkit.data.corpus import Corpus
from reviewkit.data.documents import documents
from reviewkit.helpfulness.ladder import stack
from reviewkit.helpfulness.target import helpfulness_target
from reviewkit.models.rating import RatingModel
from reviewkit.models.vote_top import unbeaten
from reviewkit.scoring.model import Model


def train(corpus: Corpus) -> Model:
    """It learns from train and validation, so its `held_out` scores are its very own."""
    reviews = corpus.reviews.assign(document=documents(corpus.reviews))
    known, test = reviews[reviews["split"] != "test"], reviews[reviews["split"] == "test"]
    rater = RatingModel().fit(known["document"], known["rating"]).rater_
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
    model = Model(rater, helper, facts)
    found, pairs = model.pairs(rater.read(test["document"].tolist()))
    facts = (
        facts
        | scores(model, test, corpus.split.by_product)
        | {"familiarity": found / max(pairs, 1)}
    )
    return replace(model, held_out=facts)
