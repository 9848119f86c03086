"""The tokenizer, and the cleaning steps that can be switched on around it."""

import html
import re
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import Any, Self

import emoji
import regex
import simplemma
from sklearn.base import BaseEstimator, TransformerMixin

from reviewkit.text.coded import Coded, Vocabulary, expanded
from reviewkit.text.contractions import REJOIN, expand_contractions
from reviewkit.text.pieces import Rewrite, cut, locate
from reviewkit.text.spelling import americanize

STOP_WORDS_FILE = Path(__file__).with_name("stop_words.txt")

# LIGHT only rewrites, and is what the models read. FULL also throws information away.
LIGHT = ("markup", "emoji", "contractions", "spelling")
FULL = (*LIGHT, "punctuation", "lemmas", "stop words")

# A word in any script, with its inner apostrophes, or else one punctuation mark or symbol. Chinese
# and Japanese have no spaces, so there each character is a token, and phrases make the words.
LETTER = r"[\p{L}\p{N}--\p{Han}--\p{Hiragana}--\p{Katakana}]"
TOKEN = regex.compile(
    rf"(?V1){LETTER}[{LETTER}\p{{M}}]*(?:'\p{{L}}+)*|[\p{{L}}\p{{N}}\p{{P}}\p{{S}}]"
)
# A tag has a name and then only attributes, so "<3" and "size <m but >xs" are not tags.
TAG = re.compile(r"</?[a-z][a-z0-9]*(?:\s+[a-z-]+=[^<>]*|\s*/?)>", re.IGNORECASE)
LINK = re.compile(r"\b(?:https?://|www\.)[^\s<>]+", re.IGNORECASE)
MARKUP = (  # Entities first, because exports often escape their tags: "&lt;br /&gt;".
    Rewrite("&[#0-9A-Za-z]", re.compile(r"&#?\w+;?"), lambda match: html.unescape(match[0])),
    Rewrite("<", TAG, lambda _: " "),
    Rewrite(r"://|[Ww]{3}\.", LINK, lambda _: " "),
)
# Marks and spaces outside ASCII that stand between words, so that each word is a piece of its own.
BETWEEN_WORDS = "[–—…“”\N{NO-BREAK SPACE}]"
PARTING = Rewrite(BETWEEN_WORDS, re.compile(BETWEEN_WORDS), lambda match: f" {match[0]} ")


class Cleaner(TransformerMixin, BaseEstimator):
    """Turn texts into lists of lower-case tokens.

    `steps` names any of `FULL`'s steps, or "stems". They always run in the same order.
    """

    def __init__(self, steps: tuple[str, ...] = LIGHT) -> None:
        self.steps = steps

    def fit(self, X: Iterable[str], y: Any = None) -> Self:
        return self

    def transform(self, X: Iterable[str]) -> list[list[str]]:
        return self.coded(list(X)).lists()

    def coded(self, texts: Sequence[str], vocabulary: Vocabulary | None = None) -> Coded:
        """The same tokens as numbers: those of `vocabulary`, if given, with 0 for any other."""
        return expanded(cut(texts, self.rewrites()), self.piece_cleaner(), vocabulary)

    def located(self, text: str) -> list[tuple[list[str], int, int]]:
        """The same tokens, grouped by the typed word that they came from, and its start and end."""
        clean = self.piece_cleaner()
        pieces = [(clean(piece), start, end) for piece, start, end in locate(text, self.rewrites())]
        return [piece for piece in pieces if piece[0]]

    def rewrites(self) -> list[Rewrite]:
        return [
            *MARKUP * ("markup" in self.steps),
            *[REJOIN] * ("contractions" in self.steps),
            PARTING,
        ]

    def piece_cleaner(self) -> Callable[[str], list[str]]:
        if unknown := set(self.steps) - {"markup", *PIECE_STEPS, *WORD_STEPS, "stop words"}:
            raise ValueError(f"Unknown cleaning steps: {', '.join(sorted(unknown))}")
        piece_steps = [step for name, step in PIECE_STEPS.items() if name in self.steps]
        clean_word = word_cleaner(self.steps)

        def tokens(piece: str) -> list[str]:
            piece = lower(piece)
            for step in piece_steps:
                piece = step(piece)
            found = [piece] if piece.isascii() and piece.isalnum() else TOKEN.findall(piece)
            return list(filter(None, map(clean_word, found)))

        return tokens

    def __sklearn_is_fitted__(self) -> bool:
        return True


def word_cleaner(steps: tuple[str, ...]) -> Callable[[str], str]:
    """The word steps as one function, which gives "" for a token to drop."""
    word_steps = [step for name, step in WORD_STEPS.items() if name in steps]

    def rewrite(word: str) -> str:
        for step in word_steps:
            word = word and step(word)
        return word

    # The list is rewritten like the text, or the stem "becaus" would slip past "because".
    dropped = {*stop_words(), *map(rewrite, stop_words())} if "stop words" in steps else set()

    @cache
    def clean_word(word: str) -> str:
        word = rewrite(word)
        return "" if word in dropped else word

    return clean_word


def stop_words() -> list[str]:
    """The words of `stop_words.txt`."""
    lines = STOP_WORDS_FILE.read_text(encoding="utf-8-sig").splitlines()
    return [word for line in lines for word in TOKEN.findall(lower(line.partition("#")[0]))]


def is_word(term: str) -> bool:
    """Letters only. `str.isalpha` would refuse Hindi, whose vowel signs are marks."""
    return bool(regex.fullmatch(r"\p{L}[\p{L}\p{M}]*", term))


def lower(text: str) -> str:
    return text.lower().replace("’", "'").replace("´", "'")


def name_emoji(text: str) -> str:
    def name(_: str, data: dict[str, Any]) -> str:
        return f" {data['en'].strip(':').replace('_', ' ').lower()} "

    return text if text.isascii() else emoji.replace_emoji(text, name)


def drop_punctuation(token: str) -> str:
    return token if token[0].isalnum() else ""


def lemma(word: str) -> str:
    root = simplemma.lemmatize(word, lang="en").lower()
    return word if americanize(root) == word else root  # simplemma makes "caliber" "calibre".


def stem(word: str) -> str:
    return stemmer().stem(word)


@cache
def stemmer() -> Any:
    from nltk.stem.snowball import EnglishStemmer  # NLTK is slow to import, and rarely needed.

    return EnglishStemmer()


PIECE_STEPS = {"emoji": name_emoji, "contractions": expand_contractions}
WORD_STEPS = {
    "spelling": americanize,
    "punctuation": drop_punctuation,
    "lemmas": lemma,
    "stems": stem,
}
