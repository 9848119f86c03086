"""Votes as exports write them: 3, "1,234", "[3, 4]", "3 of 4", "One person found this helpful"."""

import re

import numpy as np
import pandas as pd

from reviewkit.data.reading.cells import parsed, stated

COUNT = r"-?(?:[1-9]\d{0,2}(?:[,.\s]\d{3})+|\d{1,12})"
PAIR = re.compile(
    rf"[\[(]\s*(-?\d+)\s*[,;\s]\s*(-?\d+)\s*[\])]|(\d+), (\d+)|({COUNT})\s*(?:/|of|out"
    rf" of)\s*({COUNT})(?: \D*)?"
)
ONE = re.compile(rf"(?:\D*\()?({COUNT})(?:[.,]00?)?(?:\)| \D*)?")
THOUSANDS = re.compile(r"(\d{1,3}(?:[.,]\d)?)k(?: \D*)?")


def are_votes(column: pd.Series) -> bool:
    """Counts, and not shares such as 0.556 or 56%."""
    shares = column.str.fullmatch(r"0?[.,]\d*[1-9]\d*|[\d., ]+%").mean()
    return shares <= 0.01 and parsed(stated(column).dropna(), parse)[0].notna().mean() >= 0.5


def votes(table: pd.DataFrame, own_name: bool) -> tuple[pd.DataFrame, dict[str, int]]:
    """`helpful_votes` and `total_votes` as numbers, and a count of those that had to be blanked.

    Sites that show no total show nothing for no votes, so there a blank is 0. It is unknown only
    under our `own_name` for the column, beside zeros that are written out.
    """
    written = (
        table.reindex(columns=["helpful_votes", "total_votes", "unhelpful_votes"])
        .astype("str")
        .apply(stated)
    )
    helpful, total = (column for _, column in parsed(written["helpful_votes"], parse).items())
    given, against = (parsed(written[name], parse)[0] for name in written.columns[1:])
    unreadable = (written.notna() & pd.concat([helpful, given, against], axis=1).isna().values).any(
        axis=1
    )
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


def parse(text: str) -> tuple[float, float]:
    """The count, and the total if it is given too."""
    text = re.sub(
        r"^(?:a )?(?:one|a|eine|una|une) (?=person)",
        "1 ",
        text[:80].lower().replace("'", "").replace('"', ""),
    )
    text = re.sub(r"^\d\.\d+e\+0\d$", lambda m: f"{float(m[0]):.12g}", text.removeprefix("a "))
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
    return float(digits) if len(digits) <= 13 else np.nan
