"""The tokenizer's tables, and the cleaning steps that can be switched on round it."""

import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any, Self

import emoji
import numpy as np
import regex
import simplemma
from breame.data.spelling_constants import BRITISH_ENGLISH_SPELLINGS
from sklearn.base import BaseEstimator, TransformerMixin

from reviewkit.text.token_ids import TokenIds, cut, expanded
from reviewkit.text.tokenizer import Tokenizer, lower

STOP_WORDS_FILE = Path(__file__).with_name("stop_words.txt")

# LIGHT only rewrites, and is what the models read. FULL also throws information away.
LIGHT = ("markup", "emoji", "contractions", "spelling")
FULL = (*LIGHT, "punctuation", "lemmas", "stop words")


# Chinese and Japanese have no spaces, so each character is a token, and phrases make the words.
CHARACTERS = {
    "word": r"[\p{L}\p{N}--\p{Han}--\p{Hiragana}--\p{Katakana}]",
    "marks": r"\p{M}",
    "letters": r"\p{L}",
    "single": r"[\p{L}\p{N}\p{P}\p{S}]",
}
# breame would respell these too ("gage", "esthetic", "busses"), but Americans write them so.
AMERICAN_TOO = (
    *("aesthetic", "analyses", "axe", "buses", "cancellation", "dialogue", "disc", "epilogue"),
    *("exorcis", "gaug", "glamour", "monologue", "prologue", "travelogue"),
)


class Cleaner(TransformerMixin, BaseEstimator):
    """Turn texts into lists of lower-case tokens.

    `steps` names any of `FULL`'s steps, or "stems". They always run in the same order.
    """

    def __init__(self, steps: tuple[str, ...] = LIGHT) -> None:
        self.steps = steps

    def fit(self, X: Iterable[str], y: Any = None) -> Self:
        return self

    def transform(self, X: Iterable[str]) -> list[list[str]]:
        return self.token_ids(list(X)).lists()

    def token_ids(self, texts: Sequence[str]) -> TokenIds:
        """The same tokens as numbers."""
        if unknown := set(self.steps) - {*LIGHT, *WORD_STEPS, "stop words"}:
            raise ValueError(f"Unknown cleaning steps: {', '.join(sorted(unknown))}")
        tokenizer, clean_word = tokenizer_with(frozenset(self.steps)), word_cleaner(self.steps)

        def tokens(piece: str) -> list[str]:
            return list(filter(None, map(clean_word, tokenizer.tokens(piece))))

        return expanded(cut(texts, tokenizer.rewrites), tokens)

    def __sklearn_is_fitted__(self) -> bool:
        return True


@cache
def tokenizer_with(steps: frozenset[str]) -> Tokenizer:
    """The tokenizer does the light steps itself."""
    tables: dict[str, Any] = {
        name: {}
        for name, step in [("emoji", "emoji"), ("spellings", "spelling")]
        if step not in steps
    }
    switches: dict[str, Any] = {step: step in steps for step in ("markup", "contractions")}
    return replace(default_tokenizer(), **tables, **switches)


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
    return [
        word
        for line in lines
        for word in default_tokenizer().token.findall(lower(line.partition("#")[0]))
    ]


def is_word(term: str) -> bool:
    """Letters only. `str.isalpha` would refuse Hindi, whose vowel signs are marks."""
    return bool(regex.fullmatch(r"\p{L}[\p{L}\p{M}]*", term))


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


WORD_STEPS = {
    "punctuation": drop_punctuation,
    "lemmas": lemma,
    "stems": stem,
}


@cache
def default_tokenizer() -> Tokenizer:
    points = np.arange(sys.maxunicode + 1, dtype="<u4").tobytes()
    everything = points.decode("utf-32-le", "surrogatepass")
    return Tokenizer(
        emoji={
            symbol.lower(): facts["en"].strip(":").replace("_", " ").lower()
            for symbol, facts in emoji.EMOJI_DATA.items()
        },
        spellings={w: americanize(w) for w in BRITISH_ENGLISH_SPELLINGS if americanize(w) != w},
        characters={
            kind: [
                [run.start(), run.end() - 1]
                for run in regex.finditer(f"(?V1){pattern}+", everything)
            ]
            for kind, pattern in CHARACTERS.items()
        },
    )


def americanize(word: str) -> str:
    """The American spelling of a lower-case word, so that "colour" and "color" count as one."""
    return word if word.startswith(AMERICAN_TOO) else BRITISH_ENGLISH_SPELLINGS.get(word, word)
