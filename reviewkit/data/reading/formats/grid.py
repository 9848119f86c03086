"""Rows of cells, as in a CSV file or a sheet: find the header, and deal the rest into batches."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, count, zip_longest
from statistics import median
from typing import Any

import pandas as pd

from reviewkit.data.errors import DataError
from reviewkit.data.reading import dates, limits, ratings
from reviewkit.data.reading.cells import NOTHING, string, strings
from reviewkit.data.reading.columns import Columns
from reviewkit.data.reading.names import (
    LONGEST_NAME,
    is_heading,
    is_known,
    is_part,
    is_question,
    rank,
)
from reviewkit.data.reading.options import Options

HEAD = 60  # The header must be among this many rows.
UNRATED_HEAD = 10  # Or this many, if it names no rating and so is easier to mistake.
FEWEST_ANSWERS = 4  # Fewer do not show what kind of value a column holds.
BATCH_ROWS, BATCH_CHARACTERS = 20_000, 16_000_000
CELL_SIZE = 8  # What a cell takes of a batch's room, even if it is empty: a pointer's bytes.
FIRST_ROW = 2  # Of records that have no rows: a spreadsheet would put a header above them.
MALFORMED = "a malformed line"
FIGURES = re.compile(r"[\d\W]+")
Row = Sequence[Any]
# A row's size, its number in messages, its number in a spreadsheet, and its cells or fields.
Record = tuple[int, int, int, Any]


@dataclass(frozen=True)
class Batch:
    """Some rows of a file, indexed by their `unit`'s number in it, and facts about the file."""

    rows: pd.DataFrame
    source_rows: Sequence[int]  # As a spreadsheet numbers them.
    unit: str = "line"
    # The rows left out as malformed. A file's batches share one count, which grows as it is read.
    dropped: Counter[str] = field(default_factory=Counter)
    headless: bool = False  # No row was taken for the names of the columns.
    guessed: str = ""  # The encoding, where it is not Unicode and was not given.
    sheet: str = ""  # If several are read.
    file: str = ""
    columns: Columns = field(default_factory=Columns)

    @property
    def parts(self) -> list[str]:
        """The columns that make up the text."""
        return self.columns.parts

    def cells(self, name: str) -> pd.Series:
        """A column, numbered from 0. It is blank if no record of this batch has that field."""
        return self.rows.reindex(columns=[name])[name].reset_index(drop=True)

    def texts(self) -> pd.Series:
        """Each row's review, with a line for each part. They are numbered from 0."""
        text, *others = (strings(self.cells(name)) for name in self.parts)
        for other in others:
            text = (text + "\n" + other).fillna(text).fillna(other)
        return text

    def place(self, position: int) -> str:
        """A row as a message names it, such as "line 12"."""
        return f"{self.unit} {self.rows.index[position]:,}"


def in_batches(
    records: Iterable[Record], names: list[str] | None = None, **facts: Any
) -> Iterator[Batch]:
    """The records as tables. Without `names` for the columns, each is a dict of its fields."""
    for chunk in in_chunks(records):
        _, numbers, source_rows, rows = map(list, zip(*chunk, strict=True))
        check_width(len(names or set().union(*rows)))
        yield Batch(pd.DataFrame(rows, numbers, names, dtype=object), source_rows, **facts)


def in_chunks(items: Iterable[tuple[Any, ...]]) -> Iterator[list[tuple[Any, ...]]]:
    """Lists of as many items as a batch has room for. Each item starts with its size."""
    chunk, held = [], 0
    for item in items:
        chunk.append(item)
        held += item[0]
        if len(chunk) >= BATCH_ROWS or held >= BATCH_CHARACTERS:
            yield chunk
            chunk, held = [], 0
    if chunk:
        yield chunk


def are_few(malformed: int, rows: int) -> bool:
    """Whether so many rows can be dropped, and the rest still be trusted. One of five can."""
    return malformed <= limits.MALFORMED_SHARE * rows or (malformed == 1 and rows >= 5)


