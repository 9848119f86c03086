"""What is said of each brand."""

import pandas as pd
from matplotlib.figure import Figure

from reviewkit.plots.letters import legible
from reviewkit.plots.theme import BLUE, GREY, ORANGE, canvas, percent


def brands(summary: pd.DataFrame, title: str) -> Figure:
    """A row for each brand: its `share` of the `mentions`, and its `net sentiment`."""
    figure, (left, right) = canvas(title, 2, height=1.3 + 0.29 * len(summary), sharey=True)
    places, net = range(len(summary)), summary["net sentiment"]
    left.bar_label(left.barh(places, summary["share"], color=GREY), summary["mentions"], padding=3)
    left.set_yticks(places, map(legible, summary.index))
    left.set(xlabel="share of mentions, with their number", ylim=(len(summary) - 0.4, -0.6))
    left.margins(x=0.12)
    percent(left.xaxis)
    bars = right.barh(places, net, color=[BLUE if value > 0 else ORANGE for value in net])
    right.bar_label(bars, fmt="%+.2f", padding=3)
    right.axvline(0, color=GREY, linewidth=1)
    right.set(xlabel="net sentiment: positive share minus negative", xlim=(-1, 1))
    for axes in (left, right):
        axes.locator_params("x", nbins=5)
        axes.grid(False, axis="y")
    return figure
