"""One theme, and the figures that notebooks share or whose code would bury a lesson."""

from reviewkit.plots.comparisons import (
    PHONE,
    bars,
    confusion,
    intervals,
    misses,
    rating_shares,
    shares_right,
)
from reviewkit.plots.curves import change, lines, sweep
from reviewkit.plots.theme import (
    BLUE,
    GREY,
    ORANGE,
    canvas,
    is_drawable,
    rating_colors,
    rating_labels,
)
from reviewkit.plots.trees import tree
from reviewkit.plots.words import clouds, word_map

__all__ = [
    "BLUE",
    "GREY",
    "ORANGE",
    "PHONE",
    "bars",
    "canvas",
    "change",
    "clouds",
    "confusion",
    "intervals",
    "is_drawable",
    "lines",
    "misses",
    "rating_colors",
    "rating_labels",
    "rating_shares",
    "shares_right",
    "sweep",
    "tree",
    "word_map",
]
