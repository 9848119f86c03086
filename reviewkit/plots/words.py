"""Pictures of words. Weights come as a table with a row for each word, a column for each rating."""

import pandas as pd
from matplotlib import font_manager
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from wordcloud import WordCloud

from reviewkit.plots.theme import canvas, rating_colors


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
    font = font_manager.findfont("DejaVu Sans")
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
                margin=9,
                max_font_size=76,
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


def short(word: str) -> str:
    return word if len(word) <= 20 else f"{word[:19]}…"
