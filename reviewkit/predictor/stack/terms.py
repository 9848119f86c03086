"""Which words and phrases each review holds, found by array operations on token ids."""

from collections.abc import Iterator, Sequence
from string import ascii_lowercase
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_matrix, vstack

from reviewkit.data.arrays import Array
from reviewkit.predictor.stack.phrase_table import PhraseTable
from reviewkit.predictor.stack.scopes import NO_FAULT, Scope, faults_among, folded, negated
from reviewkit.text.lexicon import lexicon
from reviewkit.text.privacy import FEWEST_SHARING
from reviewkit.text.token_ids import TokenIds, numbered
from reviewkit.text.tokenizer import Tokenizer

LETTERS = set(ascii_lowercase)
UNKNOWN = " "  # Word 0, which stands for every token outside the vocabulary.
MOST_WORDS = 100_000
MOST_PHRASES = 130_000  # Of each length. With MOST_WORDS, this bounds a model's size.
# How freely their weights may grow, where a plain word's has 1. Chosen on validation reviews.
SCOPE_TRUST, PHRASE_TRUST = 0.5, 0.7
BLOCK = 1_000  # Reviews at a time, so that the arrays stay in the processor's cache.


class Found(NamedTuple):
    """Terms of `size` tokens: where each one ends, and its column."""

    size: int
    ends: Array
    columns: Array


class Terms:
    """Columns for each word (plain, negated, in each scope), then for phrases up to `longest`.

    A phrase is kept as one integer: the number of the phrase before its last word, times the number
    of words, plus the number of that word. Unlike a hash, no two phrases share it.
    """

    def __init__(self, longest: int, negation: bool, scopes: Sequence[Scope]) -> None:
        self.longest = longest
        self.negation = negation
        self.scopes = scopes

    def fit(self, texts: Sequence[str], tokenizer: Tokenizer, originals: Array) -> TokenIds:
        """Keep the lexicon's words, and the words and phrases that several reviews share.

        Texts with the same number in `originals` count as one review. Gives the tokens, numbered as
        `words_`, which is how the other methods take them.
        """
        tokens = tokenizer.token_ids(texts)
        reviews, strings = (
            np.repeat(originals.astype(np.int32), tokens.lengths),
            list(tokens.vocabulary),
        )
        frequent = [strings[number] for number in shared(tokens.ids, reviews)[:MOST_WORDS]]
        # Scoring takes a piece that is in `words_` as it stands, so none may need rewriting.
        words = dict.fromkeys([*frequent, *filter(str.isalpha, lexicon())])
        kept = [word for word in words if tokenizer.tokens(word) == [word]]
        self.set_words([UNKNOWN, *kept, NO_FAULT], faults_among(kept) if self.negation else [])
        renumbered = np.array([self.words_.get(word, 0) for word in strings], np.int32)
        tokens = TokenIds(self.words_, renumbered.take(tokens.ids), tokens.starts)
        self.phrases_: list[PhraseTable] = []
        read = self.fold(tokens)
        ends, keys = self.pairs(read)
        whole = (read.ids.take(ends - 1) > 0) & (read.ids.take(ends) > 0)
        ends, keys = ends[whole], keys[whole]
        for size in range(2, self.longest + 1):
            self.phrases_.append(PhraseTable(shared(keys, reviews.take(ends))[:MOST_PHRASES]))
            if size < self.longest:
                ends, keys = self.longer(read, *known(self.phrases_[-1], ends, keys))
        return tokens

    def set_words(self, words: Sequence[str], faults: Sequence[str]) -> None:
        """Files of formats 1 to 3 have no `faults`, and so none of the rules that fold them."""
        self.words_, self.faults_ = numbered(words), list(faults)
        self.is_fault_ = np.zeros(len(self.words_), dtype=bool)
        self.is_fault_[[self.words_[word] for word in faults]] = True
        self.is_word_ = np.array([word[0].isalnum() for word in self.words_])
        # Gibberish holds stray letters too.
        self.is_telling_ = self.is_word_ & [w not in LETTERS for w in self.words_]

    @property
    def word_kinds(self) -> int:
        """The columns that each word has: plain, negated, and one for each scope."""
        return 2 + len(self.scopes)

    @property
    def width(self) -> int:
        return self.word_kinds * len(self.words_) + sum(map(len, self.phrases_))

    @property
    def trust(self) -> Array:
        """For each column, how freely it may learn a weight of its own."""
        words = np.repeat([1.0, 1.0, *[SCOPE_TRUST] * len(self.scopes)], len(self.words_))
        words[:: len(self.words_)] = 0  # An unknown word says nothing.
        return np.pad(words, (0, self.width - len(words)), constant_values=PHRASE_TRUST)

    def transform(self, tokens: TokenIds) -> csr_matrix:
        """A row for each review, with a 1 for each term that it holds, however often."""
        return vstack(list(self.blocks(tokens)), format="csr")

    def sums(self, tokens: TokenIds, weights: Array) -> Array:
        """`transform(tokens) @ weights`, without ever holding the whole matrix."""
        return np.concatenate([block @ weights for block in self.blocks(tokens)])

    def blocks(self, tokens: TokenIds) -> Iterator[csr_matrix]:
        # A cell is one 32-bit number, its row above its column, so one sort puts a block in order.
        shift = self.width.bit_length()
        size = min(BLOCK, 1 << (30 - shift))
        for start in range(0, max(len(tokens), 1), size):
            block = tokens.part(start, start + size)
            firsts = np.arange(len(block) + 1, dtype=np.int32) << shift
            rows = np.repeat(firsts[:-1], block.lengths)
            cells = np.concatenate([rows.take(f.ends) | f.columns for f in self.find(block)])
            cells.sort()
            cells = cells.compress(is_first(cells))
            columns, starts = cells & ((1 << shift) - 1), np.searchsorted(cells, firsts)
            parts = np.ones(len(cells), np.float32), columns, starts
            yield csr_matrix(parts, shape=(len(block), self.width))

    def find(self, tokens: TokenIds) -> Iterator[Found]:
        """Every occurrence of a term."""
        words, denied = np.int32(len(self.words_)), negated(tokens) & self.negation
        tokens = self.fold(tokens)
        if self.faults_:
            denied &= tokens.ids != self.words_[NO_FAULT]
        yield Found(1, np.arange(len(denied)), tokens.ids + words * denied)
        column = 2 * words
        for scope in self.scopes:
            ends = np.flatnonzero(scope(tokens) & ~denied if self.faults_ else scope(tokens))
            yield Found(1, ends, column + tokens.ids.take(ends))
            column += words
        ends, keys = self.pairs(tokens)
        for size, phrases in enumerate(self.phrases_, 2):
            ends, numbers = known(phrases, ends, keys)
            yield Found(size, ends, column + numbers)
            column += len(phrases)
            if size < self.longest:
                ends, keys = self.longer(tokens, ends, numbers)

    def fold(self, tokens: TokenIds) -> TokenIds:
        return tokens.with_ids(folded(tokens, self.is_fault_)) if self.faults_ else tokens

    def any_known(self, tokens: TokenIds) -> Array:
        """Whether each review has a known word. Punctuation is no word."""
        return tokens.count(self.is_word_.take(tokens.ids)) > 0

    def can_read(self, tokens: TokenIds) -> Array:
        """Whether each review has a known word, and more than one for eight unknown tokens."""
        known, unknown = map(tokens.count, [self.is_telling_.take(tokens.ids), tokens.ids == 0])
        readable, doubtful = 8 * known > unknown, known + unknown == 0  # Such as "A+".
        return readable | (doubtful & self.any_known(tokens)) if doubtful.any() else readable

    def pairs(self, tokens: TokenIds) -> tuple[Array, Array]:
        """The end and the key of every run of two tokens within a review."""
        keys = tokens.ids[:-1] * np.int64(len(self.words_)) + tokens.ids[1:]
        inside = tokens.before[1:] > 0
        return np.flatnonzero(inside) + 1, keys[inside]

    def longer(self, tokens: TokenIds, ends: Array, numbers: Array) -> tuple[Array, Array]:
        """The end and the key of every run that joins two known phrases, one token apart."""
        joined = np.flatnonzero(np.diff(ends) == 1)
        ends = ends[1:].take(joined)
        return ends, numbers.take(joined) * np.int64(len(self.words_)) + tokens.ids.take(ends)


