"""The look that every figure shares."""

import math
from collections.abc import Iterable
from functools import cache
from typing import Any

import matplotlib
import matplotlib.rcsetup
import matplotlib.style
import numpy as np
from anyascii import anyascii
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, NullFormatter

WIDTH = 8.5
BLUE, ORANGE, GREEN, PINK, GREY = "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#7a7a7a"
# Viridis without its yellow end, which cannot be read on white.
RATING_SHADES = ListedColormap(matplotlib.colormaps["viridis"](np.linspace(0, 0.78, 200)))

# "default" comes first so that a user's matplotlibrc cannot change the figures.
matplotlib.style.use(
    [
        "default",
        {
            "axes.prop_cycle": matplotlib.rcsetup.cycler(
                color=[BLUE, ORANGE, GREEN, PINK, "#e69f00", "k"]
            ),
            "axes.axisbelow": True,
            "axes.edgecolor": GREY,
            "axes.grid": True,
            "axes.spines.right": False,
            "axes.spines.top": False,
            "axes.titlesize": 10.5,
            "figure.titlesize": 12,
            "figure.titleweight": "bold",
            "grid.color": "#ebebeb",
            "legend.fontsize": 9,
            "legend.frameon": False,
            "savefig.dpi": 130,
            "text.parse_math": False,  # A "$" in a review is a dollar.
        },
    ]
)


FONT = "DejaVu Sans"  # It ships with Matplotlib, so a figure looks the same on every computer.


def canvas(
    title: str,
    panels: int = 1,
    height: float = 3.4,
    across: int = 3,
    width: float = WIDTH,
    **shared: Any,
) -> tuple[Figure, list[Axes]]:
    """A titled figure of panels, at most `across` to a row. `height` is a row's, in inches."""
    rows = math.ceil(panels / across)
    figure = Figure(figsize=(width, height * rows), layout="constrained")
    figure.suptitle(legible(title), x=0.01, ha="left")
    axes = list(figure.subplots(rows, math.ceil(panels / rows), squeeze=False, **shared).flat)
    for spare in axes[panels:]:
        spare.remove()
    return figure, axes[:panels]


def rating_colors(scale: Iterable[float]) -> dict[float, Any]:
    """Ratings from dark purple (lowest) to green, an order that survives colour-blindness."""
    ratings = list(scale)
    colors = RATING_SHADES(np.linspace(0, 1, len(ratings)))
    return dict(zip(ratings, map(tuple, colors), strict=True))


def rating_labels(scale: Iterable[float]) -> list[str]:
    return [f"{rating:g}" for rating in scale]


def percent(axis: Axis) -> None:
    axis.set_major_formatter(FuncFormatter(lambda x, _: f"{round(100 * x, 6):g}%"))


def plain_numbers(axis: Axis) -> None:
    """Label a logarithmic axis 0.01, 0.1, 1, since the theme draws no formulas."""
    axis.set_major_formatter(FuncFormatter(lambda x, _: f"{x:,.0f}" if x >= 1000 else f"{x:g}"))
    axis.set_minor_formatter(NullFormatter())


def legible(text: str) -> str:
    """The text, with each character that the font lacks spelled in Latin letters."""
    return "".join(c if is_drawable(c) else anyascii(c) for c in text) or ("?" if text else "")


def short(text: str, most: int = 20) -> str:
    """The text made legible, and cut to `most` characters."""
    text = legible(text)
    return text if len(text) <= most else f"{text[: most - 1]}…"


def is_drawable(text: str) -> bool:
    return text.isascii() or all(ord(c) in glyphs() or c == "\n" for c in text)


@cache
def glyphs() -> frozenset[int]:
    return frozenset(font_manager.get_font(font_manager.findfont(FONT)).get_charmap())
