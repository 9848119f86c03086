"""JSON as it is exported: lines, an array, a wrapped list, pandas' shapes, or Python literals."""

import ast
import json
import re
import warnings
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import count
from typing import IO, Any

from reviewkit.data.errors import DataError
from reviewkit.data.reading import limits
from reviewkit.data.reading.cells import is_name, verbatim
from reviewkit.data.reading.files import CHUNK
from reviewkit.data.reading.formats.grid import (
    FIRST_ROW,
    MALFORMED,
    Batch,
    Record,
    are_few,
    distinct,
    in_batches,
)
from reviewkit.data.reading.names import PARENT, is_answer, is_known, is_part, rank

START = re.compile(r"""\{\s*(["'}]|u'|$)|\[\s*([\[\]{"]|$)""")
GAP, LITERAL = re.compile(r"[\s,\ufeff]*"), re.compile(r"\{\s*u?'")
MARGIN = 8  # Characters. A fault so near the end of what is read may be a word cut in two.
TOO_DEEP = f"is nested deeper than the limit of {limits.JSON_DEPTH} levels"


class Spelled(float):
    """A number that prints as the file has it, such as 1.10."""

    __slots__ = ("text",)

    def __init__(self, text: str) -> None:
        self.text = text

    def __str__(self) -> str:
        return self.text


class MalformedError(DataError):
    """A fault that may be in one line only."""


def number(text: str) -> float:
    """A plain float, unless that would print otherwise than the file has it."""
    return value if str(value := float(text)) == text else Spelled(text)


DECODER = json.JSONDecoder(strict=False, parse_float=number)


def read_json(text: Callable[[], IO[str]], rated: bool) -> Iterator[Batch]:
    """A few malformed lines among `rated` reviews are dropped. Others are all to be scored."""
    with text() as stream:
        values = Values(stream, skips=rated)
        yield from in_batches(records(values), dropped=values.dropped)


def records(values: "Values") -> Iterator[Record]:
    """Each review with its fields side by side, however the values hold them."""
    rows = count(FIRST_ROW)
    for line, size, value, alone in values:
        if too_deep(value):
            raise DataError(f"line {line:,} {TOO_DEEP}.")
        if isinstance(value, str):
            value = {"text": value}
        if not isinstance(value, dict):
            raise DataError(f"line {line:,} holds a value that is not a record with named fields.")
        found = [r for record in (unwrapped(value) if alone else [value]) for r in reviews(record)]
        for review in found:
            shared = sum(len(v) for k, v in review.items() if is_inherited(k, v))
            row = next(rows) + values.dropped.total()
            yield size // len(found) + shared, line, row, with_lists_opened(flattened(review))
    if not are_few(values.dropped.total(), next(rows) - FIRST_ROW + values.dropped.total()):
        raise DataError(values.fault)


def with_lists_opened(record: dict[str, Any]) -> dict[str, Any]:
    """Where the text is in a list of objects, such as answers, their fields join the record's."""
    lists = [key for key, value in record.items() if is_records(value)]
    # A "description" may be a job title, and then the record has no text of its own.
    if not lists or not all(" " in text and is_name(text) for text in own_texts(record)):
        return record
    for key in lists:
        fields: dict[str, list[Any]] = {}
        for item in record[key]:
            for name, value in flattened(item, f"{key}.").items():
                fields.setdefault(name, []).append(value)
        if any(rank(n, "text") or is_part(n) or is_answer(n) for n in fields):
            record = record | {k: v if len(v) > 1 else v[0] for k, v in fields.items()} | record
    return record


def own_texts(record: dict[str, Any]) -> list[str]:
    """The strings in the fields that are named like the review."""
    return [v for k, v in record.items() if isinstance(v, str) and is_known(k, "text")]


