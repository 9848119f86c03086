"""Which language is a text in? A word or two could be any, so it takes clear evidence to say."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from reviewkit.text.token_ids import rewrite
from reviewkit.text.tokenizer import MARKUP, lower

ENGLISH = "en"
NO_LANGUAGE = "zxx"  # The identifier's code for gibberish.
MOST_CHARACTERS = 300  # Of a text. Its opening is enough to tell.
MOST_TEXTS = 5000  # For a census. A language of one text in a thousand then nearly always shows.
MOSTLY = 0.7  # Of the texts, for the steps that are for English to be of use.
# Common in English and rare elsewhere. Two of them spare most reviews the identifier.
ENGLISH_WORDS = frozenset(
    re.findall(r"\w+", "the and this that with it its you very but have not they would when from")
)
# Widely written in Latin letters. How common its words are in each settles a short text.
LISTED = ENGLISH, "es", "pt", "fr", "de", "it", "nl", "da", "sv", "pl", "tr", "id"
COMMON = 3e-6  # Rarer words of English may be borrowed ones, such as "buena".
RARE = 5e-9  # The frequency of a word that a list lacks. The longest list ends at twice that.
CLEAR_BY_WORDS = 150  # The words are so many times as likely in that language.
CLEAR_BY_LETTERS = 25  # The identifier's lead in log odds. Names and drawn-out words get up to 20.
WORD = re.compile(r"[^\W\d_]{2,}(?:'[^\W\d_]+)?|[^\W\d_\x00-\u024f]")


@dataclass(frozen=True)
class Guess:
    """The likeliest language's `confidence`, from 0 to 1, and its `lead` in log odds on a rival."""

    confidence: float
    lead: float


def identify(text: str, rival: str) -> Guess:
    """`rival` is a language's code, such as "en". If that is the likeliest, the lead is 0."""
    scores = log_odds(text)
    behind = np.array(list(scores.values())) - (best := max(scores.values()))
    # Runs of letters overlap, so the raw odds grow too sure as a text gets longer.
    return Guess(1 / np.exp(behind / np.sqrt(len(text) or 1)).sum(), best - scores[rival])


def language(text: str, expected: Collection[str] = (ENGLISH,)) -> str:
    """Its code, such as "es". Without clear evidence of another, it is an `expected` one."""
    text = lower(unicodedata.normalize("NFKC", rewrite(text[:MOST_CHARACTERS], MARKUP)))
    if not (words := WORD.findall(text)):
        return min(expected)
    if len(ENGLISH_WORDS.intersection(words)) >= 2:
        return ENGLISH
    if ENGLISH in expected and min(frequencies(ENGLISH).get(word, 0) for word in words) > COMMON:
        return ENGLISH
    by_letters = log_odds(text)
    best = next(iter(by_letters))
    usual = max(expected, key=lambda code: by_letters.get(code, -np.inf))
    if best == NO_LANGUAGE:
        return usual
    is_latin = any(unicodedata.name(word[0], "").startswith("LATIN") for word in words)
    lead = by_letters[best] - by_letters.get(usual, -np.inf)
    if lead > CLEAR_BY_LETTERS or (usual == ENGLISH and not is_latin):
        return best
    if usual not in LISTED:
        return usual
    by_words = {code: log_likelihood(words, code) for code in LISTED}
    best = max(by_words, key=by_words.__getitem__)
    lead = by_words[best] - max(by_words.get(code, -np.inf) for code in expected)
    return best if lead > np.log(CLEAR_BY_WORDS) else usual


def census(texts: Sequence[str]) -> dict[str, int]:
    """About how many of the texts are in each language, the commonest first."""
    step = len(texts) // MOST_TEXTS + 1
    counts = Counter(language(text) for text in texts[::step] if WORD.search(text))
    return {code: step * count for code, count in counts.most_common()} or {ENGLISH: len(texts)}


def is_english(texts: Sequence[str]) -> bool:
    """Whether most of them are. Texts without letters, such as emoji, count for nothing."""
    counts = census(texts)
    return counts.get(ENGLISH, 0) >= MOSTLY * sum(counts.values())


def log_odds(text: str) -> dict[str, float]:
    """By language, the likeliest first."""
    import py3langid  # Here, since plain English never needs it.

    return dict(py3langid.rank(text))


def log_likelihood(words: list[str], code: str) -> float:
    known = frequencies(code, "large" if code == ENGLISH else "small")  # In doubt, English wins.
    return sum(math.log(known.get(word, RARE)) for word in words)


@cache
def frequencies(code: str, size: str = "small") -> dict[str, float]:
    import wordfreq

    return wordfreq.get_frequency_dict(code, size)
