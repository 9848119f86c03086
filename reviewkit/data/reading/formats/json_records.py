"""JSON as it is exported: lines, an array, a wrapped list, pandas' shapes, or Python literals."""

import ast
import json
import re
import warnings
from collections.abc import Callable, Iterator
from typing import IO, Any

import pandas as pd

from reviewkit.data.errors import DataError
from reviewkit.data.reading import limits
from reviewkit.data.reading.cells import verbatim
from reviewkit.data.reading.formats.grid import (
    FIRST_ROW,
    MALFORMED,
    Batch,
    are_few,
    distinct,
    in_batches,
)
from reviewkit.data.reading.names import PARENT, is_answer, is_part, rank
from reviewkit.data.reading.texts import is_name

START = re.compile(r"""\{\s*(["'}]|u'|$)|\[\s*([\[\]{"]|$)""")
GAP, LITERAL = re.compile(r"[\s,\ufeff]*"), re.compile(r"\{\s*u?'")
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
    return value if str(value := float(text)) == text else Spelled(text)


DECODER = json.JSONDecoder(strict=False, parse_float=number)


def read_json(text: Callable[[], IO[str]], rated: bool) -> Iterator[Batch]:
    """A few malformed lines among `rated` reviews are dropped. Others are all to be scored."""
    with text() as stream:
        values, count, told = Values(stream, skips=rated), 0, 0
        placed = (
            ((line, number + values.skipped), size, record)
            for number, (line, size, record) in enumerate(records(values), FIRST_ROW)
        )
        for places, rows in in_batches(placed):
            lines, source_rows = zip(*places, strict=True)
            if len(set().union(*rows)) > limits.COLUMNS:
                raise DataError(
                    f"its records have more than {limits.COLUMNS:,} fields, which is the limit."
                )
            dropped = {MALFORMED: values.skipped - told}
            count, told = count + len(rows), values.skipped
            table = pd.DataFrame(rows, list(lines), dtype=object)
            yield Batch(table, dropped=dropped, source_rows=source_rows)
        if not are_few(values.skipped, count + values.skipped):
            raise DataError(values.fault)
        if values.skipped > told:
            yield Batch(pd.DataFrame(), dropped={MALFORMED: values.skipped - told})


def records(values: "Values") -> Iterator[tuple[int, int, dict[str, Any]]]:
    for line, size, value, alone in values:
        if too_deep(value):
            raise DataError(f"line {line:,} {TOO_DEEP}.")
        if isinstance(value, str):
            value = {"text": value}
        if not isinstance(value, dict):
            raise DataError(f"line {line:,} holds a value that is not a record with named fields.")
        found = [
            review for each in (unwrapped(value) if alone else [value]) for review in reviews(each)
        ]
        for review in found:
            shared = sum(len(v) for k, v in review.items() if is_inherited(k, v))
            yield line, size // len(found) + shared, with_lists_opened(flattened(review))


def with_lists_opened(record: dict[str, Any]) -> dict[str, Any]:
    """Where the text is in a list of objects, such as answers, their fields join the record's."""
    lists = [key for key, value in record.items() if is_records(value)]
    named = (v for k, v in record.items() if type(v) is str and rank(k, "text") > 2)
    if not lists or not all(" " in text and is_name(text) for text in named):  # As a job title is.
        return record
    for key in lists:
        fields: dict[str, list[Any]] = {}
        for item in record[key]:
            for name, value in flattened(item, f"{key}.").items():
                fields.setdefault(name, []).append(value)
        if any(rank(n, "text") or is_part(n) or is_answer(n) for n in fields):
            record = record | {k: v if len(v) > 1 else v[0] for k, v in fields.items()} | record
    return record


def unwrapped(document: dict[str, Any]) -> list[dict[str, Any]]:
    """The records of a file that is one object."""
    parts = list(document.values())
    if isinstance(document.get("columns"), list) and isinstance(document.get("data"), list):
        return [
            dict(zip(map(str, document["columns"]), row, strict=False))
            for row in document["data"]
            if isinstance(row, list)
        ]
    if any(
        isinstance(part, str) and rank(key, "text") > 2 for key, part in document.items()
    ) or list_of_reviews(document):
        return [document]
    lists = [part for part in flattened(document).values() if is_records(part)]
    for roles in [("text", "rating"), ("text",)]:
        if found := [part for part in lists if has(part[0], roles)]:
            return children(document, found)
    if any(rank(key, "text") or rank(key, "rating") for key in document):  # A column each.
        if all(
            isinstance(part, list) and len(part) == len(parts[0]) and not is_records(part)
            for part in parts
        ):
            return [dict(zip(document, row, strict=True)) for row in zip(*parts, strict=True)]
        if all(isinstance(part, dict) and part.keys() == parts[0].keys() for part in parts):
            return [{name: part[key] for name, part in document.items()} for key in parts[0]]
    if len(parts) > 1 and all(
        isinstance(part, dict) and part.keys() & parts[0].keys() for part in parts
    ):
        return [{"key": key} | part for key, part in document.items()]
    return children(document, [max(lists, key=len)]) if lists else [document]


def has(record: dict[str, Any], roles: tuple[str, ...]) -> bool:
    names = flattened(record)
    return all(any(rank(name, role) for name in names) for role in roles)


def reviews(record: dict[str, Any]) -> list[dict[str, Any]]:
    """The record; or the reviews inside it, each with the product that it names."""
    key = list_of_reviews(record)
    if key is None or (
        not record[key] and any(rank(name, "text") > 2 for name in record.keys() - {key})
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
    return next(
        (k for k in ("reviews", "Reviews") if record.get(k) == [] or is_records(record.get(k))),
        None,
    )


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
    """The values of a stream, or of its outer arrays, read without holding more than one."""

    def __init__(self, stream: IO[str], skips: bool) -> None:
        self.stream, self.text, self.at, self.line = stream, "", 0, 1
        self.skips, self.skipped, self.fault = skips, 0, ""

    def __iter__(self) -> Iterator[tuple[int, int, Any, bool]]:
        """Each value's line and size, the value, and whether it is the whole file."""
        in_array, first = False, True
        while mark := self.next_mark():
            if mark == "[]"[in_array]:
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
                self.skipped, self.fault, first = self.skipped + 1, self.fault or str(error), False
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
        while True:
            gap = GAP.match(self.text, self.at)
            assert gap
            self.move(gap.end())
            if len(self.text) - self.at > 8 or not self.read_more():
                return self.text[self.at : self.at + 1]

    def value(self) -> tuple[Any, int]:
        if LITERAL.match(self.text, self.at):
            return self.literal()
        while True:
            try:
                return DECODER.raw_decode(self.text, self.at)
            except RecursionError:
                raise DataError(f"line {self.line:,} {TOO_DEEP}.") from None
            except json.JSONDecodeError as error:
                line = self.line + self.text.count("\n", self.at, error.pos)
                if not error.msg.startswith("Unterminated") and error.pos < len(self.text) - 8:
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
        longest = limits.LINE_CHARACTERS // 5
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
        held = len(self.text) - self.at
        more = self.stream.read(max(1 << 20, min(held, limits.JSON_VALUE_CHARACTERS + 1 - held)))
        self.text, self.at = self.text[self.at :] + more, 0
        return bool(more)
