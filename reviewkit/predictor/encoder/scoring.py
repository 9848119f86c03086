"""A fine-tuned encoder, joined with the stacked model."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from reviewkit.data.arrays import Array
from reviewkit.models.softmax import log_softmax
from reviewkit.predictor.stack.pushes import places, typed
from reviewkit.predictor.stack.scoring import Stack

if TYPE_CHECKING:
    from reviewkit.predictor.encoder.network import Network

WORDS_AT_EACH_END = 75


@dataclass(frozen=True)
class Encoder:
    """`top` holds the trust in the network, the trust in the stack, and a bias for each rating."""

    network: "Network"
    stack: Stack
    top: Array
    cutoffs: Array

    def probabilities(self, texts: list[str]) -> Array:
        return np.exp(joined(self.top, opinions(self.network, self.stack, texts)))

    def on_scale(self, scale: Array) -> "Encoder":
        """For one that learned positions on this scale, as the study's classifiers do."""
        return replace(self, stack=replace(self.stack, scale=scale[self.stack.scale]))

    def explain(self, text: str) -> pd.DataFrame:
        """A word's push is what the expected rating loses when that word alone is deleted.

        Each costs a reading of the review, so the middle of a long one is left out.
        """
        words = places(text, self.stack.tokenizer)
        words = words.drop(words.index[WORDS_AT_EACH_END:-WORDS_AT_EACH_END])
        starts, ends = words["start"].to_numpy(), words["end"].to_numpy()
        shorter = [f"{text[:start]} {text[end:]}" for start, end in zip(starts, ends, strict=True)]
        expected = self.probabilities([text, *shorter]) @ self.stack.scale
        return typed(text, "word", starts, ends, expected[0] - expected[1:])


def opinions(network: "Network", stack: Stack, texts: list[str]) -> Array:
    """Log probabilities, by review, rating and member."""
    counted = stack.probabilities(stack.read(texts)).clip(min=1e-9)
    return np.dstack([log_softmax(network.scores(texts)), np.log(counted)])


def joined(top: Array, opinions: Array) -> Array:
    """Log probabilities, by review and rating."""
    return log_softmax(opinions @ top[:2] + top[2:])
