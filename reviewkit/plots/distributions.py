"""How reviews, and probability, are spread."""

from collections.abc import Mapping

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from reviewkit.data.arrays import Array
from reviewkit.evaluation.predictions import Predictions
from reviewkit.plots.theme import canvas, legible, percent, rating_colors, rating_labels


def rating_counts(ratings: pd.Series, title: str) -> Figure:
    figure, [axes] = canvas(title, height=3)
    counts = ratings.value_counts().sort_index()
    rating_bars(axes, counts, [f"{count / len(ratings):.0%}" for count in counts])
    axes.set_ylabel("reviews")
    return figure


def probabilities(predictions: Predictions, title: str) -> Figure:
    """The first review's probability of each rating."""
    assert predictions.probabilities is not None
    figure, [axes] = canvas(title, height=2.6)
    chances = pd.Series(predictions.probabilities[0], index=predictions.scale)
    rating_bars(axes, chances, [f"{chance:.1%}" for chance in chances])
    axes.set_ylabel("probability")
    percent(axes.yaxis)
    return figure


def by_rating(
    measures: Mapping[str, pd.Series], ratings: pd.Series, scale: Array, title: str
) -> Figure:
    """A panel for each measure: each rating's middle half as a box, and its mean as a dot."""
    figure, panels = canvas(title, len(measures), across=3 if len(scale) <= 6 else 2, height=3.2)
    for axes, (name, values) in zip(panels, measures.items(), strict=True):
        groups = [values[ratings == rating].dropna().astype(float) for rating in scale]
        boxes = axes.boxplot(
            groups,
            tick_labels=rating_labels(scale),
            whis=(10, 90),
            widths=0.65,
            showfliers=False,
            patch_artist=True,
            showmeans=True,
            medianprops={"color": "white"},
            meanprops={"marker": "o", "markerfacecolor": "white", "markeredgecolor": "black"},
        )
        for box, color in zip(boxes["boxes"], rating_colors(scale).values(), strict=True):
            box.set(facecolor=color, edgecolor=color)
        axes.set(xlabel="rating", ylabel=name)
        axes.grid(False, axis="x")
    return figure


def histogram(values: pd.Series, xlabel: str, title: str) -> Figure:
    """Small counts get a bar each, and the rare large ones share the last."""
    figure, [axes] = canvas(title, height=2.8)
    last = int(values.quantile(0.98)) + 1
    if last <= 50 and (values % 1 == 0).all():
        counts = values.clip(upper=last).value_counts()
        axes.bar(counts.index, counts)
        axes.locator_params("x", integer=True)
        xlabel += f" (the last bar is {last} or more)" if values.max() > last else ""
    else:
        axes.hist(values, bins=20, rwidth=0.9)
    axes.set(xlabel=xlabel, ylabel="reviews")
    return figure


def shares(counts: pd.Series, title: str) -> Figure:
    """A bar for each whole percentage, with the simple fractions named."""
    figure, [axes] = canvas(title, height=3)
    axes.bar(counts.index, counts, width=0.9)
    for share, name in {0: "none", 33: "1/3", 50: "1/2", 67: "2/3", 75: "3/4", 100: "all"}.items():
        axes.text(share, counts.get(share, 0), name, ha="center", va="bottom")
    axes.set(xlabel="helpful share, in %", ylabel="voted reviews")
    axes.margins(y=0.1)
    return figure


def bars(table: pd.DataFrame, title: str) -> Figure:
    """A panel for each column, and a bar for each row."""
    figure, panels = canvas(title, table.shape[1], height=2.8)
    for axes, column in zip(panels, table, strict=True):
        axes.bar_label(axes.bar(table.index, table[column]), fmt="%.1f", size=9)
        axes.set(xlabel=table.index.name, ylabel=column)
        axes.tick_params("x", labelsize=8.5)
        axes.margins(y=0.12)
        axes.grid(False, axis="x")
    return figure


def ranked(values: pd.Series, xlabel: str, title: str, form: str = "%.3f") -> Figure:
    """A bar across for each value, from the top down."""
    figure, [axes] = canvas(title, height=1.2 + 0.36 * len(values))
    drawn = axes.barh(range(len(values)), values, tick_label=list(map(legible, values.index)))
    axes.bar_label(drawn, fmt=form, padding=3)
    axes.set(xlabel=xlabel, ylim=(len(values) - 0.4, -0.6))
    axes.margins(x=0.1)
    axes.grid(False, axis="y")
    return figure


def rating_bars(axes: Axes, heights: pd.Series, labels: list[str]) -> None:
    colors = list(rating_colors(heights.index).values())
    axes.bar_label(axes.bar(rating_labels(heights.index), heights, color=colors), labels)
    axes.set_xlabel("rating")
    axes.margins(y=0.12)
    axes.grid(False, axis="x")