def unwrapped(document: dict[str, Any]) -> list[dict[str, Any]]:
    """The records of a file that is one object."""
    parts = list(document.values())
    names, rows = document.get("columns"), document.get("data")
    if isinstance(names, list) and isinstance(rows, list):  # pandas' "split".
        return [dict(zip(map(str, names), r, strict=False)) for r in rows if isinstance(r, list)]
    if own_texts(document) or list_of_reviews(document):
        return [document]
    lists = [part for part in flattened(document).values() if is_records(part)]
    for roles in [("text", "rating"), ("text",)]:
        if found := [part for part in lists if has(part[0], roles)]:
            return children(document, found)
    are_objects = all(isinstance(part, dict) for part in parts)
    are_lists = all(isinstance(part, list) and not is_records(part) for part in parts)
    if any(rank(key, "text") or rank(key, "rating") for key in document):  # A column each.
        if are_lists and len(set(map(len, parts))) == 1:
            return [dict(zip(document, row, strict=True)) for row in zip(*parts, strict=True)]
        if are_objects and all(part.keys() == parts[0].keys() for part in parts):
            return [{name: part[key] for name, part in document.items()} for key in parts[0]]
    if are_objects and len(parts) > 1 and all(part.keys() & parts[0].keys() for part in parts):
        return [{"key": key} | part for key, part in document.items()]  # A review each.
    return children(document, [max(lists, key=len)]) if lists else [document]


def has(record: dict[str, Any], roles: tuple[str, ...]) -> bool:
    """Whether it has a field for each role."""
    names = flattened(record)
    return all(any(rank(name, role) for name in names) for role in roles)


def reviews(record: dict[str, Any]) -> list[dict[str, Any]]:
    """The record; or the reviews inside it, each with the product that it names."""
    key = list_of_reviews(record)
    if key is None or (
        not record[key] and any(is_known(name, "text") for name in record.keys() - {key})
    ):
        return [record]
    product = {k: v for k, v in flattened(record).items() if rank(k, "product")}
    # A product's field that a review has too is carried like any other.
    kept = product.keys() - set().union(*record[key])
    rest = {k: v for k, v in flattened(record).items() if k not in kept}
    return [product | review for review in children(rest, [record[key]])]


def children(parent: dict[str, Any], lists: list[list[Any]]) -> list[dict[str, Any]]:
    """The records of the parent's lists, each followed by the parent's other fields."""
    held = set(map(id, lists))
    fields = {PARENT + k: verbatim(v) for k, v in flattened(parent).items() if id(v) not in held}
    fields = {k: v for k, v in fields.items() if len(v) <= limits.SHARED_CHARACTERS}
    if len(fields) * sum(map(len, lists)) > limits.SHEET_CELLS:
        raise DataError(
            f"the fields that its reviews share fill more than the limit of {limits.SHEET_CELLS:,}"
            " cells. Save one review a line."
        )
    return [record | fields | record for part in lists for record in part]


def is_inherited(name: Any, value: Any) -> bool:
    return type(value) is str and str(name).startswith(PARENT)


def list_of_reviews(record: dict[str, Any]) -> str | None:
    """The field that lists the record's reviews, though it may be empty."""
    keys = ("reviews", "Reviews")
    return next((k for k in keys if record.get(k) == [] or is_records(record.get(k))), None)


def is_records(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(v, dict) for v in value)


