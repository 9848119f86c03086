"""CSV and its kin: find the separator and the quoting, and prove them on the whole file."""

import csv
import re
from collections import Counter, deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import chain, count, islice
from statistics import mode
from typing import IO, Any

import clevercsv

from reviewkit.data.errors import DataError
from reviewkit.data.reading import limits
from reviewkit.data.reading.cells import Missing
from reviewkit.data.reading.formats.grid import (
    CELL_SIZE,
    HEAD,
    MALFORMED,
    Batch,
    Record,
    are_few,
    header,
    in_batches,
    text_header,
)
from reviewkit.data.reading.options import Options

Text = Callable[[], IO[str]]
SEPARATORS = ",;\t|"
QUOTED: dict[str, Any] = {"strict": True}
UNQUOTED: dict[str, Any] = {"quoting": csv.QUOTE_NONE}
# Tried last, because a backslash is nearly always just part of the text.
OTHERS = [QUOTED | {"skipinitialspace": True}, QUOTED | {"escapechar": "\\"}]
SNIFFED = 65_536  # Characters. The sniffer is slow, and more seldom change its mind.
GRACE = 100  # Faulty rows to bear beyond their share, since they may all come early in a file.
TOO_MANY_CELLS = "more cells than the header"
STRAY = "has a stray quotation mark. Inside quotes, write it twice."
# Where a record begins: its line, and its row. They differ once a cell has spanned several lines.
Place = tuple[int, int]


@dataclass
class Trial:
    """How one way of reading fits the file."""

    dialect: dict[str, Any]
    rows: int = 0
    short: int = 0  # Rows with fewer cells than the header.
    long: int = 0  # Rows with more.
    broken: int = 0  # Lines with a stray quote.
    # Where quotes are to mean nothing: rows with a cell in quotes, and what the other quotes are.
    wrapped: int = 0
    bare_quotes: bool = False
    doubled_quotes: bool = False
    problem: str = ""  # Why the file cannot be read in this way at all.
    cut_off: bool = False

    @property
    def is_clean(self) -> bool:
        return not (self.problem or self.long or self.broken)

    @property
    def has_quoting(self) -> bool:
        """Whether the quotes that were taken to mean nothing look as if they do."""
        return self.doubled_quotes or 2 * self.wrapped > max(2, self.rows)


class Lines:
    """A file's lines, each within the limit. `last` is the latest, and `size` counts characters."""

    def __init__(self, stream: IO[str]) -> None:
        self.stream, self.last, self.size = stream, "", 0

    def __iter__(self) -> Iterator[str]:
        next_line = partial(self.stream.readline, limits.LINE_CHARACTERS + 1)
        for number, line in enumerate(iter(next_line, ""), 1):
            if len(line) > limits.LINE_CHARACTERS:
                raise DataError(
                    f"line {number:,} is longer than the limit of {limits.LINE_CHARACTERS:,}"
                    " characters."
                )
            self.last, self.size = line, self.size + len(line)
            yield line.removeprefix("\ufeff")


def read_delimited(text: Text, options: Options, rated: bool) -> Iterator[Batch]:
    """Malformed rows among `rated` reviews are dropped. Others are all to be scored."""
    separator = options.delimiter() or find_separator(text, options)
    head = first_rows(text, separator)
    rows = list(head.values())
    names, first = header(rows, options) if rows else ([], 0)
    if first == len(rows):
        return
    if first and rows[first][0] == "1" and {len(row) for row in rows[first:]} == {len(names) + 1}:
        names = ["row number", *names]  # R writes no name above its row numbers.
    start, width = list(head)[first], len(names)
    dialect = find_quoting(text, separator, start, width)
    dropped = Counter({TOO_MANY_CELLS: 0, MALFORMED: 0})
    with text() as stream:
        # Where even the names are in quotes, as R writes them, an NA without them is no text.
        quotes_all = first and stream.read(2).lstrip("\ufeff").startswith('"')

    def fitting(stream: IO[str]) -> Iterator[Record]:
        for (line, number), row, raw in records(Lines(stream), dialect, start):
            if quotes_all and "NA" in row and '"NA"' not in raw:
                row = [Missing(cell) if cell == "NA" else cell for cell in row]
            if row and not is_long(row, width):
                cells = row if len(row) == width else (row + [""] * width)[:width]
                yield len(raw) + CELL_SIZE * (width + len(row)), line, number, cells
            elif rated:
                dropped[TOO_MANY_CELLS if row else MALFORMED] += 1
            else:
                fault = f"has {TOO_MANY_CELLS}. Mend it." if row else STRAY
                raise DataError(f"line {line:,} {fault}")

    with text() as stream:
        yield from in_batches(fitting(stream), names, dropped=dropped, headless=not first)


def find_separator(text: Text, options: Options) -> str:
    """The one that gives a header that we know; or else the sniffer's, if it gives even rows."""
    named, even = {}, []
    for separator, head in heads(text).items():
        if (at := text_header(head, options)) is not None:
            named[separator] = len(head[at])
        widths = list(map(len, head))
        if mode(widths) > 1 and widths.count(mode(widths)) >= 0.8 * len(widths):  # Titles aside.
            even.append(separator)
    if max(named.values(), default=0) > 1:
        return max(named, key=named.__getitem__)
    with text() as stream:
        # The sniffer's search for URLs takes quadratic time in a long word.
        sample = re.sub(r"[^\s,;|\"']{100,}", "word", stream.read(SNIFFED))
    dialect = clevercsv.Sniffer().sniff(sample or ",", SEPARATORS)
    sniffed = (dialect and dialect.delimiter) or ","
    return even[0] if even and sniffed not in even else sniffed


