"""A fitted rating model, and how its prediction is shared out among a review's words."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from reviewkit.data.arrays import Array
from reviewkit.models.softmax import log_softmax
from reviewkit.predictor.ranges import Ranges
from reviewkit.predictor.stack.terms import Terms, log_lengths, shrink
from reviewkit.text.token_ids import TokenIds
from reviewkit.text.tokenizer import Tokenizer

PATH = (np.arange(64)[:, None] + 0.5) / 64  # Points on the way from no terms to all of them.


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
    ranges: Ranges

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
        size = shrink(tokens)[0] if self.terms.any_known(tokens)[0] else 0
        slope = size * mean_slope(chances, self.scale)
        return lambda columns: self.weights[columns] @ slope


def mean_slope(chances: Array, scale: Array) -> Array:
    """How fast the expected rating rises with each rating's score, over the points of `PATH`."""
    return (chances * (scale - (chances @ scale)[:, None])).mean(axis=0)


def phrase_pushes(
    text: str, tokenizer: Tokenizer, terms: Terms, push: Callable[[Array], Array]
) -> pd.DataFrame:
    """Each word and phrase that the model knows, with its `start` and `end` in the text.

    `push` is given the review's columns, each once, and says how hard each pushes.
    """
    found = occurrences(text, tokenizer, terms, push)
    words = places(text, tokenizer)
    spans = found.groupby(["first", "last"], as_index=False)["push"].sum()
    start, end = (words[side].to_numpy() for side in ("start", "end"))
    return typed(text, "phrase", start[spans["first"]], end[spans["last"]], spans["push"])


def word_pushes(
    text: str, tokenizer: Tokenizer, terms: Terms, push: Callable[[Array], Array]
) -> pd.DataFrame:
    """Every word and mark, in order, with its own push and an equal share of its phrases'."""
    found, words = occurrences(text, tokenizer, terms, push), places(text, tokenizer)
    sizes = found["last"] - found["first"] + 1
    pushes = np.zeros(len(words))
    for offset in range(terms.longest):
        long_enough = sizes > offset
        np.add.at(
            pushes, found["first"][long_enough] + offset, (found["push"] / sizes)[long_enough]
        )
    return typed(text, "word", words["start"], words["end"], pushes)


def occurrences(
    text: str, tokenizer: Tokenizer, terms: Terms, push: Callable[[Array], Array]
) -> pd.DataFrame:
    """The first and last typed word of each occurrence of a term. Repeats share their push."""
    tokens, sizes = tokenizer.token_ids([text], terms.words_), places(text, tokenizer)["tokens"]
    word_of = np.repeat(np.arange(len(sizes)), sizes)
    found = list(terms.find(tokens))
    columns = np.concatenate([f.columns for f in found])
    distinct, which, repeats = np.unique(columns, return_inverse=True, return_counts=True)
    return pd.DataFrame(
        {
            "first": word_of[np.concatenate([f.ends - f.size + 1 for f in found])],
            "last": word_of[np.concatenate([f.ends for f in found])],
            "push": (push(distinct) / repeats)[which],
        }
    )


def places(text: str, tokenizer: Tokenizer) -> pd.DataFrame:
    rows = [(len(tokens), start, end) for tokens, start, end in tokenizer.located(text)]
    return pd.DataFrame(rows, columns=["tokens", "start", "end"], dtype=int)


def typed(text: str, name: str, starts: Array, ends: Array, pushes: Array) -> pd.DataFrame:
    strings = pd.Series([text[a:b] for a, b in zip(starts, ends, strict=True)], dtype=object)
    return pd.DataFrame({name: strings, "start": starts, "end": ends, "push": pushes})
