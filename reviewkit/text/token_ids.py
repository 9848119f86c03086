"""Texts as arrays of numbers, so that no loop in Python has to visit every token.

Reviews repeat the same few thousand pieces: words as they were typed, and punctuation marks. So all
the texts are cut at once, as bytes, and the slow work is then done once for each distinct piece.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from copy import copy
from dataclasses import dataclass
from functools import cached_property
from itertools import count, repeat
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reviewkit.data.arrays import Array

Vocabulary = dict[str, int]


# ASCII spaces and marks cut. An apostrophe does not: it is part of its word.
MARKS = r"!-&(-/:-@\[-`{-~"
SPACES = " \t\n\v\f\r"
PIECE = re.compile(f"[{MARKS}]|[^{MARKS}{SPACES}]+")
LETTER, SPACE, MARK = 0, 1, 2
KINDS = bytes(
    SPACE if chr(byte) in SPACES else MARK if re.match(f"[{MARKS}]", chr(byte)) else LETTER
    for byte in range(256)
)


@dataclass(frozen=True)
class TokenIds:
    """List i is the strings whose numbers in the vocabulary are `ids[starts[i]:starts[i + 1]]`."""

    vocabulary: Vocabulary
    ids: Array
    starts: Array

    def __len__(self) -> int:
        return len(self.starts) - 1

    @property
    def lengths(self) -> Array:
        return np.diff(self.starts)

    @cached_property
    def before(self) -> Array:
        """For each of `ids`, how many come before it in its list."""
        firsts = np.repeat(self.starts[:-1].astype(np.int32), self.lengths)
        return np.arange(len(self.ids), dtype=np.int32) - firsts

    def among(self, strings: Iterable[str]) -> Array:
        """For each of `ids`, whether it is one of the strings."""
        return self.chosen(strings).take(self.ids)

    def chosen(self, strings: Iterable[str]) -> Array:
        """For each word of the vocabulary, whether it is one of the strings."""
        chosen = np.zeros(len(self.vocabulary), dtype=bool)
        chosen[[self.vocabulary[s] for s in strings if s in self.vocabulary]] = True
        return chosen

    def count(self, marked: Array) -> Array:
        """For each list, how many of its ids are marked."""
        return np.diff(np.r_[0, marked.cumsum(dtype=np.int32)][self.starts])

    def with_ids(self, ids: Array) -> "TokenIds":
        other = copy(self)  # So that `before` is not worked out again.
        object.__setattr__(other, "ids", ids)
        return other

    def part(self, start: int, stop: int) -> "TokenIds":
        starts = self.starts[start : stop + 1]
        return TokenIds(self.vocabulary, self.ids[starts[0] : starts[-1]], starts - starts[0])

    def lists(self) -> list[list[str]]:
        flat = np.array(list(self.vocabulary), dtype=object)[self.ids].tolist()
        return [flat[a:b] for a, b in zip(self.starts[:-1], self.starts[1:], strict=True)]


def expanded(
    lists: Any,
    parts: Callable[[str], list[str]],
    fixed: Vocabulary | None = None,
    whole: Array | None = None,
) -> TokenIds:
    """Lists of pieces, as `cut` gives them, with each replaced by its parts, which may be none.

    Given a `fixed` vocabulary, a string in it stays whole, and a part outside it is number 0.
    `whole` may then mark more of the distinct pieces as their own only part, which saves asking.
    """
    distinct = lists.values
    strings = distinct.dictionary.to_numpy(zero_copy_only=False)
    numbers = np.fromiter(map((fixed or {}).get, strings, repeat(-1)), np.int32, len(strings))
    if fixed and whole is not None:
        numbers[whole & (numbers < 0)] = 0
    others = np.flatnonzero(numbers < 0)
    found = list(map(parts, strings[others]))
    flat = [part for each in found for part in each]
    vocabulary = fixed or numbered(flat)

    sizes = np.ones(len(numbers), dtype=np.int64)
    sizes[others] = list(map(len, found))
    numbers = np.repeat(numbers, sizes)
    numbers[numbers < 0] = [vocabulary.get(part, 0) for part in flat]
    table = pa.LargeListArray.from_arrays(np.r_[0, sizes.cumsum()], numbers)
    tokens = table.take(distinct.indices)
    starts = tokens.offsets.to_numpy()[lists.offsets.to_numpy()]
    return TokenIds(vocabulary, tokens.flatten().to_numpy(), starts)


def numbered(strings: Iterable[str]) -> Vocabulary:
    """A number for each distinct string, in the order of first appearance."""
    return dict(zip(dict.fromkeys(strings), count()))


@dataclass(frozen=True)
class Rewrite:
    """A change to make before cutting. Only a text that matches `hint` can need it."""

    hint: str
    pattern: re.Pattern[str]
    replacement: Callable[[re.Match[str]], str]


def cut(texts: Sequence[str], rewrites: Sequence[Rewrite]) -> Any:
    """An Arrow list of each text's pieces, with ASCII letters in lower case. Some may be empty."""
    array = arrow(texts)
    hinted = pc.match_substring_regex(array, "|".join(change.hint for change in rewrites))
    if hinted.true_count:
        array = pc.replace_with_mask(array, hinted, rewritten(array.filter(hinted), rewrites))
    _, offsets, data = pc.ascii_lower(array).buffers()
    bounds = np.frombuffer(offsets, np.int64, len(array) + 1)
    kinds = np.frombuffer(bytes(data[: bounds[-1]]).translate(KINDS), np.uint8)

    # A piece keeps the spaces before it, so it starts where the last ends and nothing is copied.
    is_start = np.ones(len(kinds) + 1, dtype=bool)
    is_start[1:-1] = (kinds[:-1] != SPACE) & (kinds[:-1] | kinds[1:] != LETTER)
    is_start[bounds] = True
    starts = np.flatnonzero(is_start)
    spaced = pa.LargeStringArray.from_buffers(len(starts) - 1, pa.py_buffer(starts), data)
    distinct = spaced.dictionary_encode()
    trimmed = pc.ascii_ltrim(distinct.dictionary, SPACES)
    pieces = pa.DictionaryArray.from_arrays(distinct.indices, trimmed, safe=False)
    return pa.LargeListArray.from_arrays(starts.searchsorted(bounds), pieces)


