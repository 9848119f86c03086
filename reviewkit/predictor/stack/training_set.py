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
from reviewkit.predictor.stack.scopes import NO_FAULT, NO_FAULT_MOOD
from reviewkit.predictor.stack.terms import Terms, log_lengths, shrink
from reviewkit.text.bag_of_words import BagOfWords
from reviewkit.text.cleaning import default_tokenizer
from reviewkit.text.lexicon import lexicon

# Gives a row for each of the words' columns, and a column for each family.
Family = Callable[[Terms], csr_matrix]


FOLDS = 5  # A model of four fifths of the reviews scores much as one of them all does.
RUN = 4  # Letters. Shorter runs join words that have nothing to do with each other.
LONGEST_WORD = 30  # Letters. The rest of a longer one is noise.
# How freely a family's weight may grow, where a word's own has 1. Chosen on validation reviews.
SPELLING_TRUST, MOOD_TRUST = 0.35, 0.3


def spellings(terms: Terms) -> csr_matrix:
    """Words that share a run of four letters, as "disappoints" and the typo "dissapointed"."""
    padded = ("" if word == NO_FAULT else f" {word[:LONGEST_WORD]} " for word in terms.words_)
    runs = [[word[at : at + RUN] for at in range(len(word) - RUN + 1)] for word in padded]
    shared = BagOfWords(size=None, min_count=2).fit_transform(runs)
    # Only plain words have these families: "not pleased" should not teach "pleasing".
    return SPELLING_TRUST * shared


def moods(terms: Terms) -> csr_matrix:
    """The lexicon's happy words and its unhappy ones, by strength.

    Plain words, negated ones and those of each scope have their own two families.
    """
    scores = np.array(
        [lexicon().get(word, NO_FAULT_MOOD if word == NO_FAULT else 0) for word in terms.words_]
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
    """The training reviews, ready to be learned from whole or in folds.

    `terms` is the matrix of which review holds which term. `shrink` scales each row by its length.
    """

    def __init__(self, texts: list[str], terms: Terms, families: Sequence[Family]) -> None:
        self.originals = originals(texts)
        tokens = terms.fit(texts, default_tokenizer(), self.originals)
        self.terms = terms.transform(tokens)
        self.shrink, self.log_lengths = shrink(tokens), log_lengths(tokens)
        self.own = diags(terms.trust, format="csc", dtype=np.float32)
        self.shared = memberships(terms, families)

    def design(self, weights: Array) -> Design:
        """For reviews that count by these `weights`, of which 0 holds one out.

        A term's coefficient is the sum of its families', plus one of its own if two of the reviews
        hold it. With just one, it would only learn that review's rating by heart.
        """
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
        """Each review's fold. Products stay whole, unless one has over a fifth of the reviews.

        Otherwise each fold gets the same mix of targets.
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
