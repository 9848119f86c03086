"""Whatever a format holds, as text. Every format then goes through the same parsers."""

import json
import re
from collections.abc import Callable
from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd

# In a column of numbers or dates, these say that there is none. In a text they are words.
NOTHING = {"na", "n/a", "#n/a", "nan", "nat", "null", "none", "nil", "\\n", '=""', "--", *"-–—?"}


class Missing(str):
    """A cell that has characters and no value, such as R's bare NA."""


def string(value: Any) -> str | None:
    """The value as typed, without outer spaces. None for a blank."""
    if type(value) is Missing:
        return None
    if isinstance(value, str):
        text = value.strip().replace("\r\n", "\n").replace("\r", "\n")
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
    is_whole = isinstance(value, float) and value.is_integer() and abs(value) < 1e16
    return str(int(value) if is_whole else value)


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
    return pd.Series(list(map(string, column.tolist())), column.index, dtype="str")


def stated(column: pd.Series) -> pd.Series:
    """The strings, with "N/A" and its kin as blanks."""
    return column.mask(column.str.lower().isin(NOTHING))


def parsed(column: pd.Series, parse: Callable[[str], tuple[float, float]]) -> pd.DataFrame:
    """Two numbers from each string, which is parsed once however often it comes."""
    codes, distinct = pd.factorize(column)
    pairs = np.array([*map(parse, distinct), (np.nan, np.nan)], dtype=float)
    return pd.DataFrame(pairs[codes], column.index)
