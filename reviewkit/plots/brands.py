"""What is said of each brand."""

import pandas as pd
from matplotlib.figure import Figure

from reviewkit.plots.theme import BLUE, GREY, ORANGE, canvas, legible


def brands(summary: pd.DataFrame, labelled: pd.Series, title: str) -> Figure:
    """Each brand's `net sentiment`, from `low` to `high`, beside the one that people `labelled`."""
    figure, [axes] = canvas(title, height=1.7 + 0.29 * len(summary))
    rows = summary.sort_values("net sentiment")
    places = range(len(rows))
    axes.hlines(places, rows["low"], rows["high"], color=BLUE)
    axes.plot(rows["net sentiment"], places, "o", color=BLUE, label="the model, with 95% interval")
    axes.plot(labelled[rows.index], places, "D", color=ORANGE, label="people's labels")
    axes.axvline(0, color=GREY, linewidth=1)
    axes.set_yticks(places, map(legible, rows.index))
    axes.set(xlabel="net sentiment: the positive share minus the negative share", xlim=(-1, 1))
    axes.margins(y=0.1)
    axes.legend(loc="lower right")
    return figure
