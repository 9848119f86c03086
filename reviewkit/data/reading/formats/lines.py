"""Text that is not a table: a review on each line, fastText's labelled lines, or SNAP's blocks."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import count

from reviewkit.data.reading.formats.delimited import Lines, Text, heads
from reviewkit.data.reading.formats.grid import (
    FIRST_ROW,
    Batch,
    Record,
    asks_questions,
    in_batches,
    names_text,
    text_header,
)
from reviewkit.data.reading.names import is_known
from reviewkit.data.reading.options import Options

# Keys such as "review/text"; or any keys, if the first comes again after a blank line.
BLOCKS = re.compile(r"(?:\w+/\w+: .*\n){2}|(\w+): .*\n(?:\w+:.*\n)+\n+\1: ")
FIELD = re.compile(r"(\w+(?:/\w+)?):(?: |$)(.*)")
LABELLED = re.compile(r"((?:__label__[^\s,]+[\s,]*)*)(.*)")
BARE_NAME = re.compile(r"(\w[\w .#/-]{0,40})?")  # Short, and without a sentence's marks.
Numbered = Iterable[tuple[int, str]]


def read_plain(text: Text, file_name: str, options: Options) -> Iterator[Batch] | None:
    """A review on each line, perhaps below a heading; or None if the file is a table."""
    found = heads(text).values()
    if options.separator or any(has_header(head, options) for head in found):
        return None
    is_csv = bool(re.search(r"\.[ct]sv\b", file_name, re.IGNORECASE))
    name = heading(text, options)
    if not name and (options.text or (is_csv and any(map(has_columns, found)))):
        return None
    return read_lines(text, name, quoted=(is_csv or bool(name)) and is_one_column(text))


def read_lines(text: Text, name: str | None, quoted: bool) -> Iterator[Batch]:
    """An empty line is a row too, so that the output lines up with the input."""
    with text() as stream:
        rows = (line.rstrip("\r\n") for line in Lines(stream))
        if quoted:
            rows = ("".join(cells) for cells in csv.reader(Lines(stream), strict=True))
        records = ((len(row), n, n, [row]) for n, row in enumerate(rows, 1) if n > 1 or not name)
        yield from in_batches(records, [name or "text"], unit="row", headless=not name)


def has_header(head: list[list[str]], options: Options) -> bool:
    """Whether rows that might be plain text start with a header of two columns or more."""
    at = text_header(head, options)
    row, is_even = head[at or 0], len(set(map(len, head))) == 1
    if len(row) < 2:
        return False
    if at is not None and (options.text or any(is_known(cell, "text") for cell in row)):
        is_prose = not is_even and any(cell.startswith(" ") for cell in row)  # "Text, but ..."
        if any(is_known(cell, "rating") for cell in row) or (at == 0 and not is_prose):
            return True
    are_names = all(BARE_NAME.fullmatch(cell) and cell.count(" ") < 4 for cell in row)
    return len(head) > 1 and is_even and (are_names or asks_questions(head))


def has_columns(head: list[list[str]]) -> bool:
    """Whether most rows split into cells, other than at the commas of "Good, really"."""
    split = [r for r in head if len(r) > 1 and (r[1][:1] != " " or r[0].strip().isdigit())]
    return 2 * len(split) > len(head)


def heading(text: Text, options: Options) -> str | None:
    """The first line, if it is a name for reviews that we know or were given."""
    with text() as stream:
        first = stream.readline(10_000).strip('\ufeff \r\n"')
    is_short = options.text or re.fullmatch(r"[\w -]{1,40}", first)
    return first if is_short and names_text(first, options) else None


def is_one_column(text: Text) -> bool:
    """Whether it is a valid CSV file with one cell in each row."""
    with text() as stream, suppress(csv.Error):
        return all(len(row) <= 1 for row in csv.reader(Lines(stream), strict=True))
    return False


def read_tagged(text: Text, records: Callable[[Numbered], Iterator[Record]]) -> Iterator[Batch]:
    """Lines that carry their own tags, as `blocks` or `labelled` finds their records."""
    with text() as stream:
        yield from in_batches(records(enumerate((s.rstrip("\r\n") for s in Lines(stream)), 1)))


def blocks(lines: Numbered) -> Iterator[Record]:
    """Lines of "key: value", until a key comes again. A line with no key continues the last."""
    start, block, key, rows = 0, dict[str, list[str]](), "", count(FIRST_ROW)

    def record() -> Record:
        fields = {name: "\n".join(parts).rstrip("\n") for name, parts in block.items()}
        return sum(map(len, fields.values())), start, next(rows), fields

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


def labelled(lines: Numbered) -> Iterator[Record]:
    """Lines such as "__label__5 It boils fast"."""
    for number, line in lines:
        if line and (match := LABELLED.match(line)):
            label = match[1].replace("__label__", "").strip(", \t")
            yield len(line), number, number, {"rating": label, "text": match[2]}
