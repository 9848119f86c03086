"""Rows of cells, as in a CSV file or a sheet: find the header, and deal the rest into batches."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, count, zip_longest
from statistics import median
from typing import Any

import numpy as np
import pandas as pd

from reviewkit.data.errors import DataError
from reviewkit.data.reading import dates, limits, ratings
from reviewkit.data.reading.cells import NOTHING, string, strings
from reviewkit.data.reading.names import is_heading, is_part, is_question, rank
from reviewkit.data.reading.options import Options

HEAD = 60  # The header must be among this many rows.
FEWEST_ANSWERS = 4  # Fewer do not show what kind of value a column holds.
BATCH_ROWS, BATCH_CHARACTERS = 20_000, 16_000_000
FIRST_ROW = 2  # Of records that have no rows: a spreadsheet would put a header above them.
MALFORMED = "a malformed line"
Row = Sequence[Any]


@dataclass(frozen=True)
class Batch:
    """Rows, indexed by their `unit`'s number in the file, and a count of any that were left out."""

    rows: pd.DataFrame
    unit: str = "line"
    dropped: dict[str, int] = field(default_factory=dict)
    headless: bool = False  # No row was taken for the names of the columns.
    guessed: str = ""  # The encoding, where it is not Unicode and was not given.
    parts: Sequence[str] = ()  # The columns that make up the text, once they are known.
    source_rows: Sequence[int] = ()  # As a spreadsheet numbers the rows, if the index does not.
    source: str = ""  # The file, and the sheet if several are read.

    def origins(self, review_id: str | None) -> pd.DataFrame:
        """Where each row is in the user's files, given the column of ids. Numbered from 0."""
        numbers = self.source_rows or self.rows.index
        found = pd.DataFrame({"source_row": np.array(numbers, int), "source_file": self.source})
        if review_id in self.rows:
            found["review_id"] = strings(self.rows[review_id]).array
        return found

    def texts(self) -> pd.Series:
        """Each row's review, with a line for each part. They are numbered from 0."""
        cells = self.rows.reindex(columns=self.parts).reset_index(drop=True)
        text, *others = (strings(cells[name]) for name in self.parts)
        for other in others:
            text = (text + "\n" + other).fillna(text).fillna(other)
        return text


def are_few(malformed: int, rows: int) -> bool:
    """Whether so many rows can be dropped, and the rest still be trusted."""
    return malformed <= max(limits.MALFORMED * rows, rows >= 5)


def named_header(head: Sequence[Row], options: Options) -> int | None:
    """The first row that names both a text and a rating."""
    for number, row in enumerate(head):
        cells = filled(row)
        given = (options.rating or "").strip().casefold()
        texts = {
            c
            for c in cells
            if (options.names_a_text(c) if options.text else rank(c, "text") or is_part(c))
        }
        stars = {c for c in cells if (c.casefold() == given if given else rank(c, "rating"))}
        known = any(rank(c, "text") > 2 for c in texts) and any(
            rank(c, "rating") > 2 for c in stars
        )
        sure = (options.text and options.rating) or (known and is_wide(cells, head))
        if texts and stars and len(texts | stars) > 1 and (sure or looks_like_names(cells, head)):
            return number
    return None


def text_header(head: Sequence[Row], options: Options) -> int | None:
    """The first row that names a text, whether or not it names a rating."""
    if (at := named_header(head, options)) is not None:
        return at
    for number, cells in enumerate(map(filled, head[:10])):
        names = any(options.names_a_text(c) if options.text else rank(c, "text") > 2 for c in cells)
        fits = number == 0 or (len(cells) > 1 and looks_like_names(cells, head))
        if names and fits and is_wide(cells, head):
            return number
    return None


def header(head: Sequence[Row], options: Options) -> tuple[list[str], int]:
    """The columns' names, and the number of rows before the data. Without names, numbers serve."""
    check_width(max(map(len, head), default=0))
    at = text_header(head, options)
    if at is None:
        # The first cell counts even if it is blank, as it is above an index.
        at = next((n for n, row in enumerate(head) if is_wide(["", *filled(row[1:])], head)), 0)
        named = looks_like_names(filled(head[at]), head) and stands_out(head[at:], options)
        if not (named or asks_questions(head[at:])):
            return distinct([""] * max(map(len, head))), 0
    names = [string(cell) or "" for cell in head[at]]
    for number, row in enumerate(head[at + 1 : at + 3], at + 1):
        cells = [string(cell) or "" for cell in row]
        if len(cells) > 1 and all(cell.startswith('{"') for cell in cells):
            return distinct(names), number + 1  # A survey has its questions, and then their ids.
        pairs = list(zip_longest(names, cells, fillvalue=""))
        merged = {upper == lower for upper, lower in pairs if lower} == {True, False}
        if number == at + 1 and merged and "" in names and looks_like_names(filled(row), head):
            return distinct([lower or upper for upper, lower in pairs]), number + 1
    return distinct(names), at + 1


