"""Families of words that share a weight, so that a rare word can learn from its relatives."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy.sparse import block_diag, csc_matrix, csr_matrix, hstack

from reviewkit.predictor.stack.folding import MOOD, NO_FAULT
from reviewkit.predictor.stack.terms import Terms
from reviewkit.text.bag_of_words import BagOfWords
from reviewkit.text.lexicon import lexicon

# Gives a row for each of the words' columns, and a column for each family.
Family = Callable[[Terms], csr_matrix]


def spellings(terms: Terms) -> csr_matrix:
    """Words that share a run of four letters, as "disappoints" and the typo "dissapointed"."""
    padded = (f" {word[:30]} " * (word != NO_FAULT) for word in terms.words_)
    runs = [[word[at : at + 4] for at in range(len(word) - 3)] for word in padded]
    shared = BagOfWords(size=None, min_count=2).fit_transform(runs)
    return 0.35 * shared  # Of plain words only: "not pleased" should not teach "pleasing".


def moods(terms: Terms) -> csr_matrix:
    """The lexicon's happy words and its unhappy ones, by strength, in each kind of column."""
    scores = np.array([lexicon().get(word, MOOD * (word == NO_FAULT)) for word in terms.words_])
    both = csr_matrix(np.column_stack([scores.clip(min=0), -scores.clip(max=0)]))
    return 0.3 * block_diag([both] * terms.word_kinds, format="csr")


FAMILIES = spellings, moods


def memberships(terms: Terms, families: Sequence[Family]) -> csc_matrix:
    """A row for each term, and a column for each family."""
    blocks = [csr_matrix((terms.width, 0))]
    for family in families:
        blocks.append(family(terms))
        blocks[-1].resize(terms.width, blocks[-1].shape[1])
    return hstack(blocks, format="csc", dtype=np.float32)
