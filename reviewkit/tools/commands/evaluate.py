"""Score a model on rated reviews, beside guesses that ignore the text."""

from typing import Any

import numpy as np
import pandas as pd

from reviewkit.data.errors import DataError
from reviewkit.data.reading.options import Options
from reviewkit.data.split import FEWEST_PRODUCTS
from reviewkit.data.table import Reading, documents, is_same_scale
from reviewkit.evaluation.helpfulness import metrics
from reviewkit.evaluation.intervals import Estimate
from reviewkit.evaluation.metrics import METRICS
from reviewkit.predictor.held_out import UNITS, scores
from reviewkit.predictor.model import OTHER_LANGUAGES, Model

NEARLY_ALL = 0.9  # The few reviews left would be odd ones, such as those dropped as copies.
NO_MEMORY = (
    "This model file is of an older format, and cannot know which reviews it learned from. If any"
    " of these were among them, the scores below are too good. Train it again to be sure."
)
KNOWN = METRICS | {metric.name: metric for unit in UNITS.values() for metric in metrics(unit)}


def unlearned(model: Model, reading: Reading, options: Options) -> pd.DataFrame:
    """The reviews that can test the model: on its scale, and not among those that it learned."""
    check_scale(model, reading.reviews["rating"], options.ends(), reading.name)
    unseen, count = model.unseen(reading.reviews), len(reading.reviews)
    if count - len(unseen) >= NEARLY_ALL * count:
        raise DataError(
            f"The model learned from {count - len(unseen):,} of the {count:,} reviews in"
            f" {reading.name}, so its scores on them would flatter it. Give reviews that it has not"
            " seen, or use the scores that train printed."
        )
    return unseen


def evaluate(model: Model, reviews: pd.DataFrame, left_out: int) -> str:
    by_product = "product" in reviews and reviews["product"].nunique() >= FEWEST_PRODUCTS
    warning = model.strangeness(model.pairs(model.stack.read(documents(reviews)[:20_000].tolist())))
    foreign = model.unlearned_language(documents(reviews).tolist()).sum()
    parts = [
        NO_MEMORY if model.memory is None else "",
        description(scores(model, reviews, by_product)),
        f"Left out: {left_out:,} reviews that the model learned from." if left_out else "",
        f"{foreign:,} of the reviews are in a language that the model did not learn. Its guesses"
        f" for them count above, though predict would give none. {OTHER_LANGUAGES}"
        if foreign
        else "",
        warning,
    ]
    return "\n\n".join(filter(None, parts))


def check_scale(
    model: Model, ratings: pd.Series, stated: tuple[float, float] | None, name: str
) -> None:
    ours, theirs = np.union1d(model.scale, model.ends), np.unique(ratings)
    on_steps = np.isclose((theirs - ours[0]) / np.diff(ours).min() % 1, 0) | np.isin(theirs, ours)
    if not on_steps.all() or not is_same_scale(model.ends, ratings, stated):
        raise DataError(
            f"{name} is on a different scale: its {len(theirs)} ratings run from {theirs[0]:g} to"
            f" {theirs[-1]:g}, and the model's {len(ours)} from {ours[0]:g} to {ours[-1]:g}. If it"
            f" is the same scale, give --scale {ours[0]:g}-{ours[-1]:g}; or train a model on it."
        )


def description(facts: dict[str, Any]) -> str:
    def shown(rows: dict[str, dict[str, list[float]]]) -> str:
        cells = {
            name: {m: str(Estimate(KNOWN[m], *x)) for m, x in row.items()}
            for name, row in rows.items()
        }
        return pd.DataFrame.from_dict(cells, orient="index").fillna("-").to_string()

    lines = [
        facts["verdict"],
        "",
        f"The model is “{facts['model']}”.",
        f"The ratings of {facts['reviews']:,} reviews, with 95% intervals:",
        shown(facts["rating"]),
        (
            f"The 90% range holds {facts['range_coverage']:.1%}. The calibration error is"
            f" {facts['calibration_error']:.3f}."
        ),
        (
            f"The mean rating is {facts['true_mean']:.2f}, and the mean expected rating"
            f" {facts['expected_mean']:.2f}."
        ),
    ]
    if "helpfulness" in facts:
        lines += ["", f"{facts['helpfulness_subject']}:", shown(facts["helpfulness"])]
    if "helpfulness_summary" in facts:
        lines += [facts["helpfulness_summary"]]
    return "\n".join(lines)
