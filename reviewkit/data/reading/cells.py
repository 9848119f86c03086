"""Whatever a format holds, as text. Every format then goes through the same parsers."""

import json
import re
from collections.abc import Callable
from contextlib import suppress
from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd

# In a column of numbers or dates, these say that there is none. In a text they are words.
NOTHING = {"na", "n/a", "#n/a", "nan", "nat", "null", "none", "nil", "\\n", '=""', "--", *"-–—?"}
JOB_CHARACTERS = 80  # Room for a job title with its firm.
MANY_CELLS = 1_000  # Fewer are read faster one by one than by array operations.
EXACT = 1e16  # From here on, a float's last digits are not those that were typed.


class Missing(str):
    """A cell that has characters and no value, such as R's bare NA."""


def string(value: Any) -> str | None:
    """The value as typed, without outer spaces. None for a blank."""
    if type(value) is Missing:
        return None
    if isinstance(value, str):
        text = value.strip().replace("\r\n", "\n").replace("\r", "\n")
        # Half of a surrogate pair, as in a JSON text that was cut short, cannot be stored.
        return (text if text.isascii() else text.encode(errors="replace").decode()) or None
    if isinstance(value, bytes):
        return string(value.decode(errors="replace"))
    if isinstance(value, list | tuple | np.ndarray):
        parts = [string(part) or "" for part in value if not isinstance(part, dict)]
        is_numbers = all(re.fullmatch(r"[\d,]+", part) for part in parts)
        return string(
            ", ".join(part.replace(",", "") for part in parts) if is_numbers else "\n".join(parts)
        )
    if pd.isna(value) or (isinstance(value, dict) and not value):
        return None
    return str(as_shown(value))


def as_shown(value: Any) -> Any:
    """7.0 as 7. A workbook stores every number as a float."""
    is_whole = isinstance(value, float) and value.is_integer() and abs(value) < EXACT
    return int(value) if is_whole else value


def verbatim(value: Any) -> str:
    """The value with nothing tidied, to be written back. Lists and objects are JSON."""
    if isinstance(value, str):
        return value
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    if isinstance(value, bool | list | tuple | dict):
        return json.dumps(value, ensure_ascii=False, default=verbatim)
    if isinstance(value, Decimal):
        return f"{value:f}"
    return "" if pd.isna(value) else str(value)


def strings(column: pd.Series) -> pd.Series:
    """The `string` of each cell. A long column of one type needs no call for each."""
    is_long = len(column) >= MANY_CELLS
    if is_long and column.dtype.kind in "iufbM":  # Numbers and times repeat.
        codes, distinct = pd.factorize(column, use_na_sentinel=False)
        return strings(pd.Series(distinct, dtype=object)).take(codes).set_axis(column.index)
    if is_long and (column.dtype == "str" or set(map(type, column.to_numpy())) == {str}):
        with suppress(UnicodeError):
            texts = column.astype("str").str.strip()
            if texts.str.contains("\r").any():
                texts = texts.str.replace(r"\r\n?", "\n", regex=True)
            return texts.mask(texts == "")
    return pd.Series(list(map(string, column.tolist())), column.index, dtype="str")


def stated(column: pd.Series) -> pd.Series:
    """The strings, with "N/A" and its kin as blanks."""
    return column.mask(column.str.lower().isin(NOTHING))


def is_name(cell: str) -> bool:
    """Whether it is written like "Head of IT": most words have a capital, and all long ones do."""
    if len(cell) > JOB_CHARACTERS or cell.isupper() or cell.endswith("!"):
        return False
    words = [word for word in cell.split() if word[0].isalpha()]
    capitals = sum(word[0].isupper() for word in words)
    return 2 * capitals > len(words) and not any(len(w) > 3 and w.islower() for w in words)


def parsed(column: pd.Series, parse: Callable[[str], tuple[float, float]]) -> pd.DataFrame:
    """Two numbers from each string, which is parsed once however often it comes."""
    codes, distinct = pd.factorize(column)
    pairs = np.array([*map(parse, distinct), (np.nan, np.nan)], dtype=float)
    return pd.DataFrame(pairs[codes], column.index)
