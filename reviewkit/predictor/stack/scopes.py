"""Stretches of a review in which a word means something else, or counts for more.

A negator and the fault that it denies, as in "no complaints", are folded into one word of praise.
Counted apart, both words are commonest in bad reviews, and add up to one star.
"""

from collections.abc import Callable, Collection, Iterable

import numpy as np

from reviewkit.data.arrays import Array
from reviewkit.text.lexicon import lexicon
from reviewkit.text.token_ids import TokenIds

OPENING = 8  # Tokens, about a title. A verdict often stands there.
NEGATORS = "not no never nothing none nor neither without hardly barely"
NEGATIONS = set(NEGATORS.split())
CLAUSE_ENDS = {*".,!?;:()", "but", "and"}

Scope = Callable[[TokenIds], Array]  # True for each token inside it.


NO_FAULT = "no fault"  # No token has a space.
NO_FAULT_MOOD = 2.0  # On the lexicon's scale, about that of "good".
REACH = 3  # In tokens, as in "nothing to worry about".
# Faults that the lexicon lacks; and its unhappy words that a "not" does not turn into praise.
ALSO = """
    issue issues defect downside downsides drawback drawbacks cons glitch glitches hassle hiccups
    flaw leak leaks leaked leaking scratches wrong
"""
EXCEPT = """
    no waste wasted wasting bother bothered worse worst risk fool fooled mistake pay stop avoid
    miss matter excuse doubt kidding wonder shame sorry unfortunately sadly sucks hell charge
"""
# Only these may stand between the two. In "never been so disappointed", the fault is real.
FILLERS = """
    a an any at all to be been too very really even ever once one single real major big have had has
    having get got go feel felt look seem find found experienced much that yet with i can it
"""


def negated(tokens: TokenIds) -> Array:
    return between(tokens, NEGATIONS, CLAUSE_ENDS)


def opening(tokens: TokenIds) -> Array:
    return tokens.before < OPENING


def between(tokens: TokenIds, openers: Collection[str], closers: Collection[str]) -> Array:
    """True after an opener, until a closer or the end of the review."""
    opens = tokens.among(openers)
    is_mark = opens | tokens.among(closers)
    marks = np.flatnonzero(is_mark | (tokens.before == 0))
    return np.repeat(opens[marks], np.diff(marks, append=len(opens))) & ~is_mark


def faults_among(words: Iterable[str]) -> list[str]:
    also, exceptions = ALSO.split(), EXCEPT.split()
    return [w for w in words if (lexicon().get(w, 0) <= -1 or w in also) and w not in exceptions]


def folded(tokens: TokenIds, is_fault: Array) -> Array:
    """The tokens' ids, with `NO_FAULT` for each denied fault, and word 0 for its negator."""
    ids, is_filler = tokens.ids.copy(), tokens.chosen(FILLERS.split())
    negators = np.flatnonzero(tokens.among(NEGATIONS))
    for distance in range(1, REACH + 1):
        negators = negators[negators + distance < len(ids)]
        negators = negators[tokens.before[negators + distance] > 0]  # Still the same review.
        ahead = tokens.ids[negators + distance]
        ids[negators[is_fault[ahead]]] = 0
        ids[negators[is_fault[ahead]] + distance] = tokens.vocabulary[NO_FAULT]
        negators = negators[is_filler[ahead]]
    return ids
