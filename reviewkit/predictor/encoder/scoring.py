"""An encoder, frozen or fine-tuned, joined with the stacked model."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from reviewkit.data.arrays import Array, in_parts
from reviewkit.models.softmax import log_softmax
from reviewkit.predictor.encoder.frozen import FrozenNetwork
from reviewkit.predictor.encoder.tokens import knows_words, trimmed
from reviewkit.predictor.ranges import CutoffRanges, Ranges
from reviewkit.predictor.stack.pushes import places, typed
from reviewkit.predictor.stack.scoring import Stack
from reviewkit.text.token_ids import TokenIds
from reviewkit.text.tokenizer import Tokenizer

if TYPE_CHECKING:
    from reviewkit.predictor.encoder.network import Network

WORDS_AT_EACH_END = 75
SHORT = 17  # In tokens: the length at which a review counts as half short.


@dataclass(frozen=True)
class Head:
    """Turns a frozen network's vectors into a score for each "more than k stars?"."""

    network: FrozenNetwork
    tokenizer: Tokenizer
    centre: Array
    spread: Array
    directions: Array
    weights: Array
    biases: Array

    def scores(self, texts: list[str]) -> Array:
        parts = in_parts(vectors(self.network, self.tokenizer, texts), 2000)
        scores = [self.features(part) @ self.weights + self.biases for part in parts]
        return np.concatenate([np.zeros((0, len(self.biases))), *scores])

    def features(self, vectors: Array) -> Array:
        """The standardised vectors, and their sizes along random directions, which bend the fit."""
        standard = (vectors - self.centre) / self.spread
        along = standard @ self.directions / np.sqrt(self.directions.shape[1])
        return np.hstack([standard, abs(along)])


@dataclass(frozen=True)
class Encoder:
    """`top` has a row for each of `opinions`, and a column for each rating."""

    reader: "Head | Network"
    stack: Stack
    top: Array
    ranges: Ranges | CutoffRanges

    def probabilities(self, texts: list[str], tokens: TokenIds | None = None) -> Array:
        tokens = self.stack.read(texts) if tokens is None else tokens
        heard = opinions(
            self.reader.scores(texts), self.stack.probabilities(tokens), tokens.lengths
        )
        return np.exp(log_softmax(heard @ self.top))

    def knows_words(self, text: str) -> bool:
        if not isinstance(self.reader, Head):
            return knows_words(self.reader.tokenizer, text)
        return knows_words(self.reader.network.tokenizer, self.stack.tokenizer.plain(trimmed(text)))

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


def vectors(network: FrozenNetwork, tokenizer: Tokenizer, texts: list[str]) -> Array:
    return network.vectors([tokenizer.plain(trimmed(text)) for text in texts])


def opinions(scores: Array, probabilities: Array, lengths: Array) -> Array:
    """What the top weighs: the encoder's scores, the stack's, and how firm the encoder is.

    All come again, scaled by how short the review is, since counting fails on single sentences.
    """
    logs, firmness = np.log(probabilities.clip(min=1e-9)), (scores.mean(axis=1) - 0.5) ** 2
    both = np.c_[scores, logs - logs.mean(axis=1, keepdims=True), firmness, np.ones(len(scores))]
    return np.c_[both / (1 + (lengths[:, None] / SHORT) ** 2), both]


def trusting(trusts: Array, scores: int) -> Array:
    """The top for a trust in the encoder, a trust in the stack, and a bias for each rating."""
    size = len(trusts) - 2
    rows = [trusts[0] * np.eye(scores, size), trusts[1] * np.eye(size), np.zeros(size), trusts[2:]]
    return np.vstack([0 * np.vstack(rows), *rows])
