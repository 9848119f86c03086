"""A fitted rating model."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from reviewkit.data.arrays import Array
from reviewkit.models.softmax import log_softmax
from reviewkit.predictor.inputs import log_lengths, shrink
from reviewkit.predictor.ranges import CutoffRanges, Ranges
from reviewkit.predictor.stack.pushes import PATH, phrase_pushes, word_pushes
from reviewkit.predictor.stack.terms import Terms
from reviewkit.text.token_ids import TokenIds
from reviewkit.text.tokenizer import Tokenizer


@dataclass(frozen=True)
class Stack:
    """Linear members under a linear top come to one table: a weight for each term and rating."""

    tokenizer: Tokenizer
    terms: Terms
    scale: Array
    base_rates: Array
    weights: Array
    length_weights: Array
    biases: Array
    ranges: Ranges | CutoffRanges

    def read(self, texts: list[str]) -> TokenIds:
        return self.tokenizer.token_ids(texts, self.terms.words_)

    def probabilities(self, tokens: TokenIds) -> Array:
        found = np.exp(log_softmax(self.scores(tokens)))
        return np.where(self.terms.any_known(tokens)[:, None], found, self.base_rates)

    def scores(self, tokens: TokenIds) -> Array:
        sums = self.terms.sums(tokens, self.weights)
        return shrink(tokens) * sums + self.scores_without_terms(tokens)

    def scores_without_terms(self, tokens: TokenIds) -> Array:
        return log_lengths(tokens) * self.length_weights + self.biases

    def explain(self, text: str, phrases: bool = False) -> pd.DataFrame:
        share_out = phrase_pushes if phrases else word_pushes
        return share_out(text, self.tokenizer, self.terms, self.pusher(text))

    def pusher(self, text: str) -> Callable[[Array], Array]:
        """Pushes add up to the distance from a review of this length that says nothing.

        The softmax bends, so a term's weights are multiplied by the mean slope of the expected
        rating along the way between the two. This is called integrated gradients.
        """
        tokens = self.read([text])
        start, end = self.scores_without_terms(tokens), self.scores(tokens)
        chances = np.exp(log_softmax(start + PATH * (end - start)))
        slopes = chances * (self.scale - (chances @ self.scale)[:, None])
        slope = slopes.mean(axis=0) * shrink(tokens)[0] * self.terms.any_known(tokens)[0]
        return lambda columns: self.weights[columns] @ slope
