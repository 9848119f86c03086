"""What a model says about one review, or about one product."""

import pandas as pd
from matplotlib.figure import Figure

from reviewkit.plots.theme import BLUE, GREY, ORANGE, canvas
from reviewkit.plots.words import short


def pushes(words: pd.DataFrame, title: str, most: int = 30) -> Figure:
    """A bar for each word, in the order typed. Of a long review, only the strongest."""
    words = words.loc[words["push"].abs().nlargest(most).index.sort_values()]
    figure, [axes] = canvas(title, height=3)
    colors = [BLUE if push > 0 else ORANGE for push in words["push"]]
    axes.bar(range(len(words)), words["push"], color=colors)
    axes.set_xticks(range(len(words)), map(short, words["word"]), rotation=60 * (len(words) > 16))
    axes.axhline(0, color=GREY, linewidth=1)
    axes.set_ylabel("push on the expected rating")
    axes.grid(False, axis="x")
    return figure


def averages(means: pd.DataFrame, title: str) -> Figure:
    """A panel for each column but `rating`, the true mean, and a dot for each product."""
    guesses = means.drop(columns="rating")
    figure, panels = canvas(title, guesses.shape[1], height=3.8, sharex=True, sharey=True)
    ends = [means.min(axis=None), means.max(axis=None)]
    for axes, name in zip(panels, guesses, strict=True):
        axes.plot(ends, ends, color=GREY, linestyle="--", label="predicted = true")
        axes.plot(means["rating"], means[name], "o", markersize=4, alpha=0.7, label="a product")
        axes.set(xlabel="true mean rating", ylabel=f"mean {name}")
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=2)
    return figure
