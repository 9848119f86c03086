"""The tokens that an encoder reads, and batches of them."""

from collections.abc import Sequence

import numpy as np
from tokenizers import Tokenizer

from reviewkit.data.arrays import Array, in_parts

FIRST, LAST = 64, 64  # The tokens that are read. A verdict stands at the start, or at the end.
MOST_CHARACTERS = 4000  # At each end, before tokenizing: far more than those tokens can span.
TOKENS_AT_ONCE = 1024  # A batch that stays in the processor's cache.
LETTERS_A_TOKEN = 2.7  # Real words, even misspelt, have more. Gibberish falls to smaller pieces.

Ids = Sequence[int]


def prepared(tokenizer: Tokenizer) -> Tokenizer:
    """Set up for `read`. This is done once, since threads cannot share one that is changing."""
    tokenizer.no_padding()
    tokenizer.no_truncation()
    tokenizer.encode_special_tokens = True  # A typed "[SEP]" stays text.
    return tokenizer


def read(tokenizer: Tokenizer, texts: list[str]) -> list[Ids]:
    """Each text's tokens, without the middle of a long one."""
    short = [trimmed(text).encode(errors="replace").decode() for text in texts]
    parts = (tokenizer.encode_batch_fast(part) for part in in_parts(short, 1000))
    rows = (encoding.ids or [0] for part in parts for encoding in part)
    return [ids[:FIRST] + ids[FIRST:][-LAST:] for ids in rows]


def knows_words(tokenizer: Tokenizer, text: str) -> bool:
    """Whether the text's words are among the encoder's, or are made of a few long pieces."""
    words = " ".join("".join(c if c.isalpha() else " " for c in text[:1000]).split())
    pieces = tokenizer.encode(words, add_special_tokens=False).tokens
    known = "".join(piece for piece in pieces if piece not in ("[UNK]", "<unk>"))
    return sum(map(str.isalpha, known)) > LETTERS_A_TOKEN * len(pieces)


def trimmed(text: str) -> str:
    if len(text) <= 2 * MOST_CHARACTERS:
        return text
    return f"{text[:MOST_CHARACTERS]} {text[-MOST_CHARACTERS:]}"


def of_one_length(lengths: Sequence[int]) -> list[Array]:
    """Batches of row numbers. No text is padded to suit another, so none affects another."""
    sizes = np.array(lengths, dtype=int)
    return [
        batch
        for length in np.unique(sizes)
        for batch in in_parts(np.flatnonzero(sizes == length), TOKENS_AT_ONCE // length)
    ]
