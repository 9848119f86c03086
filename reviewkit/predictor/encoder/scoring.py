"""An encoder, frozen or fine-tuned, joined with the stacked model."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from reviewkit.data.arrays import Array, in_parts
from reviewkit.models.softmax import log_softmax
from reviewkit.predictor.encoder.frozen import FrozenNetwork
from reviewkit.predictor.encoder.tokens import FIRST, LAST, knows_words, trimmed
from reviewkit.predictor.ranges import Ranges
from reviewkit.predictor.stack.scoring import Stack, places, typed
from reviewkit.text.token_ids import TokenIds
from reviewkit.text.tokenizer import Tokenizer

if TYPE_CHECKING:
    from reviewkit.predictor.encoder.network import Network

WORDS_AT_EACH_END = 75  # More than the tokens that the encoder reads there.
ALWAYS_READ = 20  # In tokens. A short text costs little, and the order of its words may be all.
SHORT = 17  # In tokens: the length at which a review counts as half short.


@dataclass(frozen=True)
class Head:
    """Turns a frozen network's vectors into a score for each rating."""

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
        standard = self.standardised(vectors)
        along = standard @ self.directions / np.sqrt(self.directions.shape[1])
        return np.hstack([standard, abs(along)])

    def standardised(self, vectors: Array) -> Array:
        """All of one length, so that a text unlike any that it met cannot get a huge score."""
        standard = (vectors - self.centre) / self.spread
        return standard / np.sqrt((standard**2).mean(axis=1, keepdims=True) + 1e-12)


@dataclass(frozen=True)
class Encoder:
    """`top` has a row for each of `opinions`, and a column for each rating.

    The stack answers alone where its `doubt` is under `least_doubt`.
    """

    reader: "Head | Network"
    stack: Stack
    top: Array
    ranges: Ranges
    least_doubt: float = 0

    def probabilities(self, texts: list[str], tokens: TokenIds | None = None) -> Array:
        tokens = self.stack.read(texts) if tokens is None else tokens
        found = self.stack.probabilities(tokens)
        rows = np.flatnonzero(doubt(found, tokens.lengths) >= self.least_doubt)
        scores = self.reader.scores([texts[row] for row in rows])
        found[rows] = mixed(self.top, scores, found[rows], tokens.lengths[rows])
        return found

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
        tokens = self.stack.read([text])
        if doubt(self.stack.probabilities(tokens), tokens.lengths)[0] < self.least_doubt:
            return self.stack.explain(text)
        words = places(text, self.stack.tokenizer)
        words = words.drop(words.index[WORDS_AT_EACH_END:-WORDS_AT_EACH_END])
        starts, ends = words["start"].to_numpy(), words["end"].to_numpy()
        shorter = [f"{text[:start]} {text[end:]}" for start, end in zip(starts, ends, strict=True)]
        expected = replace(self, least_doubt=0).probabilities([text, *shorter]) @ self.stack.scale
        return typed(text, "word", starts, ends, expected[0] - expected[1:])


def doubt(probabilities: Array, lengths: Array) -> Array:
    """What reading may gain for its cost: the stack's variance over the root of the length.

    The variance is on a scale from 0 to 1, so a short review's doubt of 1 is above all others.
    """
    scale = np.linspace(0, 1, probabilities.shape[1])
    variance = (probabilities @ scale**2 - (probabilities @ scale) ** 2).clip(min=0)
    return np.where(lengths <= ALWAYS_READ, 1, variance / np.sqrt(lengths.clip(1, FIRST + LAST)))


def vectors(network: FrozenNetwork, tokenizer: Tokenizer, texts: list[str]) -> Array:
    return network.vectors([tokenizer.plain(trimmed(text)) for text in texts])


def mixed(top: Array, scores: Array, probabilities: Array, lengths: Array) -> Array:
    """Each rating's probability, from the encoder's `scores` and the stack's `probabilities`."""
    return np.exp(log_softmax(opinions(scores, probabilities, lengths) @ top))


def opinions(scores: Array, probabilities: Array, lengths: Array) -> Array:
    """What the top weighs, first scaled by how short the review is, and then as it is.

    Only files of format 4 give `firmness` any weight.
    """
    logs, firmness = np.log(probabilities.clip(min=1e-9)), (scores.mean(axis=1) - 0.5) ** 2
    both = np.c_[scores, logs - logs.mean(axis=1, keepdims=True), firmness, np.ones(len(scores))]
    return np.c_[both * shortness(lengths), both]


def shortness(lengths: Array) -> Array:
    """A column that falls from 1 towards 0 as reviews get longer."""
    return 1 / (1 + (lengths[:, None] / SHORT) ** 2)


def trusting(trusts: Array) -> Array:
    """The top for the numbers that `fit_mix` gives."""
    biases, short_biases = np.split(trusts[2:], 2)
    same, nothing = np.eye(len(biases)), np.zeros(len(biases))
    if_short = [0 * same, 0 * same, nothing, short_biases]
    return np.vstack([*if_short, trusts[0] * same, trusts[1] * same, nothing, biases])
