"""A rating or a theme over time, before and after a change."""

from typing import Any

import pandas as pd
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter
from matplotlib.figure import Figure

from reviewkit.plots.theme import BLUE, GREY, ORANGE, canvas, percent

DOTS = 20  # At most; and each stands for at least so many reviews.


def change(dates: pd.Series, values: pd.Series, alert: dict[str, Any], title: str) -> Figure:
    """Each dot is a run of reviews. The lines are the two means that the alert compares."""
    figure, [axes] = canvas(title, height=2.3, width=4.2)
    runs = pd.qcut(dates.rank(method="first"), max(2, min(DOTS, len(dates) // DOTS)), labels=False)
    dots = pd.DataFrame({"date": dates, "value": values}).groupby(runs).mean()
    axes.plot(dots["date"], dots["value"], "o", color=GREY, markersize=3.5)
    for prefix, color, name in ("other_", BLUE, "earlier"), ("", ORANGE, "later"):
        span, mean = [alert[f"{prefix}start"], alert[f"{prefix}end"]], alert[f"{prefix}rate"]
        axes.plot(span, [mean, mean], "|-", color=color, linewidth=2, label=name)
    axes.xaxis.set_major_locator(locator := AutoDateLocator(minticks=2, maxticks=6))
    axes.xaxis.set_major_formatter(ConciseDateFormatter(locator, show_offset=False))
    axes.set_ylabel("share of reviews" if values.dtype == bool else "average rating")
    figure.legend(loc="outside right center", handlelength=1)
    if values.dtype == bool:
        percent(axes.yaxis)
    return figure
