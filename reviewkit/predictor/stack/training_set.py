"""From raw texts to the matrices that the recommended models learn from.

Words of one family share a weight, so that a rare word can learn from its relatives.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import block_diag, csc_matrix, csr_matrix, diags, hstack

from reviewkit.data.arrays import Array
from reviewkit.data.copies import originals
from reviewkit.predictor.stack.linear import Design
from reviewkit.predictor.stack.scopes import MOOD, NO_FAULT
from reviewkit.predictor.stack.terms import Terms, log_lengths, shrink
from reviewkit.text.bag_of_words import BagOfWords
from reviewkit.text.lexicon import lexicon
from reviewkit.text.tables import default_tokenizer

# Gives a row for each of the words' columns, and a column for each family.
Family = Callable[[Terms], csr_matrix]


FOLDS = 5
LONGEST_WORD = 30  # Letters. The rest of a longer one is noise.
# How freely a family's weight may grow, where a word's own has 1. Chosen on validation reviews.
SPELLING_TRUST, MOOD_TRUST = 0.35, 0.3


def spellings(terms: Terms) -> csr_matrix:
    """Words that share a run of four letters, as "disappoints" and the typo "dissapointed"."""
    padded = ("" if word == NO_FAULT else f" {word[:LONGEST_WORD]} " for word in terms.words_)
    runs = [[word[at : at + 4] for at in range(len(word) - 3)] for word in padded]
    shared = BagOfWords(size=None, min_count=2).fit_transform(runs)
    return (
        SPELLING_TRUST * shared
    )  # Of plain words only: "not pleased" should not teach "pleasing".


def moods(terms: Terms) -> csr_matrix:
    """The lexicon's happy words and its unhappy ones, by strength, in each kind of column."""
    scores = np.array(
        [lexicon().get(word, MOOD if word == NO_FAULT else 0) for word in terms.words_]
    )
    both = csr_matrix(np.column_stack([scores.clip(min=0), -scores.clip(max=0)]))
    return MOOD_TRUST * block_diag([both] * terms.word_kinds, format="csr")


FAMILIES = spellings, moods


def memberships(terms: Terms, families: Sequence[Family]) -> csc_matrix:
    """A row for each term, and a column for each family."""
    blocks = [csr_matrix((terms.width, 0))]
    for family in families:
        blocks.append(family(terms))
        blocks[-1].resize(terms.width, blocks[-1].shape[1])
    return hstack(blocks, format="csc", dtype=np.float32)


class TrainingSet:
    """The training reviews, ready to be learned from whole or in folds."""

    def __init__(self, texts: list[str], terms: Terms, families: Sequence[Family]) -> None:
        self.originals = originals(texts)
        tokens = terms.fit(texts, default_tokenizer(), self.originals)
        self.terms = terms.transform(tokens)
        self.shrink, self.log_lengths = shrink(tokens), log_lengths(tokens)
        self.own = diags(terms.trust, format="csc", dtype=np.float32)
        self.shared = memberships(terms, families)

    def design(self, weights: Array) -> Design:
        """A term's weight sums its families' numbers and, if two reviews hold it, its own."""
        weights = weights.astype(np.float32)
        basis = hstack([self.own[:, self.terms.T @ np.sign(weights) >= 2], self.shared])
        return Design(self.terms, self.shrink, basis, weights[:, None])

    def folds(self, targets: Array, enough: int) -> Iterator[Array]:
        """Which reviews to hold out, a fifth at a time, until all or enough have been."""
        folds = self.fold_numbers(targets)
        for fold in np.unique(folds):
            yield folds == fold
            if (folds <= fold).sum() >= enough:
                return

    def fold_numbers(self, targets: Array, products: Any = None) -> Array:
        """Deal whole products, if there are enough, or else the same mix of targets to each fold.

        A copy goes with its original, or the model would learn to trust itself too much.
        """
        order = np.argsort(np.argsort(targets, kind="stable"))
        if products is not None:
            names = pd.Series(np.asarray(products, dtype=object))
            codes = np.where(names.isna(), len(names) + order, pd.factorize(names)[0])
            sizes = np.bincount(codes)
            if sizes.max() <= len(codes) / FOLDS:
                order = np.argsort(np.argsort(-sizes, kind="stable"))[codes]
        return (order % FOLDS)[self.originals]
