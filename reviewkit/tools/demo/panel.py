"""A box to type in, ready examples, and a card for each model's answer. The review stays text."""

import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from html import escape
from pathlib import Path
from threading import Lock
from typing import Any

import ipywidgets as widgets
import pandas as pd
from matplotlib.colors import to_hex

from reviewkit.plots.theme import BLUE, ORANGE, rating_colors
from reviewkit.predictor.model import Model
from reviewkit.study.display import NO_FORMULAS
from reviewkit.tools.commands.explain import helpfulness, worded_range
from reviewkit.tools.demo.predictors import Answer, Predictor

STYLE = f"<style>{Path(__file__).with_name('demo.css').read_text('utf-8')}</style>"
TORN = 0.25  # With this much probability on each side of the scale's middle, a model cannot tell.
MOST_STARS = 5  # The ratings of a longer scale are shown as numbers alone.
MOST_SHARES, MOST_LABELS = 6, 11  # So many percentages, or ratings, fit across a card.
LABEL_EVERY = 4  # Of the bars of a longer scale.
SLIGHT_PUSH = 0.04  # Of the scale's length. Where every push is less, no word gets full colour.
FULL_OPACITY = 150  # Of 255. Black text on a deeper colour is hard to read.
UNDERLINED = 0.2  # Of a push in full colour. The line is for readers who cannot see the colours.
PAUSE_SECONDS = 0.3  # Slow colouring waits for a pause in the typing.
LEGEND = (
    'Bars show the chance of each rating. <span class="up">Blue words</span> push the rating up,'
    ' and <span class="down">orange, underlined ones</span> push it down.'
)


class Panel(widgets.VBox):
    """`examples` maps a button's label to a review, and to what it is meant as."""

    def __init__(
        self,
        predictors: dict[str, Predictor],
        model: Model,
        examples: dict[str, tuple[str, str]],
        held_out: pd.DataFrame,
    ) -> None:
        self.predictors, self.examples, self.held_out = predictors, examples, held_out
        self.model = replace(model, encoder=None)  # Helpfulness needs no encoder.
        self.truths = {text: f"Meant as {meaning}." for text, meaning in examples.values()}
        self.painter, self.lock = ThreadPoolExecutor(1), Lock()
        self.box = widgets.Textarea(next(iter(self.truths)), description="Your review", rows=3)
        self.buttons = {name: widgets.Button(description=name) for name in examples}
        if not held_out.empty:
            self.buttons["A real review"] = widgets.Button(description="A real review")
        for button in self.buttons.values():
            button.on_click(self.show_example)
        choices = widgets.HBox([widgets.Label("Or try an example:"), *self.buttons.values()])
        self.answer = widgets.HTML().add_class("review-answer")
        self.status = widgets.HTML().add_class("review-status")  # Only screen readers show it.
        super().__init__([widgets.HTML(STYLE), self.box, choices, self.answer, self.status])
        self.add_class("review-demo")
        self.box.observe(self.refresh, "value")
        self.refresh()

    def show_example(self, button: Any) -> None:
        if button.description in self.examples:
            self.box.value = self.examples[button.description][0]
            return
        review = self.held_out.sample().iloc[0]
        self.truths[review["document"]] = f"Its writer gave it {review['rating']:g}."
        self.box.value = review["document"]

    def refresh(self, _: Any = None) -> None:
        """Every model's rating comes at once. Colours that are slow to work out follow."""
        text = self.box.value
        answers = {name: predict(text) for name, predict in self.predictors.items() if text.strip()}
        facts = self.facts(text) if answers else ""
        self.show(text, facts, cards(text, answers, slow_colours=False))
        verdicts = (f"{name}: {verdict(answer)}." for name, answer in answers.items())
        self.status.value = escape(" ".join(verdicts))
        if any(answer and answer.is_slow for answer in answers.values()):
            self.painter.submit(self.paint, text, facts, answers)

    def paint(self, text: str, facts: str, answers: dict[str, Answer | None]) -> None:
        if text == self.box.value:
            time.sleep(PAUSE_SECONDS)
        if text == self.box.value:
            self.show(text, facts, cards(text, answers))

    def facts(self, text: str) -> str:
        facts = [f"<b>{escape(self.truths[text])}</b>"] if text in self.truths else []
        if self.model.helpfulness and (scores := self.model.predict([text]).iloc[0]).notna().all():
            facts.append(f"Helpfulness: {escape(helpfulness(self.model, scores))}.")
        return " ".join(facts)

    def show(self, text: str, facts: str, shown: str) -> None:
        html = f'<p class="facts {NO_FORMULAS}">{facts}</p>{shown}<p class="legend">{LEGEND}</p>'
        with self.lock:  # Late colours must not replace the answer to newer text.
            if text == self.box.value:
                self.answer.value = html if text.strip() else "Type a review, or try an example."