def rewritten(array: Any, rewrites: Sequence[Rewrite]) -> Any:
    """Each change visits only the texts that may need it."""
    for change in rewrites:
        if (hinted := pc.match_substring_regex(array, change.hint)).true_count:
            texts = [rewrite(text, [change]) for text in array.filter(hinted).to_pylist()]
            array = pc.replace_with_mask(array, hinted, arrow(texts))
    return array


def locate(text: str, rewrites: Sequence[Rewrite]) -> list[tuple[str, int, int]]:
    """One text's pieces, as `cut` finds them, each with its start and end in the text as typed."""
    places = [(at, at + 1) for at in range(len(text))]
    [text] = arrow([text]).to_pylist()
    for change in rewrites:
        for match in reversed(list(change.pattern.finditer(text))):
            (start, end), new = match.span(), change.replacement(match)
            if new != match[0]:
                places[start:end] = [(places[start][0], places[end - 1][1])] * len(new)
        text = rewrite(text, [change])
    return [(m[0], places[m.start()][0], places[m.end() - 1][1]) for m in PIECE.finditer(text)]


def rewrite(text: str, rewrites: Sequence[Rewrite]) -> str:
    for change in rewrites:
        text = change.pattern.sub(change.replacement, text)
    return text


def arrow(texts: Sequence[str]) -> Any:
    # Half of an emoji, as left by a careless cut, is a Python string but is not UTF-8.
    whole = [text if text.isascii() else text.encode(errors="replace") for text in texts]
    return pa.array(whole, pa.large_string())
