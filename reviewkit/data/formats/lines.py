"""Files of one column: plain text with a review on each line, or a CSV with nothing else."""

import csv
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import IO

import pandas as pd

from reviewkit.data.formats.delimited import Lines, Text
from reviewkit.data.formats.grid import Batch, in_batches
from reviewkit.data.names import rank
from reviewkit.data.options import Options

# A short first line that is no heading: "Samsung is bad".
SENTENCE = re.compile(r"(?=[\w -]{1,40}$)((i|.+ (is|are|was|were|not)) .|.+ hai$)", re.I | re.M)


def heading(text: Text, options: Options, is_csv: bool) -> str | None:
    """The first line, if it is the name of the only column; in plain text, a known name."""
    with text() as stream:
        first, second = (stream.readline(10_000).strip('\ufeff \n"') for _ in range(2))
    if options.text:
        return first if first.casefold() == options.text.casefold() else None
    if not re.fullmatch(r"[\w -]{1,40}", first) or SENTENCE.match(first):
        return None
    alone = is_csv and first.count(" ") < 3 and second and not re.search(r"[;\t|]", second)
    return first if rank(first, "text") > 2 or (alone and quoting_fits(text)) else None


def batches(text: Text, name: str | None) -> Iterator[Batch]:
    """An empty line is a row too, so that the output lines up with the input."""
    quoted = name is not None and quoting_fits(text)
    with text() as stream:
        rows = (
            map("".join, reader(stream))
            if quoted
            else (line.rstrip("\n") for line in Lines(stream))
        )
        numbered = ((n, len(row), row) for n, row in enumerate(rows, 1) if n > 1 or not name)
        for numbers, batch in in_batches(numbered):
            yield Batch(pd.DataFrame({name or "text": batch}, numbers, dtype=object), "row")


def quoting_fits(text: Text) -> bool:
    with text() as stream, suppress(csv.Error):
        return all(len(row) <= 1 for row in reader(stream))
    return False


def reader(stream: IO[str]) -> Iterator[list[str]]:
    return csv.reader(Lines(stream), strict=True)
