"""Pictures of words. Weights come as a table with a row for each word, a column for each rating."""

from collections.abc import Iterable
from typing import Any

import pandas as pd
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize, to_hex
from matplotlib.figure import Figure
from matplotlib.text import Annotation
from matplotlib.transforms import Bbox
from wordcloud import WordCloud

from reviewkit.plots.theme import FONT, RATING_SHADES, canvas, legible, rating_colors


def frequent_words(counts: dict[str, pd.Series], title: str, top: int = 20) -> Figure:
    """A panel of the most frequent tokens for each way of counting."""
    figure, panels = canvas(title, len(counts), height=4.4)
    for axes, (name, series) in zip(panels, counts.items(), strict=True):
        best = series.nlargest(top)[::-1]
        axes.barh(range(len(best)), best, tick_label=list(map(short, best.index)))
        axes.set(title=name, xlabel="occurrences")
        axes.margins(y=0.01)
        axes.grid(False, axis="y")
    return figure


def clouds(weights: pd.DataFrame, title: str, top: int = 45) -> Figure:
    """A cloud for each rating, of the words with the largest positive weights."""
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


def word_weights(weights: pd.DataFrame, title: str, top: int = 10) -> Figure:
    """A panel for each rating, of the terms with the largest weights."""
    figure, panels = canvas(title, weights.shape[1], height=2.8)
    for axes, (rating, color) in zip(panels, rating_colors(weights.columns).items(), strict=True):
        best = weights[rating].dropna().nlargest(top)[::-1]
        axes.barh(range(len(best)), best, color=color)
        axes.set_yticks(range(len(best)), list(map(short, best.index)))
        axes.set(title=f"rating {rating:g}", xlabel="weight")
        axes.grid(False, axis="y")
    return figure


def word_map(places: pd.DataFrame, ratings: pd.Series, title: str) -> Figure:
    """Each word near its coordinates, coloured by `ratings`. One that finds no room is left out."""
    figure, [axes] = canvas(title, height=5)
    shades = ScalarMappable(Normalize(ratings.min(), ratings.max()), RATING_SHADES)
    figure.colorbar(shades, ax=axes, shrink=0.7, label="mean rating of the reviews that use it")
    axes.update_datalim(places.to_numpy())
    axes.autoscale_view()
    axes.margins(0.1)
    axes.set_axis_off()
    labeller = Labeller(figure, axes)
    offsets = [(across, up) for up in (0, 13, -13, 26, -26, 39, -39) for across in (0, 2, -2)]
    for word, (x, y) in places.iterrows():
        labeller.place(short(word), (x, y), offsets, color=shades.to_rgba(ratings[word]), size=10.5)
    return figure


def short(word: str) -> str:
    word = legible(word)
    return word if len(word) <= 20 else f"{word[:19]}…"


class Labeller:
    """Fixes the figure's layout, so finish everything else first."""

    def __init__(self, figure: Figure, axes: Axes) -> None:
        figure.draw_without_rendering()
        figure.set_layout_engine("none")
        self.axes = axes
        self.taken: list[Bbox] = []

    def place(
        self,
        text: str,
        point: tuple[float, float],
        offsets: Iterable[tuple[int, int]],
        **style: Any,
    ) -> Annotation | None:
        """Write the text at the first offset, in points, that is clear, if any is."""
        label = self.axes.annotate(
            text, point, (0, 0), textcoords="offset points", va="center", **style
        )
        for across, up in offsets:
            label.set_position((across, up))
            label.set_horizontalalignment("left" if across > 0 else "right" if across else "center")
            box = label.get_window_extent().padded(2.5, 0)
            inside = self.axes.bbox.x0 <= box.x0 and box.x1 <= self.axes.bbox.x1
            if inside and not box.count_overlaps(self.taken):
                self.taken.append(box)
                return label
        label.remove()
        return None
