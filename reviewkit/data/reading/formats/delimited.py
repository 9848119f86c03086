"""CSV and its kin: find the separator and the quoting, and prove them on the whole file."""

import csv
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import IO, Any

import clevercsv
import pandas as pd

from reviewkit.data.errors import DataError
from reviewkit.data.reading import limits
from reviewkit.data.reading.formats.grid import HEAD, Batch, header, in_batches, text_header
from reviewkit.data.reading.names import rank
from reviewkit.data.reading.options import Options

Text = Callable[[], IO[str]]
SEPARATORS = ",;\t|"
QUOTED: dict[str, Any] = {"strict": True}
UNQUOTED: dict[str, Any] = {"quoting": csv.QUOTE_NONE}
# Tried last, because a backslash is nearly always just part of the text.
OTHERS = [QUOTED | {"skipinitialspace": True}, QUOTED | {"escapechar": "\\"}]
TOLERATED = 0.01  # The share of rows that may have too many cells, and be counted as dropped.


@dataclass
class Trial:
    """How one way of reading fits the file."""

    dialect: dict[str, Any]
    rows: int = 0
    short: int = 0
    long: int = 0
    bare_quotes: bool = False
    doubled_quotes: bool = False
    problem: str = ""
    cut_off: bool = False


class Lines:
    """A file's lines, each within the limit. `last` is the latest, and `size` counts characters."""

    def __init__(self, stream: IO[str]) -> None:
        self.stream, self.last, self.size = stream, "", 0

    def __iter__(self) -> Iterator[str]:
        number = 0
        while line := self.stream.readline(limits.LINE_CHARACTERS + 1):
            number += 1
            if len(line) > limits.LINE_CHARACTERS:
                raise DataError(
                    f"line {number:,} is longer than the limit of {limits.LINE_CHARACTERS:,}"
                    " characters."
                )
            self.last, self.size = line, self.size + len(line)
            yield line.removeprefix("\ufeff")


def read_delimited(text: Text, options: Options, rated: bool) -> Iterator[Batch]:
    separator = find_separator(text, options)
    head = first_rows(text, separator)
    if not head:
        return
    names, first = header([row for _, row in head], options)
    if first == len(head):
        return
    if (
        first
        and all(len(row) == len(names) + 1 for _, row in head[first:])
        and head[first][1][0] == "1"
    ):
        names = ["row number", *names]  # R writes no name above its row numbers.
    start, width = head[first][0], len(names)
    dialect = find_quoting(text, separator, start, width)

    def rows() -> Iterator[tuple[int, int, list[str]]]:
        with text() as stream:
            lines, before = Lines(stream), 0
            for number, row in records(lines, dialect, start):
                yield number, lines.size - before + 8 * (width + len(row)), row
                before = lines.size

    for numbers, batch in in_batches(rows()):
        fits = [not is_long(row, width) for row in batch]
        cells = [row if len(row) == width else (row + [""] * width)[:width] for row in batch]
        if not rated and not all(fits):  # Every row is to be scored, so none may be left out.
            raise DataError(
                f"line {numbers[fits.index(False)]:,} has more cells than the header. Mend it."
            )
        table = pd.DataFrame(cells, numbers, names, dtype=object)[fits]
        yield Batch(
            table, dropped={"more cells than the header": fits.count(False)}, headless=not first
        )


def is_table(text: Text, options: Options) -> bool:
    """Whether a file that might be plain text starts with a header of two columns or more."""
    for separator in SEPARATORS:
        head = [row for _, row in first_rows(text, separator)]
        if not head:
            return False
        at = text_header(head, options)
        row = head[at or 0]
        bare = all(
            re.fullmatch(r"(\w[\w .#/-]{0,40})?", cell) and cell.count(" ") < 4 for cell in row
        )
        text_named = options.text or any(rank(cell, "text") > 2 for cell in row)
        rated = any(rank(cell, "rating") > 2 for cell in row)
        prose = any(cell[:1] == " " for cell in row) and len({len(each) for each in head}) > 1
        known = at is not None and text_named and (rated or (at == 0 and not prose))
        even = bare and len(head) > 1 and {len(each) for each in head} == {len(row)}
        if len(row) > 1 and (known or even):
            return True
    return False


def has_columns(text: Text) -> bool:
    """Whether most rows split into cells, other than at the commas of "Good, really"."""
    for separator in SEPARATORS:
        head = [row for _, row in first_rows(text, separator)]
        split = [r for r in head if len(r) > 1 and (r[1][:1] != " " or r[0].strip().isdigit())]
        if 2 * len(split) > len(head):
            return True
    return False


