"""A rating or a theme over time, before and after a change."""

import pandas as pd
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter
from matplotlib.figure import Figure

from reviewkit.plots.theme import BLUE, GREY, ORANGE, canvas, percent


def change(
    periods: pd.Series, values: pd.Series, date: pd.Timestamp, title: str, label: str
) -> Figure:
    """Each dot is a run of periods with enough reviews. The lines are the means on either side."""
    figure, [axes] = canvas(title, height=2.3, width=4.2)
    for side, color, name in (periods < date, BLUE, "before"), (periods >= date, ORANGE, "since"):
        rows = pd.DataFrame({"period": periods[side], "value": values[side].astype(float)})
        runs = (rows["period"].rank(method="min") - 1) // max(20, len(periods) // 20)
        dots = rows.groupby(runs).mean()
        axes.plot(dots["period"], dots["value"], "o", color=GREY, markersize=3.5)
        ends = sorted([date, periods.min() if name == "before" else periods.max()])
        axes.plot(ends, [rows["value"].mean()] * 2, "|-", color=color, linewidth=2, label=name)
    axes.xaxis.set_major_locator(locator := AutoDateLocator(minticks=2, maxticks=7))
    axes.xaxis.set_major_formatter(ConciseDateFormatter(locator, show_offset=False))
    axes.set_ylabel(label)
    figure.legend(loc="outside right center", handlelength=1)
    if values.dtype == bool:
        percent(axes.yaxis)
    return figure
