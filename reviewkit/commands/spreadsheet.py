"""CSV that a spreadsheet can open without running any of it."""

import csv
import io
import json
import re
from typing import IO, Any

import numpy as np
import pandas as pd

from reviewkit.data.cells import string

NUMBER = re.compile(r"\s*[-+](?:\d[\d,.]*|\.\d+)(?:[eE][-+]?\d+)?%?\s*")
FORMULA_STARTS = tuple("=+-@＝＋－＠")


def write_rows(stream: IO[bytes], rows: pd.DataFrame, scores: pd.DataFrame, header: bool) -> None:
    columns: list[list[Any]] = [list(map(cell, rows[name].tolist())) for name in rows]
    columns += [figures(scores[name]) for name in scores]
    writer = csv.writer(text := io.StringIO())
    if header:
        writer.writerow(map(cell, [*rows, *scores]))
    writer.writerows(zip(*columns, strict=True))
    stream.write(text.getvalue().encode(errors="replace"))


def cell(value: Any) -> str:
    """The value as it came. An apostrophe goes before a text that would be taken for a formula."""
    if isinstance(value, list | dict | np.ndarray):
        value = json.dumps(value, ensure_ascii=False, default=plain)
    text = value if isinstance(value, str) else string(value) or ""
    risky = text.lstrip().startswith(FORMULA_STARTS) and not NUMBER.fullmatch(text)
    return f"'{text}" if risky else text


def plain(value: Any) -> Any:
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else str(value)


def figures(column: pd.Series) -> list[Any]:
    if column.dtype == "boolean":
        return column.astype(object).where(column.notna(), None).tolist()
    if not pd.api.types.is_numeric_dtype(column):
        return list(map(cell, column.fillna("").tolist()))
    return [f"{x:g}" if x == x else None for x in column.round(6).tolist()]


def free_name(name: str, taken: list[str]) -> str:
    return next(new for n in range(2, len(taken) + 3) if (new := f"{name}_{n}") not in taken)