def cards(text: str, answers: dict[str, Answer | None], slow_colours: bool = True) -> str:
    shown = "".join(
        f'<section class="review-card"><h3>{escape(name)}</h3>{card(text, answer, slow_colours)}'
        "</section>"
        for name, answer in answers.items()
    )
    return f'<div class="review-cards {NO_FORMULAS}">{shown}</div>'


def card(text: str, answer: Answer | None, slow_colours: bool) -> str:
    head = f'<p class="stars">{stars(answer)}{verdict(answer)}</p>'
    head += f'<p class="detail">{detail(answer)}</p>'
    if answer is None:
        return head
    head += bars(answer.probabilities)
    if answer.is_slow and not slow_colours:
        return f'{head}<p class="words" aria-busy="true">{escape(text)}</p>'
    return f'{head}<p class="words">{coloured(text, answer)}</p>'


def is_torn(answer: Answer) -> bool:
    chances = answer.probabilities
    middle = (chances.index[0] + chances.index[-1]) / 2
    return min(chances[chances.index < middle].sum(), chances[chances.index > middle].sum()) >= TORN


def verdict(answer: Answer | None) -> str:
    if answer is None or is_torn(answer):
        return "Cannot tell"
    return f"{answer.probabilities.idxmax():g} of {answer.probabilities.index[-1]:g}"


def stars(answer: Answer | None) -> str:
    if answer is None or is_torn(answer):
        return ""
    rating, top = float(answer.probabilities.idxmax()), float(answer.probabilities.index[-1])
    drawn = "★" * int(rating) + ("½" if rating % 1 else "") + "☆" * int(top - rating)
    return f'<span aria-hidden="true">{drawn}</span> ' if rating >= 0 and top <= MOST_STARS else ""


def detail(answer: Answer | None) -> str:
    if answer is None:
        return "This text gives the model too little to go on."
    if is_torn(answer):
        return "It may be praise or a complaint."
    expected = f"Expected {answer.probabilities @ answer.probabilities.index:.1f}"
    return f"{expected}<br>90% range: {worded_range(*answer.range)}" if answer.range else expected


def bars(chances: pd.Series) -> str:
    columns = []
    for at, (rating, color) in enumerate(rating_colors(chances.index).items()):
        p = chances[rating]
        share = f"{p:.0%}" if len(chances) <= MOST_SHARES or rating == chances.idxmax() else ""
        bar = f'<i style="--chance:{p:.3f};background:{to_hex(color)}"></i>'
        name = f"{rating:g}" if len(chances) <= MOST_LABELS or at % LABEL_EVERY == 0 else "&nbsp;"
        columns.append(f'<div title="{rating:g}: {p:.1%}">{share}{bar}<b>{name}</b></div>')
    return f'<div class="bars">{"".join(columns)}</div>'


def coloured(text: str, answer: Answer) -> str:
    """The word with the strongest push has full colour, and the others have less in proportion."""
    words, scale = answer.words(), answer.probabilities.index
    full = max([SLIGHT_PUSH * (scale[-1] - scale[0]), *words["push"].abs()])
    parts, at = [], 0
    for start, end, push in words[["start", "end", "push"]].itertuples(index=False):
        shade = f"{BLUE if push > 0 else ORANGE}{round(FULL_OPACITY * abs(push) / full):02x}"
        line = ";text-decoration:underline" if push < -UNDERLINED * full else ""
        word = escape(text[max(at, start) : end])
        parts += [
            escape(text[at:start]),
            f'<span title="{push:+.2f}" style="background:{shade}{line}">{word}</span>',
        ]
        at = end
    return "".join(parts) + escape(text[at:])