def find_separator(text: Text, options: Options) -> str:
    """The one that gives a header that we know; or else the sniffer's choice."""
    heads = {s: [row for _, row in first_rows(text, s)] for s in SEPARATORS}
    named = {
        s: len(heads[s][at]) for s in heads if (at := text_header(heads[s], options)) is not None
    }
    if max(named.values(), default=0) > 1:
        return max(named, key=named.__getitem__)
    with text() as stream:
        # The sniffer's search for URLs takes quadratic time in a long word.
        sample = re.sub(r"[^\s,;|\"']{100,}", "word", stream.read(65_536))
    dialect = clevercsv.Sniffer().sniff(sample or ",", SEPARATORS)
    return (dialect and dialect.delimiter) or ","


def first_rows(text: Text, separator: str) -> list[tuple[int, list[str]]]:
    rows: list[tuple[int, list[str]]] = []
    with text() as stream, suppress(csv.Error):
        lines = Lines(stream)
        for number, row in islice(records(lines, {"delimiter": separator}, 1), HEAD):
            rows.append((number, row[: limits.COLUMNS + 1]))
            if lines.size > limits.LINE_CHARACTERS:
                break
    return rows


def find_quoting(text: Text, separator: str, start: int, width: int) -> dict[str, Any]:
    """The reading in which the records have the header's number of cells.

    Tab-separated files come both quoted and not. Read as quoted, an unquoted one may lose the rows
    between two stray quotation marks, and raise no error.
    """

    def tried(dialect: dict[str, Any]) -> Trial:
        return trial(text, dialect | {"delimiter": separator}, start, width)

    quoted = tried(QUOTED)
    if quoted.cut_off:
        raise DataError(quoted.problem)
    if not quoted.problem and not quoted.long and separator in ",;":
        return quoted.dialect
    plain = tried(UNQUOTED)
    if not plain.problem and not plain.long:
        if not quoted.problem:
            if plain.short <= quoted.short and (plain.rows > quoted.rows or plain.bare_quotes):
                return plain.dialect
        elif not plain.doubled_quotes and (separator == "\t" or not plain.short):
            return plain.dialect
    if not quoted.problem and not quoted.long:
        return quoted.dialect
    for other in map(tried, OTHERS):
        if not other.problem and not other.long:
            return other.dialect
    for last in (quoted, plain) if separator == "\t" else (quoted,):
        if not last.problem and (last is quoted or not last.doubled_quotes):
            return last.dialect
    raise DataError(quoted.problem)


def trial(text: Text, dialect: dict[str, Any], start: int, width: int) -> Trial:
    result, row, first_long = Trial(dialect), [""] * width, ""
    with text() as stream:
        lines = Lines(stream)
        try:
            for number, row in records(lines, dialect, start):
                result.rows += 1
                result.short += len(row) < width
                if is_long(row, width):
                    result.long += 1
                    first_long = (
                        first_long
                        or f"line {number:,} has {len(row)} cells, but the header has {width}"
                    )
                    if result.long > 100 + TOLERATED * result.rows:
                        break
                if "quoting" in dialect and '"' in lines.last:
                    result.bare_quotes |= any('"' in cell and cell[0] != '"' for cell in row)
                    result.doubled_quotes |= any(
                        c[:1] == '"' == c[-1:] and '""' in c[1:-1] for c in row
                    )
        except csv.Error as error:
            reason, number, reached = error.args
            unclosed = "end of data" in reason or "field limit" in reason
            result.cut_off = (
                unclosed and number == reached and not lines.last.endswith(("\n", "\r"))
            )
            result.problem = (
                f"the quote that opens in line {number:,} is never closed. The file may be cut off:"
                " export it again."
                if unclosed
                else (
                    f"the row at line {number:,} has a stray quotation mark. Inside quotes, write"
                    " it twice."
                )
            )
            return result
    if result.long > TOLERATED * result.rows:
        result.problem = f"{first_long}. Put quotes round a text that holds the separator."
    elif len(row) < width and result.short == 1 and not lines.last.endswith(("\n", "\r")):
        result.problem = (
            f"it ends in the middle of line {number:,}, so it looks cut off. Export it again."
        )
    return result


def records(lines: Lines, dialect: dict[str, Any], start: int) -> Iterator[tuple[int, list[str]]]:
    """Each record from line `start` on, with the line where it begins. An empty line is none."""
    reader, number = csv.reader(islice(lines, start - 1, None), **dialect), start
    try:
        for row in reader:
            if len(row) > 1 or (row and row[0].strip(" \x1a")):
                yield number, row
            number = start + reader.line_num
    except csv.Error as error:
        raise csv.Error(str(error), number, start + reader.line_num - 1) from None


def is_long(row: list[str], width: int) -> bool:
    return len(row) > width and any(cell.strip() for cell in row[width:])
