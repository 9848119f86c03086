"""Pictures of words."""

from typing import Any

import pandas as pd
from matplotlib import font_manager
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize, to_hex
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox
from wordcloud import WordCloud

from reviewkit.plots.theme import FONT, RATING_SHADES, canvas, rating_colors, short

# Where a label may stand, nearest first: its side that touches the point, and points above it.
SPOTS = [
    (side, up) for up in sorted(range(-65, 66, 13), key=abs) for side in ("center", "left", "right")
]


def clouds(weights: pd.DataFrame, title: str, top: int = 45) -> Figure:
    """A cloud for each rating (a column), of the words with the largest positive weights."""
    figure, panels = canvas(title, weights.shape[1], height=2.4)
    figure.set_layout_engine("constrained", wspace=0.07, hspace=0.06)
    font = font_manager.findfont(FONT)
    for axes, (rating, color) in zip(panels, rating_colors(weights.columns).items(), strict=True):
        axes.set_title(f"rating {rating:g}")
        axes.set_axis_off()
        best = weights[rating].nlargest(top)
        if sizes := {short(word): weight for word, weight in best.items() if weight > 0}:
            cloud = WordCloud(
                font,
                width=420,
                height=310,
                background_color="white",
                color_func=lambda *_, color=color, **__: to_hex(color),
                prefer_horizontal=1,
                margin=16,
                max_font_size=68,
                min_font_size=11,
                random_state=0,
            )
            axes.imshow(cloud.generate_from_frequencies(sizes).to_array())
    return figure


def word_map(places: pd.DataFrame, ratings: pd.Series, title: str) -> Figure:
    """Each word near its coordinates, coloured by `ratings`. One that finds no room is left out."""
    figure, [axes] = canvas(title, height=5)
    shades = ScalarMappable(Normalize(ratings.min(), ratings.max()), RATING_SHADES)
    figure.colorbar(shades, ax=axes, shrink=0.7, label="mean rating of the reviews that use it")
    axes.update_datalim(places.to_numpy())
    axes.autoscale_view()
    axes.margins(0.1, 0.2)
    axes.set_axis_off()
    figure.draw_without_rendering()
    figure.set_layout_engine("none")  # Or the labels would move after they have been measured.
    taken: list[Bbox] = []
    for word, (x, y) in places.iterrows():
        style: dict[str, Any] = {
            "color": shades.to_rgba(ratings[word]),
            "size": 10.5,
            "va": "center",
        }
        label = axes.annotate(short(word), (x, y), (0, 0), textcoords="offset points", **style)
        for side, up in SPOTS:
            label.set(horizontalalignment=side, position=(0, up))
            box = label.get_window_extent().padded(2.5, 0)
            is_inside = all(axes.bbox.contains(*corner) for corner in box.corners())
            if is_inside and not box.count_overlaps(taken):
                taken.append(box)
                break
        else:
            label.remove()
    return figure
