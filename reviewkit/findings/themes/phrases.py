"""The commonest things said in a theme: phrases that stand, word for word, in its complaints."""

from collections import Counter
from collections.abc import Iterator
from functools import cache

import pandas as pd
import regex
from wordfreq import top_n_list

from reviewkit.text.cleaning import stop_words
from reviewkit.text.language import ENGLISH, LISTED
from reviewkit.text.privacy import FEWEST_SHARING
from reviewkit.text.tokenizer import lower

# In a script without spaces, two letters stand for a word.
WORD = regex.compile(
    r"[\p{Han}\p{Hiragana}\p{Katakana}]{1,2}|(?<![\[\w])[\p{L}\p{M}]+(?:'\p{L}+)?\b"
)
# These may start a phrase, but not end one.
OPENERS = {"too", "not", "no", "never", "can't", "cannot", "won't", "doesn't", "didn't"}


def commonest(mentions: pd.DataFrame, most: int = 3) -> list[tuple[str, int]]:
    """Phrases with no content word in common, each with the number of reviews that hold it."""
    texts = mentions.groupby("row")["clause"].agg(list)
    counts = Counter(phrase for own in texts for phrase in {p for c in own for p in phrases_in(c)})
    # A phrase says more than a word, so it leads unless the word is far commoner.
    ranked = sorted(counts, key=lambda p: (-counts[p] * (3 if len(p) > 1 else 1), -len(p), p))
    found: list[tuple[str, int]] = []
    used: set[str] = set()
    for phrase in ranked:
        if len(found) < most and counts[phrase] >= FEWEST_SHARING and used.isdisjoint(phrase):
            found.append((" ".join(phrase), counts[phrase]))
            used |= set(phrase) - OPENERS - filler_words()
    return sorted(found, key=lambda pair: -pair[1])


def phrases_in(clause: str) -> Iterator[tuple[str, ...]]:
    """Its runs of up to three words that neither start nor end on a word such as "the"."""
    words, empty = words_in(clause), filler_words()
    for start, first in enumerate(words):
        for stop in range(start + 1, min(start + 3, len(words)) + 1):
            last = words[stop - 1]
            if (
                (first in OPENERS or first not in empty)
                and last not in empty
                and last not in OPENERS
            ):
                yield tuple(words[start:stop])


def words_in(clause: str) -> list[str]:
    return WORD.findall(lower(clause))


@cache
def filler_words() -> set[str]:
    """Those that say nothing at the start or end of a phrase, in English and its neighbours."""
    english = {*stop_words(), *top_n_list(ENGLISH, 100, "small"), "really", "very", "way", "bit"}
    return english | common_elsewhere(40)  # Their articles, pronouns and the like.


def common_elsewhere(count: int) -> set[str]:
    """The `count` commonest words of each other language, unless English uses them daily too."""
    languages = {*LISTED, "ru"} - {ENGLISH}  # `LISTED` has only those in Latin letters.
    words = {word for code in languages for word in top_n_list(code, count, "small")}
    return words - set(top_n_list(ENGLISH, 5000, "small"))
