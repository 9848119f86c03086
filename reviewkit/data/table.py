"""The review table: its columns, their types, and the rows that are kept."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from reviewkit.data.errors import DataError

COLUMNS = [
    "text",
    "rating",
    "title",
    "product",
    "date",
    "helpful_votes",
    "total_votes",
    "release_year",
    "split",
]

# Amazon fills in "Five Stars" when a writer gives no title. That is the answer, not a clue.
NUMBER = r"(?:zero|one|two|three|four|five|six|seven|eight|nine|ten|\d+(?:[.,]\d)?)"
TRIM = r"[\s.!*()-]*"
STATES_THE_RATING = (
    rf"{TRIM}{NUMBER}(?:[\s-]*stars?|\s*(?:/|out of)\s*(?:five|ten|5|10)(?:\s*stars?)?){TRIM}"
)


@dataclass(frozen=True)
class Reading:
    """A review table, and what happened on the way from the file."""

    name: str
    reviews: pd.DataFrame
    rows_read: int
    dropped: dict[str, int]
    blanked: dict[str, int]


def review_table(rows: pd.DataFrame, name: str) -> Reading:
    """Keep the known columns, and the rows with a text and a rating. Count the rest by reason."""
    names = {"_".join(str(column).lower().split()): column for column in rows}
    rows = rows.rename(columns={names[c]: c for c in COLUMNS if c in names and c not in rows})
    if missing := [column for column in ("text", "rating") if column not in rows]:
        raise DataError(
            f"{name} has no column named {' or '.join(missing)}. "
            f"Its columns are: {', '.join(map(str, rows.columns))}. Rename them."
        )
    table = pd.DataFrame(
        {column: typed(rows[column].reset_index(drop=True)) for column in COLUMNS if column in rows}
    )
    no_text = table["text"].isna()
    no_rating = table["rating"].isna() & ~no_text
    table = table[~no_text & ~no_rating].reset_index(drop=True)
    if (table["rating"] % 1 == 0).all():
        table["rating"] = table["rating"].astype(int)
    blanked = blank_titles(table) | blank_votes(table)
    dropped = {"no text": int(no_text.sum()), "no rating": int(no_rating.sum())}
    empty = [column for column in table.columns[2:] if table[column].isna().all()]
    return Reading(name, table.drop(columns=empty), len(rows), nonzero(dropped), nonzero(blanked))


def typed(column: pd.Series) -> pd.Series:
    """The column as text, numbers or dates. A blank is missing; any other misfit is refused."""
    text = column.astype("str")
    text = text.mask(text.str.strip() == "")
    if column.name in ("text", "title", "product", "split"):
        return text
    if column.name == "date":
        values = pd.to_datetime(text, format="ISO8601", errors="coerce", utc=True)
        values, wanted = values.dt.tz_localize(None), "a date such as 2024-12-31"
    else:
        values, wanted = pd.to_numeric(text, errors="coerce").astype(float), "a number"
        values = values.where(np.isfinite(values))
        if column.name != "rating":
            values, wanted = values.where(values % 1 == 0).astype("Int64"), "a whole number"
    misfits = text[text.notna() & values.isna()]
    if len(misfits):
        raise DataError(
            f"Row {misfits.index[0] + 1} has {misfits.iloc[0][:40]!r} as its {column.name}, "
            f"which is not {wanted}. Mend or empty such cells: there are {len(misfits):,}."
        )
    return values


def blank_titles(table: pd.DataFrame) -> dict[str, int]:
    if "title" not in table:
        return {}
    telling = table["title"].str.fullmatch(STATES_THE_RATING, case=False)
    table["title"] = table["title"].mask(telling)
    return {"titles that only state a rating": int(telling.sum())}


def blank_votes(table: pd.DataFrame) -> dict[str, int]:
    columns = [column for column in ("helpful_votes", "total_votes") if column in table]
    impossible = (table[columns] < 0).any(axis=1)
    if len(columns) == 2:
        impossible |= (table["helpful_votes"] > table["total_votes"]).fillna(False)
    for column in columns:
        table[column] = table[column].mask(impossible)
    return {"votes that are negative, or more helpful than cast": int(impossible.sum())}


def nonzero(counts: dict[str, int]) -> dict[str, int]:
    return {reason: count for reason, count in counts.items() if count}
