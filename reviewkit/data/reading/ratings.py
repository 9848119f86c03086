"""Ratings as people write them, and the scale that they are on."""

import re
from collections.abc import Mapping
from functools import partial

import numpy as np
import pandas as pd

from reviewkit.data.reading.cells import parsed

NAMES = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
NUMBER = rf"(?:[-+]?\d{{1,6}}(?:[.,]\d{{1,17}})?(?:e[-+]0\d)?|{'|'.join(NAMES)})"
STARS = "stars?|bubbles?|points?|estrell?as?|étoiles?|sterne?n?|stelle"
UNIT = rf"(?:[\s_-]*(?:{STARS}|[★⭐*%]))?"
OUT_OF = r"\s*(?:/|out of|of|de|von|sur|su)\s*"
RATING = re.compile(
    rf"(?:rated|rating:?|[★⭐])?\s*({NUMBER})(½)?{UNIT}(?:{OUT_OF}({NUMBER}){UNIT})?"
    r"(?: rating|\s+[-–=(]\s*[^\W\d]\D*)?\.?"  # "3 - OK"
)
TOPS = (5, 10, 20, 100)


def numbers(column: pd.Series, labels: Mapping[str, float]) -> pd.DataFrame:
    """Each rating, and the top of the scale where it is stated, as in "4/5". NaN if unreadable."""
    return parsed(column, partial(parse, labels=labels))


def parse(text: str, labels: Mapping[str, float]) -> tuple[float, float]:
    text = text.casefold()
    if text in labels:
        return labels[text], np.nan
    text = text[:60].replace("\ufe0f", "").replace("−", "-").lstrip("'")
    if re.fullmatch(r"(?:[★⭐*] ?)*½?☆*", text) and text:
        return len(re.findall("[★⭐*]", text)) + 0.5 * ("½" in text), np.nan
    if match := re.fullmatch(r"(?:[\w ]* )?bubble_(\d[05])", text):  # TripAdvisor's own spelling.
        return int(match[1]) / 10, 5
    if match := RATING.fullmatch(text):
        return number(match[1]) + 0.5 * bool(match[2]), number(match[3]) if match[3] else np.nan
    return np.nan, np.nan


def number(text: str) -> float:
    return NAMES.index(text) if text in NAMES else float(text.replace(",", "."))


def on_steps(ratings: pd.Series) -> pd.Series:
    return ratings * 2 % 1 == 0


def strays(counts: pd.Series, ends: tuple[float, float] | None) -> list[float]:
    """The ratings that are off the scale, from the count of each. Only a rare one can be."""
    values = counts.index.to_series()
    if ends:
        return values[~values.between(*ends)].tolist()

    def rare(chosen: pd.Series, share: float = 0.02, once_in: int = 5) -> pd.Series:
        count, total = counts[chosen].sum(), counts.sum()
        is_rare = count < share * total or (count == 1 and total >= once_in)
        return chosen & bool(is_rare and (~chosen).sum() >= 2)

    off = rare(values < 0) | rare(~on_steps(values))
    for top in TOPS:
        if (above := rare(values > top)).any() or not (values > top).any():
            off |= above
            break
    highest = values[~off].max()
    if 4 < highest <= 5:  # Five stars start at one. There, 0 is how exports say "not rated".
        off |= rare(values == 0, 0.05)
    elif highest == 10:  # Ten points start at 0 or at 1, so it takes more to call a 0 a stray.
        off |= rare(values == 0, 0.002, 200)
    return values[off].tolist()
