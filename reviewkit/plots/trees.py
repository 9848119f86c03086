"""A decision tree that a person can read."""

from collections.abc import Collection
from textwrap import fill

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from reviewkit.data.arrays import Array
from reviewkit.models.variance_tree import Node, VarianceTree
from reviewkit.plots.theme import GREY, WIDTH, canvas, legible, rating_colors
from reviewkit.text.tree_features import question

INCHES_A_NODE = 0.9


def tree(
    model: VarianceTree, features: list[str], scale: Array, title: str, marked: Collection[str] = ()
) -> Figure:
    """Questions with "yes" to the right, and a histogram in each leaf. `marked` ones are orange."""
    places = layout(model.root_)
    xs, depths = zip(*places.values(), strict=True)
    width = max(WIDTH, INCHES_A_NODE * (max(xs) - min(xs) + 1.3))
    figure, [axes] = canvas(title, height=0.9 * max(depths) + 1.7, width=width)
    for node, (x, depth) in places.items():
        if not node.children:
            counts = np.zeros(len(scale))
            counts[model.classes_] = node.counts
            draw_leaf(axes, x, depth, counts, scale)
            continue
        feature = features[node.feature]
        box = {"boxstyle": "round", "ec": GREY, "fc": "#f6c9a6" if feature in marked else "#f3f3f3"}
        text = fill(question(legible(feature), node.threshold), 12, break_long_words=False)
        axes.text(x, depth, text, ha="center", va="center", size=9, bbox=box)
        for child, answer in zip(node.children, ["no", "yes"], strict=True):
            end, fork = places[child][0], depth + 0.5
            foot = depth + (1 if child.children else 0.77)
            axes.plot([x, x, end, end], [depth, fork, fork, foot], color=GREY, lw=0.8)
            axes.text(end, fork + 0.12, f" {answer}", va="center", size=8, color=GREY)
    middle, half = (min(xs) + max(xs)) / 2, width / INCHES_A_NODE / 2
    axes.set(xlim=(middle - half, middle + half), ylim=(max(depths) + 0.6, -0.35))
    axes.set_axis_off()
    figure.supxlabel(
        f"A leaf shows its training reviews by rating, {scale[0]:g} (left) to {scale[-1]:g} "
        "(right), over their mean and (number).",
        size=9,
    )
    return figure


def draw_leaf(axes: Axes, x: float, depth: int, counts: Array, scale: Array) -> None:
    step = 0.66 / len(scale)
    lefts = x - 0.33 + step * np.arange(len(scale))
    colors = list(rating_colors(scale).values())
    axes.bar(
        lefts, -0.44 * counts / counts.max(), step * 0.9, depth + 0.24, align="edge", color=colors
    )
    axes.plot([x - 0.33, x + 0.33], [depth + 0.24] * 2, color=GREY, lw=0.5)
    label = f"{counts @ scale / counts.sum():.1f} ({counts.sum():,.0f})"
    axes.text(x, depth + 0.28, label, ha="center", va="top", size=8)


def layout(node: Node) -> dict[Node, tuple[float, int]]:
    """Each node's x and depth below this one. Branches come as close as they can."""
    places = {node: (0.0, 0)}
    if node.children:
        left, right = map(layout, node.children)
        gap = 1 + max(
            x - other
            for x, depth in left.values()
            for other, level in right.values()
            if depth == level
        )
        for branch, shift in [(left, -gap / 2), (right, gap / 2)]:
            places |= {n: (x + shift, depth + 1) for n, (x, depth) in branch.items()}
    return places
