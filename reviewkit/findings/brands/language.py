"""Tell English, Hindi and Hinglish from each other and the rest; put Hindi in Latin letters."""

from collections import Counter
from collections.abc import Iterable
from functools import cache

import pandas as pd
import regex
import simplemma
from anyascii import anyascii

from reviewkit.findings.brands import sources
from reviewkit.findings.brands.cache import cached_arrays
from reviewkit.findings.brands.cleaning import HASHTAG_OR_HANDLE, NUKTA, WORDS, words
from reviewkit.text.language import identify

ENGLISH, HINDI, HINGLISH, OTHER = "English", "Hindi", "Hinglish", "other"
CHARACTERS_READ = 1000  # The start of an article shows its language.
# Shares of a text's words.
ENOUGH_DEVANAGARI = 0.25  # Low, because Hindi about phones is full of English names.
MUCH_HINGLISH = 0.4  # With so many, a text is Hinglish whatever the identifier says.
SOME_HINGLISH = 0.2  # With so many, it is Hinglish unless the identifier is `SURE` of another.
MOSTLY_ENGLISH = 0.75  # With so many, it is not foreign whatever the identifier says.
SURE = 0.35  # The identifier does not know Hinglish, and is seldom this confident of it.
# The lead in log odds that another language needs. Marathi and Nepali are close to Hindi.
LEAD_ON_ENGLISH, LEAD_ON_HINDI = 6, 15
HINGLISH_RATIO = 3  # A Hinglish word is in so many times as many Hinglish posts as English ones.
TRANSLATED = 0.25  # A post whose translator changed no more of its words was English already.

DEVANAGARI = regex.compile(r"[\u0900-\u0963]+")
# A word of letters alone, without an English ending such as "'s".
PLAIN_WORD = regex.compile(r"(?<![\w'])(?:[\p{L}\p{M}]|'(?!(?:[stmd]|re|ve|ll)\b))++(?!\d)")
# A consonant carries an "a" unless a vowel sign or the virama follows.
BARE_CONSONANT = regex.compile(rf"([क-ह]{NUKTA}?+)(?![\u093e-\u094d])")
# That "a" is silent at the end of a word, and between two sounded syllables: karana is said karna.
LAST_A = regex.compile(r"(?<=[aeiouA].*[^aeiou])a$")
MIDDLE_A = regex.compile(r"(?<=[aeiouA][^aeiou]h?)a(?=[^aeiou]h?[aeiouA])")


def language(text: str, names: Iterable[str] = ()) -> str:
    """By script, and then by words. Hashtags, handles and these `names` are in no language."""
    text = text[:CHARACTERS_READ]
    initials = "".join(word[0] for word in words(text) if word[0].isalpha())
    hindi = len(regex.findall(r"\p{Devanagari}", initials))
    if hindi and hindi >= ENOUGH_DEVANAGARI * len(initials):
        guess = identify(" ".join(DEVANAGARI.findall(text)), rival="hi")
        return OTHER if guess.lead > LEAD_ON_HINDI else HINDI
    if len(regex.findall(r"\p{Latin}", initials)) <= len(initials) / 2:
        return OTHER
    named = set(words(" ".join(names)))
    return latin_language([word for word in plain_words(text) if word not in named])


def latin_language(said: list[str]) -> str:
    listed = hinglish_words()
    hinglish = sum(word in listed or bool(DEVANAGARI.match(word)) for word in said)
    if hinglish and hinglish >= MUCH_HINGLISH * len(said):
        return HINGLISH
    guess = identify(" ".join(said), rival="en")
    english = sum(word not in listed and simplemma.is_known(word, "en") for word in said)
    is_foreign = guess.lead > LEAD_ON_ENGLISH and english < MOSTLY_ENGLISH * len(said)
    if is_foreign and guess.confidence > SURE:
        return OTHER
    if hinglish > 1 and hinglish >= SOME_HINGLISH * len(said):
        return HINGLISH
    return OTHER if is_foreign else ENGLISH


def plain_words(text: str) -> list[str]:
    return PLAIN_WORD.findall(HASHTAG_OR_HANDLE.sub(" ", text).lower())


@cache
def hinglish_words() -> set[str]:
    return set(cached_arrays("list of Hinglish words", learn_hinglish)["words"].tolist())


def learn_hinglish() -> dict[str, list[str]]:
    """The words that several Hinglish posts use, and that English posts seldom do."""
    pairs = translated(sources.known(sources.phinc()))
    tweets = sources.known(sources.targeted_tweets())
    hinglish, english = (
        Counter(word for text in texts for word in set(plain_words(text)))
        for texts in (pairs["text"], [*pairs["english"], *tweets["text"]])
    )
    found = [word for word, n in hinglish.items() if n > 1 and n >= HINGLISH_RATIO * english[word]]
    return {"words": sorted(found)}


def translated(pairs: pd.DataFrame) -> pd.DataFrame:
    """The pairs whose `text` and `english` really are in two languages."""
    posts, english = (pairs[side].map(words).map(set) for side in ("text", "english"))
    return pairs[(posts - english).map(len) > TRANSLATED * posts.map(len)]


def romanized(text: str) -> str:
    """With Hindi in Latin letters, as people type it."""
    return DEVANAGARI.sub(lambda word: latin_spelling(word[0]), text).replace("।", ".")


@cache
def latin_spelling(word: str) -> str:
    """The one that people use most, if it is known, and else one by rule."""
    if usual := usual_spellings().get(word.replace(NUKTA, "")):
        return usual
    word = BARE_CONSONANT.sub(r"\1a", word)
    for letter, sound in WORDS["latin_letters"].items():
        word = word.replace(letter, sound)
    return MIDDLE_A.sub("", LAST_A.sub("", anyascii(word))).lower()


@cache
def usual_spellings() -> dict[str, str]:
    """For each Hindi word, the spelling that most of Dakshina's writers gave it."""
    path, names = sources.path("dakshina_hindi.tsv"), ["latin", "hindi", "writers"]
    rows = pd.read_csv(path, sep="\t", names=names, keep_default_na=False)
    rows = rows.sort_values("writers", kind="stable")
    hindi = rows["hindi"].str.normalize("NFKC").str.replace(NUKTA, "")
    return dict(zip(hindi, rows["latin"], strict=True))
