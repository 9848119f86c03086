"""Fold a negator and the fault that it denies, as in "no complaints", into one word of praise.

Counted apart, both words are commonest in bad reviews, and add up to one star.
"""

from collections.abc import Iterable

import numpy as np

from reviewkit.data.arrays import Array
from reviewkit.predictor.stack.scopes import NEGATIONS
from reviewkit.text.lexicon import lexicon
from reviewkit.text.token_ids import TokenIds

NO_FAULT = "no fault"  # No token has a space.
MOOD = 2.0  # On the lexicon's scale, about that of "good".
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
