"""Files of one column: plain text with a review on each line, or a CSV with nothing else."""

import csv
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import IO

import pandas as pd

from reviewkit.data.reading.formats.delimited import Lines, Text
from reviewkit.data.reading.formats.grid import Batch, in_batches
from reviewkit.data.reading.names import rank
from reviewkit.data.reading.options import Options


def heading(text: Text, options: Options) -> str | None:
    """The first line, if it is a name for reviews that we know or were given."""
    with text() as stream:
        first = stream.readline(10_000).strip('\ufeff \r\n"')
    if options.text:
        return first if options.names_a_text(first) else None
    return first if re.fullmatch(r"[\w -]{1,40}", first) and rank(first, "text") > 2 else None


def read_lines(text: Text, name: str | None, is_csv: bool) -> Iterator[Batch]:
    """An empty line is a row too, so that the output lines up with the input."""
    quoted = (is_csv or name is not None) and quoting_fits(text)
    with text() as stream:
        rows = (
            map("".join, reader(stream))
            if quoted
            else (line.rstrip("\r\n") for line in Lines(stream))
        )
        numbered = ((n, len(row), row) for n, row in enumerate(rows, 1) if n > 1 or not name)
        for numbers, batch in in_batches(numbered):
            table = pd.DataFrame({name or "text": batch}, numbers, dtype=object)
            yield Batch(table, "row", headless=not name)


def quoting_fits(text: Text) -> bool:
    with text() as stream, suppress(csv.Error):
        return all(len(row) <= 1 for row in reader(stream))
    return False


def reader(stream: IO[str]) -> Iterator[list[str]]:
    return csv.reader(Lines(stream), strict=True)