def heads(text: Text) -> dict[str, list[list[str]]]:
    """The file's first rows, by each separator that gives any."""
    return {s: list(rows.values()) for s in SEPARATORS if (rows := first_rows(text, s))}


def first_rows(text: Text, separator: str) -> dict[Place, list[str]]:
    """The rows that may hold the header, read without minding stray quotes."""
    rows = {}
    with text() as stream, suppress(csv.Error):
        lines = Lines(stream)
        for place, row, _ in islice(records(lines, {"delimiter": separator}, (1, 1)), HEAD):
            rows[place] = row[: limits.COLUMNS + 1]
            if lines.size > limits.LINE_CHARACTERS:
                break
    return rows


def find_quoting(text: Text, separator: str, start: Place, width: int) -> dict[str, Any]:
    """The reading in which the records have the header's number of cells.

    Tab-separated files come both quoted and not. Read as quoted, an unquoted one may lose the rows
    between two stray quotation marks, and raise no error.
    """

    def tried(dialect: dict[str, Any]) -> Trial:
        return trial(text, dialect | {"delimiter": separator}, start, width)

    quoted = tried(QUOTED)
    if quoted.cut_off:
        raise DataError(quoted.problem)
    if quoted.is_clean and separator in ",;":
        return quoted.dialect
    plain = tried(UNQUOTED)
    if quoted.problem or quoted.broken:
        is_plain = not plain.has_quoting and (separator == "\t" or not plain.short)
    else:
        is_plain = plain.short <= quoted.short and (plain.rows > quoted.rows or plain.bare_quotes)
    if plain.is_clean and is_plain:
        return plain.dialect
    for other in chain([quoted], map(tried, OTHERS)):
        if other.is_clean:
            return other.dialect
    fair = [quoted, plain] if separator == "\t" and not plain.has_quoting else [quoted]
    if fair := [each for each in fair if not each.problem]:
        return min(fair, key=lambda each: each.broken).dialect
    raise DataError(quoted.problem)


def trial(text: Text, dialect: dict[str, Any], start: Place, width: int) -> Trial:
    """Read the whole file in this way, or until too many rows have not fitted."""
    result, row, fault = Trial(dialect), [""] * width, ""
    with text() as stream:
        lines = Lines(stream)
        try:
            for (number, _), row, raw in records(lines, dialect, start):
                result.rows += 1
                if not row:
                    result.broken += 1
                    fault = fault or f"line {number:,} {STRAY}"
                elif len(row) < width:
                    result.short += 1
                elif is_long(row, width):
                    result.long += 1
                    fault = fault or (
                        f"line {number:,} has {len(row)} cells, but the header has {width}. Put"
                        f" quotes round a text that holds {dialect['delimiter']!r}, or give another"
                        " --separator."
                    )
                if fault and not are_few(result.long + result.broken - GRACE, result.rows):
                    break
                if "quoting" in dialect and '"' in raw:
                    wrapped = [cell[1:-1] for cell in row if cell[:1] == '"' == cell[-1:]]
                    result.wrapped += bool(wrapped)
                    result.doubled_quotes |= any('""' in cell for cell in wrapped)
                    result.bare_quotes |= any('"' in cell and cell[0] != '"' for cell in row)
        except csv.Error as error:
            number, spanned = error.args
            result.cut_off = spanned == 1 and not lines.last.endswith(("\n", "\r"))
            result.problem = (
                f"the quote that opens in line {number:,} is never closed. The file may be cut off:"
                " export it again."
            )
            return result
    if not are_few(result.long + result.broken, result.rows):
        result.problem = fault
    elif 0 < len(row) < width and result.short == 1 and not lines.last.endswith(("\n", "\r")):
        result.problem = (
            f"it ends in the middle of line {number:,}, so it looks cut off. Export it again."
        )
    return result


def records(
    lines: Lines, dialect: dict[str, Any], start: Place
) -> Iterator[tuple[Place, list[str], str]]:
    """Each record from `start` on: where it begins, its cells, and its characters.

    An empty line is none. A line with a stray quote has no cells, and takes no other line with it.
    """
    number, first_row = start
    source, again, taken = islice(lines, number - 1, None), deque[str](), list[str]()

    def feed() -> Iterator[str]:
        while (line := again.popleft() if again else next(source, None)) is not None:
            taken.append(line)
            yield line

    reader = csv.reader(feed(), **dialect)
    for row_number in count(first_row):
        try:
            row = next(reader, None)
        except csv.Error as error:
            if "end of data" in str(error) or "field limit" in str(error):
                raise csv.Error(number, len(taken)) from None
            again.extendleft(reversed(taken[1:]))
            del taken[1:]
            yield (number, row_number), [], taken[0]
        else:
            if row is None:
                return
            if len(row) > 1 or (row and row[0].strip(" \x1a")):  # DOS ends a file with 1A.
                yield (number, row_number), row, "".join(taken)
        number += len(taken)
        taken.clear()


def is_long(row: list[str], width: int) -> bool:
    """Whether it has more cells than the header. Blank ones at its end do not count."""
    return len(row) > width and any(cell.strip() for cell in row[width:])