def flattened(record: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    """{"a": {"b": 1}} as {"a.b": 1}."""
    pairs: list[tuple[str, Any]] = []
    for key, value in record.items():
        if type(value) is dict and value:
            pairs += flattened(value, f"{prefix}{key}.").items()
        else:
            pairs.append((f"{prefix}{key}", value))
    if len(flat := dict(pairs)) == len(pairs):
        return flat
    names, values = zip(*pairs, strict=True)
    return dict(zip(distinct(list(names)), values, strict=True))


def too_deep(value: Any, depth: int = 1) -> bool:
    inside = value.values() if type(value) is dict else value if type(value) is list else ()
    return depth > limits.JSON_DEPTH or any(
        too_deep(part, depth + 1) for part in inside if type(part) in (dict, list)
    )


class Values:
    """The values of a stream, or of its outer arrays, read without holding more than one.

    If it `skips`, a malformed line between records is `dropped`, and `fault` tells of the first.
    """

    def __init__(self, stream: IO[str], skips: bool) -> None:
        self.stream, self.text, self.at, self.line = stream, "", 0, 1
        self.skips, self.dropped, self.fault = skips, Counter[str](), ""

    def __iter__(self) -> Iterator[tuple[int, int, Any, bool]]:
        """Each value's line and size, the value, and whether it is the whole file."""
        in_array, first = False, True
        while mark := self.next_mark():
            if mark == ("]" if in_array else "["):
                in_array, first = not in_array, False
                self.move(self.at + 1)
                continue
            try:
                line, (value, end) = self.line, self.value()
            except MalformedError as error:
                if self.text.find("\n", self.at, -1) < 0:
                    self.read_more()
                end = self.text.find("\n", self.at) + 1
                if in_array or not (self.skips and end and self.text[end : end + 1] == "{"):
                    raise
                self.dropped[MALFORMED] += 1
                self.fault, first = self.fault or str(error), False
                self.move(end)
                continue
            size = end - self.at
            self.move(end)
            yield line, size, value, first and not self.next_mark()
            first = False
        if in_array:
            raise DataError(
                f"its JSON array is never closed, so it is cut off at line {self.line:,}. Export it"
                " again."
            )

    def next_mark(self) -> str:
        """Move past spaces and commas, and give the character there. It is blank at the end."""
        while True:
            gap = GAP.match(self.text, self.at)
            assert gap
            self.move(gap.end())
            if len(self.text) - self.at > MARGIN or not self.read_more():
                return self.text[self.at : self.at + 1]

    def value(self) -> tuple[Any, int]:
        """The next value, and where it ends. More is read until the value is whole."""
        if LITERAL.match(self.text, self.at):
            return self.literal()
        while True:
            try:
                return DECODER.raw_decode(self.text, self.at)
            except RecursionError:
                raise DataError(f"line {self.line:,} {TOO_DEEP}.") from None
            except json.JSONDecodeError as error:
                line = self.line + self.text.count("\n", self.at, error.pos)
                if not error.msg.startswith("Unterminated") and error.pos < len(self.text) - MARGIN:
                    raise MalformedError(
                        f"line {line:,} is not valid JSON ({error.msg}). Mend or remove it."
                    ) from None
            except ValueError:
                raise DataError(f"line {self.line:,} holds a number that is too long.") from None
            if len(self.text) - self.at > limits.JSON_VALUE_CHARACTERS:
                raise DataError(
                    f"the JSON value at line {self.line:,} is longer than the limit of "
                    f"{limits.JSON_VALUE_CHARACTERS:,} characters. Save one review a line."
                )
            if not self.read_more():
                raise DataError(f"its JSON is cut off or broken at line {line:,}. Export it again.")
            brackets, commas = self.text.count("{") + self.text.count("["), self.text.count(",")
            if brackets > limits.JSON_VALUE_BRACKETS or commas > limits.JSON_VALUE_COMMAS:
                raise DataError(
                    f"the JSON value at line {self.line:,} has more than the limit of "
                    f"{limits.JSON_VALUE_BRACKETS:,} lists and objects, or"
                    f" {limits.JSON_VALUE_COMMAS:,} commas. Save one review a line."
                )

    def literal(self) -> tuple[Any, int]:
        """A line that Python's `print` wrote, as in Amazon's 2014 files."""
        longest = limits.LITERAL_CHARACTERS
        while (end := self.text.find("\n", self.at)) < 0:
            if len(self.text) - self.at > longest or not self.read_more():
                end = len(self.text)
                break
        if end - self.at > longest:
            raise DataError(
                f"line {self.line:,} is longer than the limit of {longest:,} characters."
            )
        try:
            with warnings.catch_warnings(action="ignore"):  # About escapes such as "\/".
                return ast.literal_eval(self.text[self.at : end].rstrip(", ")), end
        except (ValueError, TypeError, SyntaxError, MemoryError, RecursionError):
            raise MalformedError(
                f"line {self.line:,} is neither JSON nor a plain Python literal. It may be cut off,"
                " or nested too deep. Mend or remove it."
            ) from None

    def move(self, to: int) -> None:
        self.line += self.text.count("\n", self.at, to)
        self.at = to

    def read_more(self) -> bool:
        """False at the end. What is held doubles, so that a long value is parsed few times."""
        held = len(self.text) - self.at
        more = self.stream.read(max(CHUNK, min(held, limits.JSON_VALUE_CHARACTERS + 1 - held)))
        self.text, self.at = self.text[self.at :] + more, 0
        return bool(more)
