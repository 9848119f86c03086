"""Cut texts into pieces: words as they were typed, and punctuation marks.

Reviews repeat the same few thousand pieces. So all the texts are cut at once, in Arrow, and the
slow work in Python is then done once for each distinct piece.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

Array = NDArray[Any]

# Every ASCII mark but the apostrophe, and the typographic marks that stand between words.
MARKS = r"!-&(-/:-@\[-`{-~–—…“”"
MARK, PIECE = f"[{MARKS}]", re.compile(rf"[{MARKS}]|[^{MARKS} \t-\r]+")


@dataclass(frozen=True)
class Rewrite:
    """A change to make before cutting. Only a text that matches `hint` can need it."""

    hint: str
    pattern: re.Pattern[str]
    replacement: Callable[[str], str]


@dataclass(frozen=True)
class Coded:
    """Lists of strings, as numbers: list i is `names[n] for n in ids[starts[i]:starts[i + 1]]`."""

    names: list[str]
    ids: Array
    starts: Array

    def __len__(self) -> int:
        return len(self.starts) - 1

    @property
    def rows(self) -> Array:
        """The list that each of `ids` belongs to."""
        return np.repeat(np.arange(len(self), dtype=np.int32), np.diff(self.starts))

    def lists(self) -> list[list[str]]:
        flat = np.array(self.names, dtype=object)[self.ids].tolist()
        return [flat[a:b] for a, b in zip(self.starts[:-1], self.starts[1:], strict=True)]

    def expand(self, parts: Callable[[str], Sequence[str]]) -> "Coded":
        """These lists, with each string replaced by its parts, which may be none."""
        found = [parts(name) for name in self.names]
        numbers: dict[str, int] = {}
        flat = [numbers.setdefault(part, len(numbers)) for each in found for part in each]
        table = pa.LargeListArray.from_arrays(
            np.cumsum([0, *map(len, found)]), pa.array(flat, pa.int32())
        )
        expanded = table.take(self.ids)
        starts = expanded.offsets.to_numpy()[self.starts]
        return Coded(list(numbers), expanded.flatten().to_numpy(), starts)


def cut(texts: Sequence[str], rewrites: Sequence[Rewrite] = ()) -> Coded:
    """The pieces of each text. An empty piece stands for white space at either end."""
    array = arrow(texts)
    if rewrites:
        hinted = pc.match_substring_regex(array, "|".join(r.hint for r in rewrites))
        rewritten = [rewrite(text, rewrites) for text in array.filter(hinted).to_pylist()]
        array = pc.replace_with_mask(array, hinted, arrow(rewritten))
    pieces = pc.ascii_split_whitespace(pc.replace_substring_regex(array, MARK, r" \0 "))
    coded = pieces.flatten().dictionary_encode()
    starts = pieces.offsets.to_numpy().astype(np.int64)
    return Coded(coded.dictionary.to_pylist(), coded.indices.to_numpy(), starts)


def locate(text: str, rewrites: Sequence[Rewrite] = ()) -> list[tuple[str, int, int]]:
    """One text's pieces, as `cut` finds them, each with its start and end in the text as typed."""
    places = [(at, at + 1) for at in range(len(text))]
    [text] = arrow([text]).to_pylist()
    for change in rewrites:
        for match in reversed(list(change.pattern.finditer(text))):
            (start, end), new = match.span(), change.replacement(match[0])
            if new != match[0]:
                places[start:end] = [(places[start][0], places[end - 1][1])] * len(new)
        text = rewrite(text, [change])
    return [(m[0], places[m.start()][0], places[m.end() - 1][1]) for m in PIECE.finditer(text)]


def rewrite(text: str, rewrites: Sequence[Rewrite]) -> str:
    for change in rewrites:
        text = change.pattern.sub(lambda match, new=change.replacement: new(match[0]), text)
    return text


def arrow(texts: Sequence[str]) -> Any:
    # Half of an emoji, as left by a careless cut, is a Python string but is not UTF-8.
    encoded = [text.encode(errors="replace") for text in texts]
    return pa.array(encoded, pa.large_binary()).view(pa.large_string())
