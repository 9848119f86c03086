"""Find reviews that were posted more than once, and those that a model has learned from.

A model remembers its reviews as hashes that are too short to hold any of their text.
"""

import re
import unicodedata
from collections.abc import Iterable
from hashlib import blake2b

import numpy as np
import pandas as pd

from reviewkit.data.arrays import Array

# "Great product" from two people is two reviews. Five words in the same order rarely are.
FEWEST_WORDS = 5
# Scripts without spaces, and about how many of their characters make a word.
UNSPACED = {
    re.compile("[\u3040-\u30ff\u3400-\u9fff\U00020000-\U0003ffff]"): 1.7,  # Chinese, Japanese
    re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff]"): 4,  # Thai, Lao, Burmese, Khmer
}


# If under this share of so many long texts is known, the file is of other reviews.
FEWEST_LONG, OVERLAP = 20, 0.01


def copies(reviews: pd.DataFrame) -> pd.Series:
    """True for each row to remove, so that a repeated review is kept once.

    A file's own split is taken as given, so only its training rows go: those that repeat a
    held-out row or an earlier training row.
    """
    removable = pd.Series(True, index=reviews.index)
    if "split" in reviews:
        removable = reviews["split"] == "train"
    groups = pd.Series(originals(reviews["text"].tolist()), reviews.index)
    held_out_first = groups[removable.sort_values(kind="stable").index]
    return held_out_first.duplicated().reindex(reviews.index) & removable


def originals(texts: Iterable[str]) -> np.ndarray:
    """For each text, the position of the first with the same words. A short one is its own."""
    first: dict[str, int] = {}
    keys = enumerate(map(copy_key, texts))
    return np.array([first.setdefault(key, at) if is_long(key) else at for at, key in keys], int)


def copy_key(text: str) -> str:
    """The text's words, whatever their case, punctuation or way of storing accents."""
    plain = unicodedata.normalize("NFKC", text).lower()
    return " ".join(plain.translate(WORDS_ALONE).split())


def is_long(key: str) -> bool:
    """Whether a text with this key is too long for two people to write by chance."""
    words = key.count(" ") + 1.0
    if not key.isascii():
        words -= sum(len(script.findall(key)) * (1 - 1 / n) for script, n in UNSPACED.items())
    return words > FEWEST_WORDS - 1


class WordsAlone(dict[int, str | None]):
    """A table for `str.translate`. A character of a script without spaces is set apart."""

    def __missing__(self, point: int) -> str | None:
        old = chr(point)
        if unicodedata.category(old)[0] not in "LMN":
            return self.setdefault(point, None if old in "'’" else " ")
        is_unspaced = any(script.match(old) for script in UNSPACED)
        return self.setdefault(point, f" {old} " if is_unspaced else old)


WORDS_ALONE = WordsAlone()


def remember(texts: Iterable[str]) -> Array:
    """Sorted, so that not even their order is kept."""
    return np.unique(hashes(map(copy_key, texts)))


def recognise(memory: Array, texts: Iterable[str]) -> Array:
    """True for each text that is, or is a copy of, a remembered one.

    Anybody may write "Great product". So a short text counts only if the long ones beside it show
    that these are some of the same reviews, or are too few to tell.
    """
    keys = list(map(copy_key, texts))
    found, long = np.isin(hashes(keys), memory), np.array(list(map(is_long, keys)), dtype=bool)
    are_others = long.sum() >= FEWEST_LONG and found[long].mean() < OVERLAP
    return found & long if are_others else found


def hashes(keys: Iterable[str]) -> Array:
    return np.frombuffer(b"".join(blake2b(k.encode(), digest_size=4).digest() for k in keys), "<i4")
