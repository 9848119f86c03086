"""From the kept rows, in which every cell is a string, to the review table."""

from collections import Counter

import pandas as pd

from reviewkit.data.reading.dates import dates
from reviewkit.data.reading.options import Options
from reviewkit.data.reading.ratings import NUMBER, OUT_OF, STARS
from reviewkit.data.reading.votes import votes
from reviewkit.data.table import ORIGINS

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
TOP = rf"{OUT_OF}(?:five|ten|5|10)(?:\s*(?:{STARS}))?"
TRIM = r"[\s.!*()-]*"
STATES_THE_RATING = rf"{TRIM}{NUMBER}(?:[\s-]*(?:{STARS})|{TOP}){TRIM}"
# Scrapers catch Amazon's stars at the head of the title.
LEADING_STARS = rf"(?i)^\d[.,]\d{OUT_OF}5 (?:{STARS})\s+"


def typed(
    rows: pd.DataFrame, columns: dict[str, str], options: Options, unit: str
) -> tuple[pd.DataFrame, Counter[str]]:
    """One file's rows with numbers and dates for strings, and a count of the values blanked."""
    table, blanked = rows[[*columns]].reset_index(drop=True), Counter[str]()
    if "title" in table:
        titles = without_ratings(table["title"])
        blanked["titles that only state a rating"] = int(table["title"].count() - titles.count())
        table["title"] = titles
    if "date" in table:
        times, counts = dates(rows["date"], options.date_order, unit)
        table["date"] = times.values
        blanked.update(counts)
    if "helpful_votes" in table:
        numbers, counts = votes(table, columns["helpful_votes"] == "helpful_votes")
        table[["helpful_votes", "total_votes"]] = (
            numbers if options.total_votes != "none" else numbers.assign(total_votes=pd.NA)
        )
        blanked.update(counts)
    if "release_year" in table:
        years = table["release_year"].where(table["release_year"].str.fullmatch(r"\d{1,4}(\.0)?"))
        blanked["years that are not a year"] = int(table["release_year"].count() - years.count())
        table["release_year"] = pd.to_numeric(years).astype("Int64")
    return table, blanked


def origins(rows: pd.DataFrame, sources: int) -> pd.DataFrame:
    """Where the rows are in the user's files, if so many files and sheets were read."""
    found = rows.filter(ORIGINS).reset_index(drop=True)
    return found if sources > 1 else found.drop(columns="source_file")


def without_ratings(titles: pd.Series) -> pd.Series:
    titles = titles.str.replace(LEADING_STARS, "", regex=True)
    return titles.mask(titles.str.fullmatch(STATES_THE_RATING, case=False))


def joined(tables: list[pd.DataFrame]) -> pd.DataFrame:
    """The known columns in their order, without the optional ones that are empty."""
    table = pd.concat(tables).sort_index().reset_index(drop=True)
    table = table[
        [c for c in COLUMNS if c in COLUMNS[:2] or (c in table and table[c].notna().any())]
    ]
    whole = (table["rating"] % 1 == 0).all()
    return table.astype({"rating": int}) if whole else table
