"""CSV that a spreadsheet can open without running any of it."""

import csv
import io
import re
from typing import IO, Any

import pandas as pd

from reviewkit.data.reading.cells import verbatim

NUMBER = r"[-+](?:\d[\d,.]*+|\.\d++)(?:[eE][-+]?\d++)?%?"
SIGN = "[-=+@＝＋－＠]"
AT_THE_START = re.compile(rf"(?!\s*+{NUMBER}\s*+\Z)\s*+{SIGN}")
# Where Excel splits at semicolons or tabs, our quotes are in the middle of a cell and protect
# nothing. Each such mark or line break then starts a cell, and quotes at its start are dropped.
INSIDE = re.compile(rf'([;\t\r\n])(?! *+{NUMBER}(?:\1|[\r\n]))(?=(?:"|[^\S\t\r\n])*+{SIGN})')
# There the comma is also the decimal mark, so a line's first cells, -5 and 1+F(), join into one.
JOINED = re.compile(r"[-+]\d++,\d[^,]*[(|]")


def write_rows(stream: IO[bytes], rows: pd.DataFrame, scores: pd.DataFrame, header: bool) -> None:
    columns: list[list[Any]] = [list(map(cell, rows[name].tolist())) for name in rows]
    columns += [figures(scores[name]) for name in scores]
    columns[1] = [
        f"'{second}" if JOINED.match(f"{first},{second}") else second
        for first, second in zip(*columns[:2], strict=True)
    ]
    writer = csv.writer(text := io.StringIO())
    if header:
        writer.writerow(map(cell, [*rows, *scores]))
    writer.writerows(zip(*columns, strict=True))
    # Without a byte order mark, Excel reads the file in the computer's own code page.
    stream.write(text.getvalue().encode("utf-8-sig" if header else "utf-8", "backslashreplace"))


def cell(value: Any) -> str:
    """The value as it came, but for an apostrophe wherever a formula could start."""
    text = INSIDE.sub(r"\1'", verbatim(value))
    return f"'{text}" if AT_THE_START.match(text) else text


def figures(column: pd.Series) -> list[Any]:
    if column.dtype == "boolean":
        return column.astype(object).where(column.notna(), None).tolist()
    if not pd.api.types.is_numeric_dtype(column):
        return list(map(cell, column.fillna("").tolist()))
    return [f"{x:g}" if x == x else None for x in column.round(6).tolist()]


def free_name(name: str, taken: list[str]) -> str:
    return next(new for n in range(2, len(taken) + 3) if (new := f"{name}_{n}") not in taken)
