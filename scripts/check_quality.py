"""Fail if the default run's recommended model is clearly worse than the published one, or
misreads very short texts."""

import sys
from pathlib import Path

import pandas as pd

from reviewkit.data.corpus import prepare
from reviewkit.evaluation.metrics import soft_rmse
from reviewkit.evaluation.predictions import Predictions
from reviewkit.evaluation.slices import short_titles, sides
from reviewkit.predictor.general import load_model
from reviewkit.predictor.held_out import predictions
from reviewkit.predictor.model import Model

ROOT = Path(__file__).resolve().parents[1]
PUBLISHED, RUN = ROOT / "data" / "results.csv", ROOT / "build" / "clothing" / "results.csv"
# On the same reviews, other machines and library versions move the scores by far less than this.
ACCURACY_SLACK, RMSE_SLACK = 0.01, 0.01
# On short titles. Each lies two standard errors or so from what the model gets.
LEAST_RIGHT_SIDE, MOST_GIVEN_TOP = 0.87, 0.08


def shortfalls(run: pd.DataFrame, published: pd.DataFrame) -> list[str]:
    [(name, was)] = published[published["chosen"]].iterrows()
    if name not in run.index:
        return [f"The run has no model “{name}”."]
    now = run.loc[name]
    worse = {
        "accuracy": now["accuracy"] < was["accuracy"] - ACCURACY_SLACK,
        "soft_rmse": now["soft_rmse"] > was["soft_rmse"] + RMSE_SLACK,
    }
    return [f"{name}: {m} is {now[m]:.3f}, against {was[m]:.3f}." for m in worse if worse[m]]


def shortfalls_on_titles(model: Model, stack: Model, reviews: pd.DataFrame) -> list[str]:
    """The default data has hardly any reviews of four words or fewer, but many such titles."""
    rows = short_titles(reviews)
    truth = rows["rating"].to_numpy()
    ours, counted = (scored(each, rows["title"].tolist()) for each in (model, stack))
    found = sides(truth, ours)
    faults = {
        "it misses by more than the stack": soft_rmse(truth, ours) > soft_rmse(truth, counted),
        f"it gets {found['right_side']:.0%} on the right side": (
            found["right_side"] < LEAST_RIGHT_SIDE
        ),
        f"it gives {found['complaints_given_top']:.0%} of complaints five stars": (
            found["complaints_given_top"] > MOST_GIVEN_TOP
        ),
    }
    return [f"On short titles, {fault}." for fault, is_so in faults.items() if is_so]


def scored(model: Model, texts: list[str]) -> Predictions:
    scores = model.own_scores(texts, model.stack.read(texts))
    return predictions(scores.filter(regex="^p_").to_numpy(), model.scale)


if __name__ == "__main__":
    found = shortfalls(*(pd.read_csv(path, index_col="model") for path in (RUN, PUBLISHED)))
    model, stack = (load_model(RUN.with_name("model.reviewkit"), fast) for fast in (False, True))
    found += shortfalls_on_titles(model, stack, prepare("clothing").rows("test"))
    sys.exit("\n".join(found) or None)
