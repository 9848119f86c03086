"""Share out a linear model's prediction among the words of a review, as they were typed."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from reviewkit.data.arrays import Array
from reviewkit.predictor.stack.terms import Terms
from reviewkit.text.tokenizer import Tokenizer

PATH = (np.arange(64)[:, None] + 0.5) / 64  # Points on the way from no terms to all of them.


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
