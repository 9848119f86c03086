"""What each theme costs in stars."""

from textwrap import shorten

import pandas as pd
from matplotlib.figure import Figure

from reviewkit.plots.theme import BLUE, GREY, canvas, legible


def costs(themes: pd.DataFrame, title: str) -> Figure:
    """A brief's `themes`, each with its 95% interval."""
    figure, [axes] = canvas(title, height=1.2 + 0.25 * len(themes))
    rows = range(len(themes))
    axes.hlines(rows, themes["stars_lost_low"], themes["stars_lost_high"], color=BLUE)
    axes.plot(themes["stars_lost"], rows, "o", color=BLUE, markersize=5)
    axes.axvline(0, color=GREY, linestyle="--", linewidth=1)
    axes.set_yticks(rows, [shorten(legible(name), 50, placeholder="…") for name in themes["theme"]])
    axes.set(ylim=(len(themes) - 0.4, -0.6), xlabel="what the average rating would gain without it")
    return figure
