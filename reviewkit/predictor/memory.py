"""Which reviews a model learned from, as hashes too short to hold any of their text."""

from collections.abc import Iterable
from hashlib import blake2b

import numpy as np

from reviewkit.data.arrays import Array
from reviewkit.data.copies import copy_key, is_long

FEWEST_LONG, OVERLAP = 20, 0.01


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
