"""A model's scores on reviews that it did not learn from, beside guesses that ignore the text."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from reviewkit.data.arrays import Array
from reviewkit.data.split import product_groups
from reviewkit.data.table import documents
from reviewkit.data.votes import ANY_SHARE, COUNT, FEWEST_SCORED, SURE_SHARE
from reviewkit.evaluation.helpfulness import metrics
from reviewkit.evaluation.intervals import Scorer
from reviewkit.evaluation.metrics import HEADLINE, calibration_error
from reviewkit.evaluation.predictions import Predictions
from reviewkit.evaluation.verdicts import against_guess
from reviewkit.predictor.model import Model

UNITS = {"helpfulness": "points", "expected_helpful_votes": "votes"}


def scores(model: Model, reviews: pd.DataFrame, by_product: bool) -> dict[str, Any]:
    """Plain numbers, as the model file keeps them."""
    # Every review counts, so one that it cannot read must not drop out of its scores.
    census = model.census if model.multilingual else None  # Else no text's language matters.
    found = replace(model, abstains=False, census=census).predict(documents(reviews))
    truth = reviews["rating"].to_numpy()
    groups = product_groups(reviews).to_numpy() if by_product else np.arange(len(reviews))
    ours = predictions(found.filter(regex="^p_").to_numpy(), model.scale)
    usual = predictions(np.tile(model.stack.base_rates, (len(truth), 1)), model.scale)
    scorer = Scorer(truth, groups, HEADLINE)
    rating = table(scorer, {"model": ours, "majority class": usual})
    facts = {
        "verdict": against_guess(scorer.differences(ours, usual), len(reviews)),
        "model": model.name,
        "reviews": len(reviews),
        "rating": rating,
        "calibration_error": calibration_error(truth, ours),
        "range_coverage": float(
            ((found["rating_low"] <= truth) & (truth <= found["rating_high"])).mean()
        ),
        "true_mean": float(truth.mean()),
        "expected_mean": float(ours.expected.mean()),
    }
    if model.helpfulness is None:
        return facts
    output = model.helpfulness.output
    for target in [SURE_SHARE, ANY_SHARE] if output == "helpfulness" else [COUNT]:
        if (
            set(target.columns) <= set(reviews)
            and (rows := target.enough(reviews)).sum() >= FEWEST_SCORED
        ):
            scorer = Scorer(
                target.votes(reviews).values[rows], groups[rows], metrics(UNITS[output])
            )
            constant = np.full(rows.sum(), model.held_out["helpfulness_mean"])
            guesses = {"model": found[output].to_numpy()[rows], "constant": constant}
            subject = f"The {target.name} of {rows.sum():,} {target.reviews()}"
            return facts | {"helpfulness": table(scorer, guesses), "helpfulness_subject": subject}
    return facts


def predictions(probabilities: Array, scale: Array) -> Predictions:
    return Predictions(
        scale, scale[probabilities.argmax(axis=1)], probabilities @ scale, probabilities
    )


def table(scorer: Scorer, models: dict[str, Any]) -> dict[str, dict[str, list[float]]]:
    """Each score that exists, with the ends of its 95% interval."""
    scorer.draws(models.values())  # Together, they share the work of resampling.
    return {
        name: {
            metric: [float(x) for x in (e.value, e.low, e.high)]
            for metric, e in scorer.estimates(guesses).items()
            if np.isfinite([e.value, e.low, e.high]).all()
        }
        for name, guesses in models.items()
    }
