"""Hindi in Latin letters, as people type it."""

import unicodedata
from functools import cache

import regex
from anyascii import anyascii

from reviewkit.findings.brands import sources

NUKTA = "\u093c"  # A dot under a letter, which writers put or leave out as they like.
DEVANAGARI = regex.compile(r"[\u0900-\u0963]+")
# A consonant carries an "a" unless a vowel sign or the virama follows.
BARE_CONSONANT = regex.compile(r"([क-ह]\u093c?+)(?![\u093e-\u094d])")
# That "a" is silent at the end of a word, and between two sounded syllables: karana is said karna.
LAST_A = regex.compile(r"(?<=[aeiouA].*[^aeiou])a$")
MIDDLE_A = regex.compile(r"(?<=[aeiouA][^aeiou]h?)a(?=[^aeiou]h?[aeiouA])")
SOUNDS = {
    "ा": "A",
    "ं": "n",
    "ँ": "n",
    "च": "ch",
    "छ": "chh",
    "श": "sh",
    "ष": "sh",
    "ज़": "z",
    "फ़": "f",
}


def romanized(text: str) -> str:
    return DEVANAGARI.sub(latin, text).replace("।", ".")


def latin(word: regex.Match[str]) -> str:
    return attested().get(word[0].replace(NUKTA, "")) or spelled(word[0])


@cache
def attested() -> dict[str, str]:
    """The spelling that most of Dakshina's writers gave each word."""
    rows = sources.dakshina().sort_values("writers", kind="stable")
    return dict(
        zip(
            rows["devanagari"].str.normalize("NFKC").str.replace(NUKTA, ""),
            rows["latin"],
            strict=True,
        )
    )


@cache
def spelled(word: str) -> str:
    word = BARE_CONSONANT.sub(r"\1a", word)
    for letter, sound in SOUNDS.items():
        word = word.replace(unicodedata.normalize("NFKC", letter), sound)
    return MIDDLE_A.sub("", LAST_A.sub("", anyascii(word))).lower()
