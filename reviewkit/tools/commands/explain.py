"""What a model says about one review, and why."""

import pandas as pd

from reviewkit.data.errors import DataError
from reviewkit.predictor.model import OTHER_LANGUAGES, Model

MOST_WORDS = 6  # About as many as fit on a terminal's line.
LEAST_PUSH = 0.005  # A smaller one would be printed as 0.00.
CANNOT_TELL = "The model cannot tell: this text holds nothing that it can read."


def explain(model: Model, text: str) -> str:
    if not text.strip():
        raise DataError("The review is empty. Give its text in quotes.")
    scores, words = model.predict([text]).iloc[0], model.explain(text)
    if model.unlearned_language([text])[0]:
        return f"The model cannot tell: it did not learn this text's language. {OTHER_LANGUAGES}"
    if scores.isna().all():
        return CANNOT_TELL
    lines = facts(model, scores)
    if words["push"].any():
        lines["Pushed up"] = strongest(words[words["push"] >= LEAST_PUSH])
        lines["Pushed down"] = strongest(words[words["push"] <= -LEAST_PUSH])
    else:
        lines["Words"] = "none that the model knows, so these are the base rates"
    lines["Model"] = model.name
    return "\n".join(f"{name:12} {value}" for name, value in lines.items())


def facts(model: Model, scores: pd.Series) -> dict[str, str]:
    rating = scores["predicted_rating"]
    chance, expected = scores[f"p_{rating:g}"], scores["expected_rating"]
    lines = {
        "Stars": (
            f"{rating:g} of {model.ends[1]:g} ({chance:.0%} likely; expected {expected:.1f})"
        ),
        "90% range": worded_range(scores["rating_low"], scores["rating_high"]),
    }
    return lines | {"Helpfulness": helpfulness(model, scores)}


def worded_range(low: float, high: float) -> str:
    return f"{low:g} only" if low == high else f"{low:g} to {high:g}"


def helpfulness(model: Model, scores: pd.Series) -> str:
    if model.helpfulness is None:
        return "not learned by this model"
    value = scores[model.helpfulness.output]
    figure = (
        f"{value:.0f}% of voters"
        if model.helpfulness.output == "helpfulness"
        else f"{value:.1f} helpful votes expected"
    )
    unbeaten = model.held_out["helpfulness_unbeaten"]
    return f"{figure} (no better than {unbeaten[0]} on held-out reviews)" if unbeaten else figure


def strongest(words: pd.DataFrame) -> str:
    words = words.sort_values("push", key=abs, ascending=False)[:MOST_WORDS]
    return (
        ", ".join(
            f"{w!r} {push:+.2f}" for w, push in zip(words["word"], words["push"], strict=True)
        )
        or "nothing"
    )
