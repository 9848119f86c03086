"""Look up many integer keys at once.

This is a hash table whose probes are array operations. They let the processor wait for many memory
reads together, which makes it faster than `pandas.Index.get_indexer`.
"""

import numpy as np

from reviewkit.data.arrays import Array

MIXER = np.uint64(0x9E3779B97F4A7C15)  # 2⁶⁴ over the golden ratio, which spreads nearby keys.
NUMBER_BITS = 18  # Room for the most phrases of one length.


class PhraseTable:
    """Numbers distinct keys from 0, in the order given. Put the common ones first.

    A slot holds a key above its number, so that one read finds both, or else -1.
    """

    def __init__(self, keys: Array) -> None:
        assert len(keys) < 1 << NUMBER_BITS
        self.keys = keys
        self.bits = len(keys).bit_length() + 2
        self.slots = np.full(1 << self.bits, -1, dtype=np.int64)
        waiting, slots = keys << NUMBER_BITS | np.arange(len(keys)), self.first_slots(keys)
        while len(waiting):
            free = np.flatnonzero(self.slots[slots] < 0)
            wanted, first = np.unique(slots[free], return_index=True)
            self.slots[wanted] = waiting[free[first]]
            left = self.slots[slots] != waiting
            waiting, slots = waiting[left], (slots[left] + 1) % len(self.slots)

    def __len__(self) -> int:
        return len(self.keys)

    def find(self, keys: Array) -> tuple[Array, Array]:
        """The positions of those keys that are in the table, and their numbers."""
        slots = self.first_slots(keys)
        entries = self.slots.take(slots)
        again = np.flatnonzero((entries >= 0) & (entries >> NUMBER_BITS != keys))
        while len(again):
            slots[again] += 1
            entries[again] = tried = self.slots.take(slots[again], mode="wrap")
            again = again[(tried >= 0) & (tried >> NUMBER_BITS != keys[again])]
        found = np.flatnonzero(entries >= 0)
        return found, entries.take(found).astype(np.int32) & ((1 << NUMBER_BITS) - 1)

    def first_slots(self, keys: Array) -> Array:
        return (keys.view(np.uint64) * MIXER >> np.uint64(64 - self.bits)).view(np.int64)
