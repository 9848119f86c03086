"""Where one model goes wrong."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
import seaborn
from matplotlib.figure import Figure
from sklearn.metrics import auc, roc_curve

from reviewkit.data.arrays import Array
from reviewkit.evaluation import metrics
from reviewkit.evaluation.predictions import Predictions
from reviewkit.plots.comparisons import PHONE
from reviewkit.plots.distributions import rating_bars
from reviewkit.plots.theme import (
    BLUE,
    GREY,
    ORANGE,
    WIDTH,
    canvas,
    percent,
    rating_colors,
    rating_labels,
)


def misses(truth: Array, models: Mapping[str, Predictions], step: str, title: str) -> Figure:
    """A bar for each model, cut by how many steps its ratings are off. `step` is their name."""
    figure, [axes] = canvas(title, height=1.05 + 0.45 * len(models), width=PHONE)
    gaps = [abs(np.subtract(*metrics.steps(truth, model))).clip(max=2) for model in models.values()]
    shares = np.array([np.bincount(gap, minlength=3) / len(gap) for gap in gaps]).T
    kinds = {"exact": BLUE, f"one {step} off": "#a6d3ee", "further off": ORANGE}
    starts = shares.cumsum(axis=0) - shares
    for (kind, color), share, start in zip(kinds.items(), shares, starts, strict=True):
        if share.any():
            bars = axes.barh(list(models), share, 0.75, start, color=color, label=kind)
            labels = [f"{part:.0%}" if part >= 0.1 else "" for part in share]
            ink = "white" if color in (BLUE, ORANGE) else "black"
            axes.bar_label(bars, labels, label_type="center", color=ink, size=11)
    axes.set(xlim=(0, 1), xticks=[], frame_on=False)
    axes.tick_params(length=0, labelsize=11)
    axes.invert_yaxis()
    axes.grid(False)
    figure.legend(loc="outside lower center", ncols=3, fontsize=11, handlelength=1)
    return figure


def confusion(truth: Array, predictions: Predictions, title: str) -> Figure:
    """Counts, each shaded by its share of the true rating's row."""
    counts = metrics.confusion(truth, predictions)
    width = PHONE if len(counts) <= 6 else WIDTH
    figure, [axes] = canvas(title, height=2.2 + 0.25 * len(counts), width=width)
    labels = rating_labels(predictions.scale)
    seaborn.heatmap(
        counts.div(counts.sum(axis=1).clip(lower=1), axis=0),
        annot=counts,
        fmt=",d",
        annot_kws={"size": 10 if len(counts) <= 11 else 6},
        cmap="Blues",
        vmin=0,
        vmax=1,
        xticklabels=labels,
        yticklabels=labels,
        cbar_kws={"label": "share of the row", "format": "{x:.0%}"},
        ax=axes,
    )
    axes.set(xlabel="predicted rating", ylabel="true rating")
    axes.tick_params(rotation=0)
    axes.grid(False)
    return figure


def recall(truth: Array, predictions: Predictions, title: str) -> Figure:
    figure, [axes] = canvas(title, height=3)
    recalls = metrics.per_rating(truth, predictions)["recall"]
    rating_bars(axes, recalls.fillna(0), ["none" if np.isnan(r) else f"{r:.0%}" for r in recalls])
    overall = metrics.accuracy(truth, predictions)
    axes.axhline(
        overall, color=GREY, linestyle="--", label=f"all reviews: {overall:.0%}", zorder=0.9
    )
    axes.set(xlabel="true rating", ylabel="share predicted exactly", ylim=(0, 1.08))
    figure.legend(loc="outside upper right")
    percent(axes.yaxis)
    return figure


def roc(truth: Array, predictions: Predictions, title: str) -> Figure:
    """A curve for each rating against all the others."""
    assert predictions.probabilities is not None
    figure, [axes] = canvas(title, height=4.2)
    for column, (rating, color) in enumerate(rating_colors(predictions.scale).items()):
        if 0 < np.mean(truth == rating) < 1:
            false, true, _ = roc_curve(truth == rating, predictions.probabilities[:, column])
            axes.plot(false, true, color=color, label=f"{rating:g}: area {auc(false, true):.2f}")
    axes.plot([0, 1], [0, 1], color=GREY, linestyle="--", label="chance: area 0.50")
    axes.set(
        xlabel="share of other reviews flagged", ylabel="share of this rating's reviews flagged"
    )
    axes.set_aspect(0.8)
    axes.legend(title="rating", loc="center left", bbox_to_anchor=(1, 0.5))
    percent(axes.xaxis)
    percent(axes.yaxis)
    return figure


def calibration(truth: Array, predictions: Predictions, title: str) -> Figure:
    figure, [axes] = canvas(title, height=3.9)
    bands = metrics.calibration(truth, predictions)
    axes.plot([0, 1], [0, 1], color=GREY, linestyle="--", label="as sure as it should be")
    sizes = 8 + 170 * bands["reviews"] / bands["reviews"].max()
    axes.plot(bands["confidence"], bands["accuracy"], linewidth=1)
    axes.scatter(bands["confidence"], bands["accuracy"], sizes, label="the model (area: reviews)")
    axes.set(xlabel="probability given to the likeliest rating", ylabel="share right", aspect=0.8)
    axes.legend(loc="center left", bbox_to_anchor=(1, 0.5))
    percent(axes.xaxis)
    percent(axes.yaxis)
    return figure


def tenths(groups: pd.DataFrame, quantity: str, title: str) -> Figure:
    """Groups of reviews: each one's mean prediction, and its observed mean and middle half."""
    figure, [axes] = canvas(title, height=3.7)
    predicted = groups["predicted"]
    axes.vlines(predicted, groups["low"], groups["high"], alpha=0.3, lw=5, label="middle half")
    axes.plot(predicted, groups["observed"], "o", label="mean of a tenth of the reviews")
    ends = [predicted.min(), predicted.max()]
    axes.plot(ends, ends, color=GREY, linestyle="--", label="observed = predicted")
    axes.set(xlabel=f"predicted {quantity}", ylabel=f"observed {quantity}")
    figure.legend(loc="outside lower center", ncols=3)
    return figure
