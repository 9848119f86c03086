"""A score against a setting, or against the work done; and a rating or a theme over time."""

from collections.abc import Sequence
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter
from matplotlib.figure import Figure

from reviewkit.evaluation.sweeps import Sweep
from reviewkit.plots.theme import BLUE, GREY, ORANGE, canvas, percent, plain_numbers

DOTS = 20  # At most; and each stands for at least so many reviews.


def sweep(
    result: Sweep,
    x: str,
    title: str,
    baseline: Sweep,
    hue: pd.Series | None = None,
    xlabel: str | None = None,
    metrics: Sequence[str] = ("accuracy", "soft RMSE"),
) -> Figure:
    """Validation scores against one setting, with the chosen one ringed. `hue` names the lines."""
    figure, panels = canvas(title, len(metrics))
    table = result.table
    for axes, metric in zip(panels, metrics, strict=True):
        for name, rows in [(None, table)] if hue is None else table.groupby(hue, sort=False):
            axes.plot(rows[x], rows[metric], marker="o", markersize=4, label=name)
        axes.axhline(baseline.best[metric], color=GREY, linestyle="--", label="Majority class")
        axes.plot(result.best[x], result.best[metric], "ko", ms=12, mfc="none", label="chosen")
        axes.set(xscale="log", xlabel=xlabel or x, ylabel=f"validation {metric}")
        axes.margins(y=0.1)
        plain_numbers(axes.xaxis)
        if table[x].nunique() <= 7 and table[x].min() >= 0.01:
            axes.set_xticks(table[x].unique())
        if metric == "accuracy":
            percent(axes.yaxis)
    legend_below(figure, panels[0])
    return figure


def lines(
    table: pd.DataFrame,
    xs: Sequence[str],
    y: str,
    hue: str,
    title: str,
    log: str = "",
    dashes: str | None = None,
    mark: tuple[float, str] | None = None,
) -> Figure:
    """A panel for each of `xs`, and a line for each `hue`. `log` names the logarithmic axes.

    `dashes` names a column of two values, which splits each line into a solid and a dotted one.
    """
    figure, panels = canvas(title, len(xs), height=3.6, sharey=True)
    for axes, x in zip(panels, xs, strict=True):
        for color, (name, rows) in enumerate(table.groupby(hue, sort=False)):
            parts = rows.groupby(dashes, sort=False) if dashes else [("", rows)]
            for style, (kind, part) in zip(["-", ":"], parts, strict=False):
                marker, label = "o" if len(part) < 25 else "", f"{name}: {kind}" if kind else name
                axes.plot(part[x], part[y], f"C{color}{marker}{style}", ms=3.5, label=label)
        if mark:
            axes.axvline(mark[0], color=GREY, linestyle="--", label=mark[1])
        axes.set_xlabel(x)
        if "x" in log:
            axes.set_xscale("log")
            plain_numbers(axes.xaxis)
        elif pd.api.types.is_integer_dtype(table[x]):
            axes.locator_params("x", integer=True)
            axes.xaxis.set_major_formatter("{x:,.0f}")
        if "y" in log:
            axes.set_yscale("log")
            plain_numbers(axes.yaxis)
    panels[0].set_ylabel(y)
    if y == "accuracy":
        percent(panels[0].yaxis)
    legend_below(figure, panels[0])
    return figure


def legend_below(figure: Figure, axes: Axes) -> None:
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=6)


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
