"""Stretches of a review in which a word may mean something else, or count for more."""

from collections.abc import Callable, Collection

import numpy as np

from reviewkit.data.arrays import Array
from reviewkit.text.token_ids import TokenIds

NEGATORS = "not no never nothing none nor neither without hardly barely"
NEGATIONS = set(NEGATORS.split())
CLAUSE_ENDS = {*".,!?;:()", "but", "and"}

Scope = Callable[[TokenIds], Array]  # True for each token inside it.


def negated(tokens: TokenIds) -> Array:
    return between(tokens, NEGATIONS, CLAUSE_ENDS)


def opening(tokens: TokenIds) -> Array:
    return tokens.before < 8


def between(tokens: TokenIds, openers: Collection[str], closers: Collection[str]) -> Array:
    """True after an opener, until a closer or the end of the review."""
    opens = tokens.among(openers)
    is_mark = opens | tokens.among(closers)
    marks = np.flatnonzero(is_mark | (tokens.before == 0))
    return np.repeat(opens[marks], np.diff(marks, append=len(opens))) & ~is_mark
