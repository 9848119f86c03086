"""Ratings as people write them."""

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
# In any language: one figure beside a word, as in "5 bintang"; or two, as in "5 üzerinden 4,0".
FIGURE, WORD = r"(\d{1,3}(?:[.,]\d\d?)?)", r"[^\s\d!-@]{1,15}"
WORDED = re.compile(
    rf"(?:{WORD}:? |[^\x00-\xff]{{1,4}})?{FIGURE}(?:\s?{WORD}(?: {WORD})?\s?{FIGURE})?"
    rf"(?:\s?{WORD})?"
)
TOPS = (5, 10, 20, 100)


def numbers(column: pd.Series, labels: Mapping[str, float], worded: bool = True) -> pd.DataFrame:
    """Each rating, and the top of the scale where it is stated, as in "4/5". NaN if unreadable."""
    return parsed(column, partial(parse, labels=labels, worded=worded))


def parse(text: str, labels: Mapping[str, float], worded: bool = True) -> tuple[float, float]:
    """Only if it may be `worded` does a word that we do not know stand for "stars"."""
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
    if text in ("true", "false"):
        return float(text == "true"), np.nan
    if worded and (match := WORDED.fullmatch(text)):
        rating, *top = sorted(map(number, filter(None, match.groups())))
        if not top or top[0] in TOPS:
            return rating, top[0] if top else np.nan
    return np.nan, np.nan


def number(text: str) -> float:
    return NAMES.index(text) if text in NAMES else float(text.replace(",", "."))


def on_steps(ratings: pd.Series) -> pd.Series:
    return ratings * 2 % 1 == 0
