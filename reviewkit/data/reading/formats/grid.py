"""Rows of cells, as in a CSV file or a sheet: find the header, and deal the rest into batches."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, count, zip_longest
from statistics import median
from typing import Any

import pandas as pd

from reviewkit.data.errors import DataError
from reviewkit.data.reading import limits, ratings
from reviewkit.data.reading.cells import NOTHING, string
from reviewkit.data.reading.names import is_heading, rank
from reviewkit.data.reading.options import Options

HEAD = 60  # The header must be among this many rows.
BATCH_ROWS, BATCH_CHARACTERS = 20_000, 16_000_000
Row = Sequence[Any]


@dataclass(frozen=True)
class Batch:
    """Rows, indexed by their `unit`'s number in the file, and a count of any that were left out."""

    rows: pd.DataFrame
    unit: str = "line"
    dropped: dict[str, int] = field(default_factory=dict)
    headless: bool = False  # No row was taken for the names of the columns.


def named_header(head: Sequence[Row], options: Options) -> int | None:
    """The first row that names both a text and a rating."""
    for number, row in enumerate(head):
        cells = filled(row)
        texts, stars = (
            {
                c
                for c in cells
                if (c.casefold() == given.strip().casefold() if given else rank(c, role))
            }
            for role, given in [("text", options.text), ("rating", options.rating)]
        )
        known = any(rank(c, "text") > 2 for c in texts) and any(
            rank(c, "rating") > 2 for c in stars
        )
        given = (options.text and options.rating) or (known and is_wide(cells, head))
        if texts and stars and len(texts | stars) > 1 and (given or looks_like_names(cells, head)):
            return number
    return None


def text_header(head: Sequence[Row], options: Options) -> int | None:
    """The first row that names a text, whether or not it names a rating."""
    if (at := named_header(head, options)) is not None:
        return at
    wanted = (options.text or "").strip().casefold()
    for number, cells in enumerate(map(filled, head[:10])):
        names = any(c.casefold() == wanted if wanted else rank(c, "text") > 2 for c in cells)
        fits = number == 0 or (len(cells) > 1 and looks_like_names(cells, head))
        if names and fits and is_wide(cells, head):
            return number
    return None


def header(head: Sequence[Row], options: Options) -> tuple[list[str], int]:
    """The columns' names, and the number of rows before the data. Without names, numbers serve."""
    check_width(max(map(len, head), default=0))
    at = text_header(head, options)
    if at is None:
        at = next((n for n, row in enumerate(head) if is_wide(filled(row), head)), 0)
        if not (looks_like_names(filled(head[at]), head) and stands_out(head[at:], options)):
            return distinct([""] * max(map(len, head))), 0
    return distinct([string(cell) or "" for cell in head[at]]), at + 1


def check_width(columns: int) -> None:
    if columns > limits.COLUMNS:
        raise DataError(f"it has more than {limits.COLUMNS:,} columns, which is the limit.")


def stands_out(rows: Sequence[Row], options: Options) -> bool:
    """Whether anything tells the first row from a short review, such as "Great product"."""
    given = {name.strip().casefold() for name in (options.rating, options.title) if name}
    for first, *rest in zip_longest(*rows):
        name, below = (string(first) or "").casefold(), filled(rest)
        figures = sum(bool(re.fullmatch(r"[\d\W]+", cell)) for cell in below)
        is_value = name in NOTHING or not name or ratings.parse(name, {})[0] >= 0
        if name in given or is_heading(name) or (2 * figures > len(below) and not is_value):
            return len(rows[0]) > 1
    return False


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


def in_batches(rows: Iterable[tuple[int, int, Any]]) -> Iterator[tuple[list[int], list[Any]]]:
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
