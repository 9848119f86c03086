"""The widgets."""

from typing import Any

import ipywidgets as widgets
import pandas as pd

from reviewkit.tools.demo.card import card
from reviewkit.tools.demo.voices import Voice


def panel(voices: dict[str, Voice], examples: dict[str, str], held_out: pd.DataFrame) -> Any:
    """A box to type in, a choice of model, ready examples, and the answer."""
    box = widgets.Textarea(next(iter(examples.values())), rows=3, layout={"width": "46em"})
    choice, answer = widgets.ToggleButtons(options=list(voices)), widgets.HTML()
    choice.style.button_width = "auto"
    truths: dict[str, float] = {}

    def refresh(_: Any = None) -> None:
        text = box.value
        answer.value = (
            card(text, voices[choice.value](text), truths.get(text))
            if text.strip()
            else "Type a review."
        )

    def draw(_: Any) -> None:
        review = held_out.sample().iloc[0]
        truths[review["document"]] = review["rating"]
        box.value = review["document"]

    buttons = [widgets.Button(description=name) for name in [*examples, "Held-out review"]]
    for button in buttons[:-1]:
        button.on_click(lambda pressed: setattr(box, "value", examples[pressed.description]))
    buttons[-1].on_click(draw)
    buttons[-1].disabled = held_out.empty
    box.observe(refresh, "value")
    choice.observe(refresh, "value")
    refresh()
    return widgets.VBox([choice, widgets.HBox(buttons), box, answer])
