"""Ratings as people write them, and which of a file's ratings are off its scale."""

import re
from collections.abc import Mapping
from functools import partial

import numpy as np
import pandas as pd

from reviewkit.data.errors import DataError
from reviewkit.data.reading.cells import parsed
from reviewkit.data.reading.names import PATTERNS
from reviewkit.data.table import USUAL_TOPS, Ends

SPELLED = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
NUMBER = rf"(?:[-+]?\d{{1,6}}(?:[.,]\d{{1,17}})?(?:e[-+]0\d)?|{'|'.join(SPELLED)})"
STARS = PATTERNS["stars"]
UNIT = rf"(?:[\s_-]*(?:{STARS}|[★⭐*%]))?"
OUT_OF = rf"\s*(?:{PATTERNS['out_of']})\s*"
RATING = re.compile(
    rf"(?:rated|rating:?|[★⭐])?\s*({NUMBER})(½)?{UNIT}(?:{OUT_OF}({NUMBER}){UNIT})?"
    r"(?: rating|\s+[-–=(]\s*[^\W\d]\D*)?\.?"  # "3 - OK"
)
# In any language: one figure beside a word, as in "5 bintang"; or two, as in "5 üzerinden 4,0".
FIGURE, WORD = r"(\d{1,3}(?:[.,]\d\d?)?)", r"[^\s\d!-@]{1,15}"
WORDED = re.compile(
    rf"(?:{WORD}:? |[^\x00-\xff]{{1,4}})?{FIGURE}(?:\s?{WORD}(?: {WORD})?\s?{FIGURE})?"
    rf"(?:\s?{WORD})?"
)
LONGEST_RATING = 60  # Characters. A rating with its meaning in words is no longer.
PLAIN = 0  # The top of a rating that states none.
# Below these shares of the ratings, an oddity is a slip and is dropped.
RARE = 0.02
RARE_FAULT = 0.05  # For what is seldom meant: another scale, a word, or 0 on five stars.
RARE_ZERO = 0.002  # On ten points, which may well start at 0.


def numbers(column: pd.Series, labels: Mapping[str, float], worded: bool = True) -> pd.DataFrame:
    """Each rating, and the top of the scale where it is stated, as in "4/5". NaN if unreadable."""
    return parsed(column, partial(parse, labels=labels, worded=worded))


def parse(text: str, labels: Mapping[str, float], worded: bool = True) -> tuple[float, float]:
    """Only if it may be `worded` does a word that we do not know stand for "stars"."""
    text = text.casefold()
    if text in labels:
        return labels[text], np.nan
    text = text[:LONGEST_RATING].replace("\ufe0f", "").replace("−", "-").lstrip("'")
    half = 0.5 if "½" in text else 0
    if text and re.fullmatch(r"(?:[★⭐*] ?)*½?☆*", text):
        return len(re.findall("[★⭐*]", text)) + half, np.nan
    if match := re.fullmatch(r"(?:[\w ]* )?bubble_(\d[05])", text):  # TripAdvisor's own spelling.
        return int(match[1]) / 10, 5
    if match := RATING.fullmatch(text):
        return number(match[1]) + (half if match[2] else 0), number(match[3]) if match[
            3
        ] else np.nan
    if text in ("true", "false"):
        return float(text == "true"), np.nan
    if worded and (match := WORDED.fullmatch(text)):
        rating, *top = sorted(map(number, filter(None, match.groups())))
        if not top or top[0] in USUAL_TOPS:
            return rating, top[0] if top else np.nan
    return np.nan, np.nan


def number(text: str) -> float:
    return SPELLED.index(text) if text in SPELLED else float(text.replace(",", "."))


def on_steps(ratings: pd.Series) -> pd.Series:
    """Which are whole numbers or halves."""
    return ratings * 2 % 1 == 0


def off_the_scale(counts: pd.DataFrame, examples: dict[float, str], ends: Ends | None) -> pd.Series:
    """Which rows of `counts` to drop. Each has a `rating`, the `top` that it states, and a `count`.

    `examples` has a rating with each top, for a refusal to quote.
    """
    top = usual_top(counts)
    foreign = counts["top"].isin(foreign_tops(counts, ends[1] if ends else top))
    if not ends and foreign.any() and not is_rare(counts["count"], foreign, RARE_FAULT):
        raise DataError(
            f"its ratings are on different scales, as in {' and '.join([*examples.values()][:2])}."
            f" Put them on one, or keep one kind with an option such as --scale 0-{top or 10:g}."
        )
    each = counts[~foreign].groupby("rating")["count"].sum()
    off = strays(each, ends or ((0, top) if top else None))
    kept = each.index.difference(off)
    if not (ends or top) and len(kept) > 2 and kept[0] == 0 and 4 < kept[-1] <= 5:
        lowest = min(1, kept[1])
        raise DataError(
            f"{each[0]:,} ratings are 0, which may mean not rated. Give --scale {lowest:g}-5 to"
            " drop them, or --scale 0-5 to keep them."
        )
    return foreign | counts["rating"].isin(off)


def usual_top(counts: pd.DataFrame) -> float:
    """The top that most ratings state."""
    return float(counts.groupby("top")["count"].sum().sort_index(ascending=False).idxmax())


def foreign_tops(counts: pd.DataFrame, top: float) -> set[float]:
    """Those of ratings on another scale than the rest, such as a "4/5" among marks out of ten."""
    tops = set(counts["top"])
    if len(tops) == 1:
        return set()
    if top:
        return tops - {top, PLAIN}
    plain = counts[counts["top"] == PLAIN].groupby("rating")["count"].sum()
    highest = plain.index.difference(strays(plain, None)).max()
    implied = next((each for each in USUAL_TOPS if each >= highest), highest)
    return {each for each in tops - {PLAIN} if not highest <= each <= implied}


def is_rare(counts: pd.Series, chosen: pd.Series, share: float, once_in: int = 5) -> bool:
    """Whether the chosen make up less than the share, or are one among `once_in` or more."""
    count, total = counts[chosen].sum(), counts.sum()
    return bool(count < share * total or (count == 1 and total >= once_in))


def strays(counts: pd.Series, ends: Ends | None) -> list[float]:
    """The ratings that are off the scale, from the count of each. Only a rare one can be."""
    values = counts.index.to_series()
    if ends:
        return values[~values.between(*ends)].tolist()

    def rare(chosen: pd.Series, share: float = RARE, once_in: int = 5) -> pd.Series:
        """The chosen, if they are rare and leave a scale of two ratings. Otherwise none."""
        if is_rare(counts, chosen, share, once_in) and (~chosen).sum() >= 2:
            return chosen
        return pd.Series(False, values.index)

    off = rare(values < 0) | rare(~on_steps(values))
    for top in USUAL_TOPS:
        if (above := rare(values > top)).any() or not (values > top).any():
            off |= above
            break
    highest = values[~off].max()
    if 4 < highest <= 5:  # Five stars start at one. There, 0 is how exports say "not rated".
        off |= rare(values == 0, RARE_FAULT)
    elif highest == 10:  # Ten points start at 0 or at 1, so it takes more to call a 0 a stray.
        off |= rare(values == 0, RARE_ZERO, once_in=200)
    return values[off].tolist()
