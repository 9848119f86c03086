"""One answer as HTML. The review stays text."""

from html import escape

import numpy as np
from matplotlib.colors import to_hex

from reviewkit.plots.theme import BLUE, ORANGE, rating_colors
from reviewkit.study.display import NO_FORMULAS
from reviewkit.tools.commands.explain import CANNOT_TELL
from reviewkit.tools.demo.voices import Answer


def card(text: str, answer: Answer | None, truth: float | None = None) -> str:
    if answer is None:
        return CANNOT_TELL
    chances = answer.probabilities
    rating, top = float(chances.idxmax()), float(chances.index[-1])
    stars = (
        "★" * int(rating) + "½" * (rating % 1 > 0) + "☆" * int(top - rating)
        if 0 <= rating <= top <= 10
        else ""
    )
    facts = {"Expected rating": f"{chances @ chances.index:.1f}"} | answer.facts
    if truth is not None:
        facts["True rating"] = f"{truth:g}"
    lines = " · ".join(f"{name}: <b>{escape(value)}</b>" for name, value in facts.items())
    return (
        f'<div class="review-card {NO_FORMULAS}" style="max-width:46em;line-height:1.7"><div'
        f' class="stars" style="font-size:1.8em">{stars} {rating:g}</div><div>{lines}</div><div'
        f' style="display:flex;margin:0.6em 0">{bar(answer)}</div><div class="words"'
        f' style="white-space:pre-wrap;font-size:1.15em">{coloured(text, answer)}</div><small>Blue'
        " words push the rating up. Orange, underlined ones push it down.</small></div>"
    )


def bar(answer: Answer) -> str:
    parts = []
    for rating, color in rating_colors(answer.probabilities.index).items():
        p, ink = answer.probabilities[rating], "white" if sum(color[:3]) < 1.25 else "black"
        style = f"width:{p:.2%};background:{to_hex(color)};color:{ink};text-align:center"
        label = f"{rating:g}: {p:.0%}" if p >= 0.1 else ""
        parts.append(f'<div title="{rating:g}: {p:.1%}" style="{style}">{label}</div>')
    return "".join(parts)


def coloured(text: str, answer: Answer) -> str:
    full = float(np.ptp(answer.probabilities.index.to_numpy())) / 8  # The push with most colour.
    parts, at = [], 0
    for start, end, push in answer.words[["start", "end", "push"]].itertuples(index=False):
        shade = f"{BLUE if push > 0 else ORANGE}{round(150 * min(abs(push) / full, 1)):02x}"
        line = ";text-decoration:underline" * (push < -full / 5)
        word = escape(text[max(at, start) : end])
        parts += [
            escape(text[at:start]),
            f'<span title="{push:+.2f}" style="background:{shade}{line}">{word}</span>',
        ]
        at = end
    return "".join(parts) + escape(text[at:])
