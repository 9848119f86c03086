"""Models side by side."""

import pandas as pd
from matplotlib.figure import Figure

from reviewkit.evaluation.intervals import Difference
from reviewkit.plots.theme import BLUE, GREY, ORANGE, WIDTH, canvas, legible, percent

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
