"""Cut texts into pieces: words as they were typed, and punctuation marks.

Reviews repeat the same few thousand pieces. So all the texts are cut at once, in Arrow, and the
slow work in Python is then done once for each distinct piece.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

# ASCII spaces and marks cut. An apostrophe does not: it is part of its word.
MARKS = r"!-&(-/:-@\[-`{-~"
PIECE = re.compile(rf"[{MARKS}]|[^{MARKS} \t-\r]+")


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
    rewritten = [rewrite(text, rewrites) for text in array.filter(hinted).to_pylist()]
    array = pc.ascii_lower(pc.replace_with_mask(array, hinted, arrow(rewritten)))
    return pc.ascii_split_whitespace(pc.replace_substring_regex(array, f"[{MARKS}]", r" \0 "))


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
