"""Models side by side."""

import pandas as pd
import seaborn
from matplotlib.figure import Figure

from reviewkit.evaluation.intervals import Difference
from reviewkit.plots.labels import Labeller
from reviewkit.plots.letters import legible
from reviewkit.plots.theme import BLUE, GREY, ORANGE, canvas, percent, plain_numbers

VERDICTS = {"better": (BLUE, "o"), "worse": (ORANGE, "s"), "no clear difference": (GREY, "D")}


def intervals(table: pd.DataFrame, title: str, baseline: str | None = None) -> Figure:
    """A panel for each column of estimates or differences, and a 95% interval for each row."""
    figure, panels = canvas(title, table.shape[1], height=1.5 + 0.29 * len(table), sharey=True)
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
        label = f"change in {column}{', in points' * share}" if paired else column
        axes.set_xlabel(f"{label}\n({'higher' if metric.higher_is_better else 'lower'} is better)")
        axes.locator_params("x", nbins=5)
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


def accuracy_against(
    accuracies: pd.Series, costs: pd.Series, label: str, title: str, baseline: str
) -> Figure:
    """Each model's estimate against a time or a speed, on a logarithmic axis."""
    figure, [axes] = canvas(title, height=5.6)
    axes.axhline(accuracies[baseline].value, color=GREY, linestyle="--", label=baseline)
    points = {}
    for name, estimate in accuracies.drop(baseline).items():
        x, y = points[name] = max(costs[name], 0.001), estimate.value
        axes.plot([x, x], [estimate.low, estimate.high], color=BLUE, alpha=0.2)
        axes.plot(x, y, "o", color=BLUE, markersize=5)
    axes.set(xscale="log", xlabel=label, ylabel="test accuracy")
    axes.margins(x=0.25)
    figure.legend(loc="outside lower center")
    plain_numbers(axes.xaxis)
    percent(axes.yaxis)

    labeller = Labeller(figure, axes)
    for point in points.values():
        labeller.avoid(point)
    offsets = [(x, sign * y) for y in range(0, 200, 6) for sign in (1, -1) for x in (8, -8)]
    for name, point in points.items():
        placed = labeller.place(name, point, offsets, size=8.5)
        if placed and placed.xyann[1]:  # It had to move, so a line leads back to its point.
            line = {"arrowstyle": "-", "color": GREY, "lw": 0.6, "shrinkA": 0}
            axes.annotate("", point, placed.xyann, textcoords="offset points", arrowprops=line)
    return figure


def shares_right(shares: pd.DataFrame, title: str) -> Figure:
    """A table of shares: blue above the half that a guess gets, and orange below it."""
    figure, [axes] = canvas(title, height=1.7 + 0.3 * len(shares))
    seaborn.heatmap(
        shares,
        annot=True,
        fmt=".0%",
        annot_kws={"size": 8},
        cmap=seaborn.blend_palette([ORANGE, "white", BLUE], as_cmap=True),
        vmin=0,
        vmax=1,
        cbar=False,
        linewidths=1,
        yticklabels=True,
        ax=axes,
    )
    axes.set_xticklabels(shares.columns, rotation=40, ha="right", rotation_mode="anchor")
    axes.tick_params(labelsize=8.5, length=0)
    axes.grid(False)
    return figure