def text_header(head: Sequence[Row], options: Options) -> int | None:
    """The first row that names both a text and a rating; or else the first that names a text."""
    rows = list(map(filled, head))
    for number, cells in enumerate(rows):
        if names_text_and_rating(cells, head, options):
            return number
    for number, cells in enumerate(rows[:UNRATED_HEAD]):
        fits = number == 0 or (len(cells) > 1 and looks_like_names(cells, head))
        if any(names_text(c, options) for c in cells) and fits and is_wide(cells, head):
            return number
    return None


def names_text(cell: str, options: Options) -> bool:
    """Whether it is the name that was given for the text, or else one that we know."""
    return options.names_a_text(cell) if options.text else is_known(cell, "text")


def names_text_and_rating(cells: list[str], head: Sequence[Row], options: Options) -> bool:
    """Names that were given or are known will do. Weaker ones need a row that looks like names."""
    given = (options.rating or "").strip().casefold()
    stars = {c for c in cells if (c.casefold() == given if given else rank(c, "rating"))}
    texts = {c for c in cells if rank(c, "text") or is_part(c)}
    if options.text:
        texts = set(filter(options.names_a_text, cells))
    if not (texts and stars and len(texts | stars) > 1):
        return False
    known = any(is_known(c, "text") for c in texts) and any(is_known(c, "rating") for c in stars)
    is_sure = bool(options.text and given) or (known and is_wide(cells, head))
    return is_sure or looks_like_names(cells, head)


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
        # A header of two rows has cells that are merged downwards, and others merged across.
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
    # "Good" and "Bad" may head two columns, but "Good value" is a review.
    parts = [
        c for c in filled(rows[0]) if is_part(c) and (" " not in c or "?" in c or rank(c, "text"))
    ]
    if len(parts) > 1:
        return True
    for first, *rest in zip_longest(*rows):
        name, below = (string(first) or "").casefold(), filled(rest)
        figures = list(filter(FIGURES.fullmatch, below))
        is_value = name in NOTHING or not name or ratings.parse(name, {}, worded=False)[0] >= 0
        if name in given or is_heading(name) or (2 * len(figures) > len(below) and not is_value):
            return len(rows[0]) > 1
    return False


def asks_questions(rows: Sequence[Row]) -> bool:
    """Whether the first row is a survey's header, whose sentences could pass for a review.

    One column must tell: a question above statements, or words above dates or set choices.
    """
    cells = filled(rows[0])
    if len(cells) < 2 or any(map(FIGURES.fullmatch, cells)):
        return False
    questions = []
    for first, *rest in zip_longest(*rows):
        name, below = string(first) or "", pd.Series(filled(rest), dtype="str")
        if len(below) < FEWEST_ANSWERS or not name or name.casefold() in NOTHING:
            continue
        is_choice = below.duplicated().mean() > 0.5 and name not in set(below)
        is_dated = not re.search(r"\d", name) and dates.are_dates(below)
        if is_dated or (is_choice and is_question(name) and not below.map(is_question).any()):
            return True
        if name.endswith("?") and below.str.endswith("?").mean() < 0.5:
            questions.append(name)
    return len(questions) > 1  # One review may well ask a question.


def looks_like_names(cells: list[str], head: Sequence[Row]) -> bool:
    """Whether the cells fill half of a usual row, and none is a figure or a sentence."""
    return 2 * len(cells) >= usual(head) and all(map(could_be_name, cells))


def could_be_name(cell: str) -> bool:
    """A sentence has three words and a full stop, or nine words that ask nothing."""
    if len(cell) > LONGEST_NAME:
        return False
    is_figure = re.fullmatch(r"[\d\W]+(out of \d+.*|stars?)?", cell) and re.search(r"\d", cell)
    size = len(cell.split(" "))
    is_sentence = (size >= 3 and cell.endswith((".", "!"))) or (size >= 9 and "?" not in cell)
    return not (is_figure or is_sentence)


def is_wide(cells: list[str], head: Sequence[Row]) -> bool:
    """Whether the cells fill most of a usual row, as a title above a table does not."""
    width = usual(head)
    return len(cells) >= max(0.75 * width, min(2, width))


def usual(head: Sequence[Row]) -> float:
    """How many cells a usual row fills."""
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
