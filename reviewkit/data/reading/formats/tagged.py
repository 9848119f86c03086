"""Text whose lines carry their own tags: SNAP's "key: value" blocks, and fastText's labels."""

import re
from collections.abc import Iterable, Iterator
from itertools import count, islice

import pandas as pd

from reviewkit.data.reading.formats.delimited import Lines, Text
from reviewkit.data.reading.formats.grid import FIRST_ROW, Batch, check_width, in_batches

# Keys such as "review/text"; or any keys, if the first comes again after a blank line.
BLOCKS = re.compile(r"(?:\w+/\w+: .*\n){2}|(\w+): .*\n(?:\w+:.*\n)+\n+\1: ")
FIELD = re.compile(r"(\w+(?:/\w+)?):(?: |$)(.*)")
LABELLED = re.compile(r"((?:__label__[^\s,]+[\s,]*)*)(.*)")
Records = Iterator[tuple[int, int, dict[str, str]]]


def read_tagged(text: Text, has_blocks: bool) -> Iterator[Batch]:
    block_numbers = count(FIRST_ROW)
    with text() as stream:
        lines = enumerate((line.rstrip("\r\n") for line in Lines(stream)), 1)
        for numbers, rows in in_batches(blocks(lines) if has_blocks else labelled(lines)):
            check_width(len(set().union(*rows)))
            source_rows = list(islice(block_numbers, len(rows))) if has_blocks else numbers
            yield Batch(pd.DataFrame(rows, numbers, dtype=object), source_rows=source_rows)


def blocks(lines: Iterable[tuple[int, str]]) -> Records:
    """A block ends where one of its keys comes again. A line with no key continues the last."""
    start, block, key = 0, dict[str, list[str]](), ""

    def record() -> tuple[int, int, dict[str, str]]:
        fields = {name: "\n".join(parts).rstrip("\n") for name, parts in block.items()}
        return start, sum(map(len, fields.values())), fields

    for number, line in lines:
        if (field := FIELD.match(line)) and (not key or ("/" in field[1]) == ("/" in key)):
            if field[1] in block:
                yield record()
                block.clear()
            start, key = start if block else number, field[1]
            block[key] = [field[2]]
        elif block:
            block[key].append(line)
    yield record()


def labelled(lines: Iterable[tuple[int, str]]) -> Records:
    for number, line in lines:
        if line and (match := LABELLED.match(line)):
            label = match[1].replace("__label__", "").strip(", \t")
            yield number, len(line), {"rating": label, "text": match[2]}