def known(phrases: PhraseTable, ends: Array, keys: Array) -> tuple[Array, Array]:
    """The ends and numbers of those runs that are among the phrases."""
    found, numbers = phrases.find(keys)
    return ends.take(found), numbers


def shared(keys: Array, reviews: Array) -> Array:
    """The keys that several different reviews hold, those in the most reviews first."""
    size = np.int64(reviews.max(initial=0) + 1)
    keys = keys * size  # From here on in place, since there is one for every token.
    keys += reviews
    keys.sort()
    keys = keys[is_first(keys)]
    keys //= size
    starts = np.flatnonzero(is_first(keys))
    counts = np.diff(starts, append=len(keys))
    enough = counts >= FEWEST_SHARING
    return keys[starts[enough]][np.argsort(-counts[enough], kind="stable")]


def is_first(ordered: Array) -> Array:
    """True for the first of each run of equal numbers."""
    first = np.ones(len(ordered), dtype=bool)
    np.not_equal(ordered[1:], ordered[:-1], out=first[1:])
    return first


def shrink(tokens: TokenIds) -> Array:
    """A column that scales each review's terms, about three a token, to a size near 1."""
    return (3 * (tokens.lengths[:, None].astype(np.float32) + 3)) ** -0.5


def log_lengths(tokens: TokenIds) -> Array:
    return np.log1p(tokens.lengths[:, None])