def check_width(columns: int) -> None:
    if columns > limits.COLUMNS:
        raise DataError(f"it has more than {limits.COLUMNS:,} columns, which is the limit.")


def stands_out(rows: Sequence[Row], options: Options) -> bool:
    """Whether anything tells the first row from a short review, such as "Great product"."""
    given = {name.strip().casefold() for name in (options.rating, options.title) if name}
    if (
        sum(
            is_part(c) and (" " not in c or "?" in c or rank(c, "text") > 0)
            for c in filled(rows[0])
        )
        > 1
    ):
        return True
    for first, *rest in zip_longest(*rows):
        name, below = (string(first) or "").casefold(), filled(rest)
        figures = sum(bool(re.fullmatch(r"[\d\W]+", cell)) for cell in below)
        is_value = name in NOTHING or not name or ratings.parse(name, {}, worded=False)[0] >= 0
        if name in given or is_heading(name) or (2 * figures > len(below) and not is_value):
            return len(rows[0]) > 1
    return False


def asks_questions(rows: Sequence[Row]) -> bool:
    """Whether the first row is a survey's header, whose sentences could pass for a review.

    One column must tell: a question above statements, or words above dates or set choices.
    """
    cells = filled(rows[0])
    if len(cells) < 2 or any(re.fullmatch(r"[\d\W]+", cell) for cell in cells):
        return False
    questions = 0
    for first, *rest in zip_longest(*rows):
        name, below = string(first) or "", pd.Series(filled(rest), dtype="str")
        if len(below) < FEWEST_ANSWERS or not name or name.casefold() in NOTHING:
            continue
        is_choice = below.duplicated().mean() > 0.5 and name not in set(below)
        is_dated = not re.search(r"\d", name) and dates.are_dates(below)
        if is_dated or (is_choice and is_question(name) and not below.map(is_question).any()):
            return True
        questions += name.endswith("?") and below.str.endswith("?").mean() < 0.5
    return questions > 1  # One review may well ask a question.


def looks_like_names(cells: list[str], head: Sequence[Row]) -> bool:
    if max(map(len, cells), default=0) > 200:
        return False
    values = any(
        re.fullmatch(r"[\d\W]+(out of \d+.*|stars?)?", c) and re.search(r"\d", c) for c in cells
    )
    sentences = any(
        (c.count(" ") >= 2 and c.endswith((".", "!"))) or (c.count(" ") >= 8 and "?" not in c)
        for c in cells
    )
    return not values and not sentences and 2 * len(cells) >= usual(head)


def is_wide(cells: list[str], head: Sequence[Row]) -> bool:
    return len(cells) >= max(0.75 * usual(head), min(2, usual(head)))


def usual(head: Sequence[Row]) -> float:
    return median([size for row in head if (size := len(filled(row)))] or [0])


def filled(row: Row) -> list[str]:
    return [text for cell in row if (text := string(cell))]


def distinct(names: list[str]) -> list[str]:
    """A blank name becomes "column 3", and a second "Review" becomes "Review (2)"."""
    result: dict[str, None] = {}
    for number, name in enumerate(names, 1):
        name = name or f"column {number}"
        others = (f"{name} ({n})" for n in count(2))
        result[next(new for new in chain([name], others) if new not in result)] = None
    return list(result)


def in_batches(rows: Iterable[tuple[Any, int, Any]]) -> Iterator[tuple[list[Any], list[Any]]]:
    """From (number, size, row) to lists of numbers and of rows that are small enough to hold."""
    numbers, batch, held = [], [], 0
    for number, size, row in rows:
        numbers.append(number)
        batch.append(row)
        held += size
        if len(batch) >= BATCH_ROWS or held >= BATCH_CHARACTERS:
            yield numbers, batch
            numbers, batch, held = [], [], 0
    if batch:
        yield numbers, batch
