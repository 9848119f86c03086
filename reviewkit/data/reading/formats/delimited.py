"""CSV and its kin: find the separator and the quoting, and prove them on the whole file."""

import csv
import re
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, compress, count, islice
from statistics import mode
from typing import IO, Any, NamedTuple

import clevercsv
import pandas as pd

from reviewkit.data.errors import DataError
from reviewkit.data.reading import limits
from reviewkit.data.reading.cells import Missing
from reviewkit.data.reading.formats.grid import (
    HEAD,
    MALFORMED,
    Batch,
    are_few,
    asks_questions,
    header,
    in_batches,
    text_header,
)
from reviewkit.data.reading.names import rank
from reviewkit.data.reading.options import Options

Text = Callable[[], IO[str]]
SEPARATORS = ",;\t|"
QUOTED: dict[str, Any] = {"strict": True}
UNQUOTED: dict[str, Any] = {"quoting": csv.QUOTE_NONE}
# Tried last, because a backslash is nearly always just part of the text.
OTHERS = [QUOTED | {"skipinitialspace": True}, QUOTED | {"escapechar": "\\"}]
STRAY = "has a stray quotation mark. Inside quotes, write it twice."


class Place(NamedTuple):
    """Where a record begins. The two differ once a cell has spanned several lines."""

    line: int = 1
    row: int = 1


@dataclass
class Trial:
    """How one way of reading fits the file."""

    dialect: dict[str, Any]
    rows: int = 0
    short: int = 0
    long: int = 0
    broken: int = 0
    wrapped: int = 0  # Rows with a cell in quotes, where quotes were to mean nothing.
    bare_quotes: bool = False
    doubled_quotes: bool = False
    problem: str = ""
    cut_off: bool = False

    @property
    def is_clean(self) -> bool:
        return not (self.problem or self.long or self.broken)

    @property
    def has_quoting(self) -> bool:
        return self.doubled_quotes or 2 * self.wrapped > max(2, self.rows)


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
    separator = options.delimiter() or find_separator(text, options)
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

    def rows() -> Iterator[tuple[Place, int, list[str]]]:
        with text() as stream:
            # Where even the names are in quotes, as R writes them, an NA without them is no text.
            quotes_all = first and stream.read(2).lstrip("\ufeff").startswith('"')
        with text() as stream:
            for place, row, raw in records(Lines(stream), dialect, start):
                if quotes_all and "NA" in row and '"NA"' not in raw:
                    row[:] = [Missing(cell) if cell == "NA" else cell for cell in row]
                yield place, len(raw) + 8 * (width + len(row)), row

    for places, batch in in_batches(rows()):
        numbers = [place.line for place in places]
        fits = [bool(row) and not is_long(row, width) for row in batch]
        cells = [row if len(row) == width else (row + [""] * width)[:width] for row in batch]
        if not rated and not all(fits):  # Every row is to be scored, so none may be left out.
            at = fits.index(False)
            fault = "has more cells than the header. Mend it." if batch[at] else STRAY
            raise DataError(f"line {numbers[at]:,} {fault}")
        broken = batch.count([])
        dropped = {"more cells than the header": fits.count(False) - broken, MALFORMED: broken}
        table = pd.DataFrame(cells, numbers, names, dtype=object)[fits]
        source_rows = [place.row for place in compress(places, fits)]
        yield Batch(table, dropped=dropped, headless=not first, source_rows=source_rows)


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
        even = len(head) > 1 and {len(each) for each in head} == {len(row)}
        if len(row) > 1 and (known or (even and (bare or asks_questions(head)))):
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
    """The one that gives a header that we know; or else the sniffer's, if it gives even rows."""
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
    sniffed = (dialect and dialect.delimiter) or ","
    widths = {s: [len(row) for row in head] for s, head in heads.items() if head}
    even = [s for s, w in widths.items() if mode(w) > 1 and w.count(mode(w)) >= 0.8 * len(w)]
    return even[0] if even and sniffed not in even else sniffed


def first_rows(text: Text, separator: str) -> list[tuple[Place, list[str]]]:
    rows: list[tuple[Place, list[str]]] = []
    with text() as stream, suppress(csv.Error):
        lines = Lines(stream)
        for place, row, _ in islice(records(lines, {"delimiter": separator}, Place()), HEAD):
            rows.append((place, row[: limits.COLUMNS + 1]))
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
    if plain.is_clean:
        if not quoted.problem and not quoted.broken:
            if plain.short <= quoted.short and (plain.rows > quoted.rows or plain.bare_quotes):
                return plain.dialect
        elif not plain.has_quoting and (separator == "\t" or not plain.short):
            return plain.dialect
    for other in chain([quoted], map(tried, OTHERS)):
        if other.is_clean:
            return other.dialect
    fair = [quoted, plain] if separator == "\t" and not plain.has_quoting else [quoted]
    if fair := [each for each in fair if not each.problem]:
        return min(fair, key=lambda each: each.broken).dialect
    raise DataError(quoted.problem)


def trial(text: Text, dialect: dict[str, Any], start: Place, width: int) -> Trial:
    result, row, fault = Trial(dialect), [""] * width, ""
    with text() as stream:
        lines = Lines(stream)
        try:
            for (number, _), row, raw in records(lines, dialect, start):
                result.rows += 1
                result.short += 0 < len(row) < width
                if not row or is_long(row, width):
                    result.long += bool(row)
                    result.broken += not row
                    long = (
                        f"has {len(row)} cells, but the header has {width}. Put quotes round a text"
                        f" that holds {dialect['delimiter']!r}, or give another --separator."
                    )
                    fault = fault or f"line {number:,} {long if row else STRAY}"
                    if not are_few(result.long + result.broken - 100, result.rows):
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
    source, again, taken = islice(lines, start.line - 1, None), deque[str](), list[str]()

    def feed() -> Iterator[str]:
        while (line := again.popleft() if again else next(source, None)) is not None:
            taken.append(line)
            yield line

    number, reader = start.line, csv.reader(feed(), **dialect)
    for row_number in count(start.row):
        try:
            row = next(reader, None)
        except csv.Error as error:
            if "end of data" in str(error) or "field limit" in str(error):
                raise csv.Error(number, len(taken)) from None
            again.extendleft(reversed(taken[1:]))
            del taken[1:]
            yield Place(number, row_number), [], taken[0]
        else:
            if row is None:
                return
            if len(row) > 1 or (row and row[0].strip(" \x1a")):
                yield Place(number, row_number), row, "".join(taken)
        number += len(taken)
        taken.clear()


def is_long(row: list[str], width: int) -> bool:
    return len(row) > width and any(cell.strip() for cell in row[width:])
