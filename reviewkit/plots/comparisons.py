"""Things side by side: models, kinds of mistake, ratings and words."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
import seaborn
from matplotlib.axes import Axes
from matplotlib.container import BarContainer
from matplotlib.figure import Figure

from reviewkit.data.arrays import Array
from reviewkit.evaluation import metrics
from reviewkit.evaluation.intervals import Difference
from reviewkit.evaluation.predictions import Predictions
from reviewkit.plots.theme import (
    BLUE,
    GREY,
    ORANGE,
    WIDTH,
    canvas,
    legible,
    percent,
    rating_colors,
    rating_labels,
    short,
)

PHONE = 4.8  # The widest figure, in inches, whose labels can be read on a phone.
VERDICTS = {"better": (BLUE, "o"), "worse": (ORANGE, "s"), "no clear difference": (GREY, "D")}


def intervals(
    table: pd.DataFrame, title: str, baseline: str | None = None, width: float = WIDTH
) -> Figure:
    """A panel for each column of estimates or differences, and a 95% interval for each row."""
    height = 1.5 + 0.29 * len(table)
    figure, panels = canvas(title, table.shape[1], height, width=width, sharey=True)
    paired = isinstance(table.iloc[0, 0], Difference)
    for axes, column in zip(panels, table, strict=True):
        for row, (name, estimate) in enumerate(table[column].items()):
            color, marker = (GREY if name == baseline else BLUE), "o"
            if paired:
                color, marker = VERDICTS[estimate.verdict]
            axes.plot([estimate.low, estimate.high], [row, row], color=color)
            axes.plot(estimate.value, row, color=color, marker=marker, markersize=5.5)
        if paired or baseline:
            level = 0 if paired else table.loc[baseline, column].value
            axes.axvline(level, color=GREY, linestyle="--", linewidth=1)
        metric = table[column].iloc[0].metric
        share = metric.format.endswith("%")
        label = f"change in {column}{', in points' if share else ''}" if paired else column
        axes.set_xlabel(f"{label}\n({'higher' if metric.higher_is_better else 'lower'} is better)")
        axes.locator_params("x", nbins=5 if width > PHONE else 4)
        if share and paired:
            axes.xaxis.set_major_formatter(lambda x, _: f"{round(100 * x, 6):g}")
        elif share:
            percent(axes.xaxis)
    panels[0].set_yticks(range(len(table)), map(legible, table.index))
    panels[0].set_ylim(len(table) - 0.4, -0.6)
    if paired:
        keys = [panels[0].plot([], [], color=c, marker=m)[0] for c, m in VERDICTS.values()]
        figure.legend(keys, VERDICTS, loc="outside lower center", ncols=3)
    return figure


def shares_right(shares: pd.Series, title: str) -> Figure:
    """A bar for each kind of case: blue above the half that a guess gets, and else orange."""
    figure, [axes] = canvas(title, height=1 + 0.25 * len(shares), width=PHONE)
    colors = [BLUE if share > 0.5 else ORANGE for share in shares]
    bars = axes.barh(shares.index, shares, color=colors)
    white = {"facecolor": "white", "edgecolor": "none", "pad": 0.5}
    axes.bar_label(bars, fmt="{:.0%}", padding=3, size=9, bbox=white)
    axes.axvline(0.5, color=GREY, linestyle="--", linewidth=1)
    axes.set(xlim=(0, 1.16), xticks=[0, 0.5, 1], xlabel="share right (a guess gets 50%)")
    axes.invert_yaxis()
    axes.grid(False)
    percent(axes.xaxis)
    return figure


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


def rating_shares(shares: pd.Series, ylabel: str, title: str) -> Figure:
    """A bar for each rating, in that rating's colour."""
    figure, [axes] = canvas(title, height=3)
    colors = list(rating_colors(shares.index).values())
    drawn = axes.bar(rating_labels(shares.index), shares.fillna(0), color=colors)
    axes.bar_label(drawn, ["none" if np.isnan(share) else f"{share:.0%}" for share in shares])
    axes.set(xlabel="rating", ylabel=ylabel)
    axes.margins(y=0.12)
    axes.grid(False, axis="x")
    percent(axes.yaxis)
    return figure


def bars(
    axes: Axes, values: pd.Series, xlabel: str, color: Any = BLUE, letters: int = 20
) -> BarContainer:
    """A bar across for each value, from the top down, with a legible label of at most `letters`."""
    drawn = axes.barh(range(len(values)), values, color=color)
    axes.set_yticks(range(len(values)), [short(label, letters) for label in values.index])
    axes.set(xlabel=xlabel, ylim=(len(values) - 0.4, -0.6))
    axes.margins(x=0.1)
    axes.grid(False, axis="y")
    return drawn
