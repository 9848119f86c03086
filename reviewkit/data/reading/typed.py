"""From rows in which every cell is a string to the review table: titles, dates, votes and years."""

import re
from collections import Counter

import numpy as np
import pandas as pd

from reviewkit.data.reading.cells import parsed, stated
from reviewkit.data.reading.dates import dates
from reviewkit.data.reading.options import Options
from reviewkit.data.reading.ratings import NUMBER, OUT_OF, STARS

# Amazon fills in "Five Stars" when a writer gives no title. That is the answer, not a clue.
TOP = rf"{OUT_OF}(?:five|ten|5|10)(?:\s*(?:{STARS}))?"
TRIM = r"[\s.!*()-]*"
STATES_THE_RATING = rf"{TRIM}{NUMBER}(?:[\s-]*(?:{STARS})|{TOP}){TRIM}"
# Scrapers catch Amazon's stars at the head of the title.
LEADING_STARS = rf"(?i)^\d[.,]\d{OUT_OF}5 (?:{STARS})\s+"

# Votes as exports write them: "1,234"; "[3, 4]" or "3 of 4"; "Helpful (3)" or "3 people"; "1.2K".
COUNT = r"-?(?:[1-9]\d{0,2}(?:[,.\s]\d{3})+|\d{1,12})"
PAIR = re.compile(
    rf"[\[(]\s*(-?\d+)\s*[,;\s]\s*(-?\d+)\s*[\])]|(\d+), (\d+)|({COUNT})\s*(?:/|of|out"
    rf" of)\s*({COUNT})(?: \D*)?"
)
ONE = re.compile(rf"(?:\D*\()?({COUNT})(?:[.,]00?)?(?:\)| \D*)?")
THOUSANDS = re.compile(r"(\d{1,3}(?:[.,]\d)?)k(?: \D*)?")
LONGEST_VOTE = 80  # Characters. "3 of 4 people found the following review helpful" fits.
MOST_DIGITS = 13  # A float holds so many exactly, and no review has more votes.


def typed(
    rows: pd.DataFrame, roles: dict[str, str], options: Options, unit: str
) -> tuple[pd.DataFrame, Counter[str]]:
    """The rows' optional columns with numbers and dates for strings, and what had to be blanked.

    Each row has its `number` in the file, in this `unit`, for a refusal to quote.
    """
    table, blanked = rows.filter(roles), Counter[str]()
    if "title" in roles:
        table["title"] = without_ratings(rows["title"])
        blanked["titles that only state a rating"] = lost(rows["title"], table["title"])
    if "date" in roles:
        times, counts = dates(rows.set_index("number")["date"], options.date_order, unit)
        table["date"] = times.values
        blanked.update(counts)
    if "helpful_votes" in roles:
        numbers, counts = votes(table, own_name=roles["helpful_votes"] == "helpful_votes")
        if options.total_votes == "none":
            numbers["total_votes"] = pd.NA
        table[numbers.columns] = numbers
        blanked.update(counts)
    if "release_year" in roles:
        years = rows["release_year"].where(rows["release_year"].str.fullmatch(r"\d{1,4}(\.0)?"))
        table["release_year"] = pd.to_numeric(years).astype("Int64")
        blanked["years that are not a year"] = lost(rows["release_year"], years)
    return table, blanked


def lost(before: pd.Series, after: pd.Series) -> int:
    """How many values became blank."""
    return int(before.count() - after.count())


def without_ratings(titles: pd.Series) -> pd.Series:
    """The titles without stars at their head, and blank where they only state a rating."""
    titles = titles.str.replace(LEADING_STARS, "", regex=True)
    return titles.mask(titles.str.fullmatch(STATES_THE_RATING, case=False))


def are_votes(column: pd.Series) -> bool:
    """Whether half are counts, and hardly any is a share such as 0.556 or 56%."""
    shares = column.str.fullmatch(r"0?[.,]\d*[1-9]\d*|[\d., ]+%").mean()
    return shares <= 0.01 and parsed(stated(column).dropna(), vote)[0].notna().mean() >= 0.5


def votes(table: pd.DataFrame, own_name: bool) -> tuple[pd.DataFrame, dict[str, int]]:
    """`helpful_votes` and `total_votes` as numbers, and a count of those that had to be blanked.

    Sites that show no total show nothing for no votes, so there a blank is 0. It is unknown only
    under our `own_name` for the column, beside zeros that are written out.
    """
    written = table.reindex(columns=["helpful_votes", "total_votes", "unhelpful_votes"])
    cells = [stated(written[name].astype("str")) for name in written]
    pairs = [parsed(column, vote) for column in cells]
    helpful, total, given, against = pairs[0][0], pairs[0][1], pairs[1][0], pairs[2][0]
    unreadable = pd.Series(False, table.index)
    for column, pair in zip(cells, pairs, strict=True):
        unreadable |= column.notna() & pair[0].isna()
    total = total.fillna(given)
    if "unhelpful_votes" in table:
        helpful = helpful.fillna(0)
        total = (helpful + against.fillna(0)).mask(against < 0, -1)
    elif total.isna().all() and not (own_name and (helpful == 0).any()):
        helpful = helpful.fillna(0)
    impossible = ((helpful < 0) | (total < 0) | (helpful > total)) & ~unreadable
    numbers = pd.DataFrame({"helpful_votes": helpful, "total_votes": total})
    blanked = {
        "votes that are not a count": int(unreadable.sum()),
        "votes that are negative, or more helpful than cast": int(impossible.sum()),
    }
    return numbers.mask(unreadable | impossible, axis=0).astype("Int64"), blanked


def vote(text: str) -> tuple[float, float]:
    """The count, and the total if it is given too."""
    text = re.sub("['\"]", "", text[:LONGEST_VOTE].lower())
    text = re.sub(r"^(?:a )?(?:one|a|eine|una|une) (?=person)", "1 ", text).removeprefix("a ")
    if re.fullmatch(r"\d\.\d+e\+0\d", text):  # As a spreadsheet writes a large number.
        text = f"{float(text):.12g}"
    if match := PAIR.fullmatch(text):
        helpful, total = filter(None, match.groups())
        return count(helpful), count(total)
    if match := ONE.fullmatch(text):
        return count(match[1]), np.nan
    if match := THOUSANDS.fullmatch(text):
        return round(1000 * float(match[1].replace(",", "."))), np.nan
    return np.nan, np.nan


def count(text: str) -> float:
    digits = re.sub(r"[^\d-]", "", text)
    return float(digits) if len(digits) <= MOST_DIGITS else np.nan
