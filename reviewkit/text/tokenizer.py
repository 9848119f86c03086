"""The one tokenizer. It holds every table that it needs, so a saved model can carry them."""

import html
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import pyarrow.compute as pc

from reviewkit.text.token_ids import (
    Rewrite,
    TokenIds,
    Vocabulary,
    arrow,
    cut,
    expanded,
    locate,
    rewrite,
)

# A tag has a name and then only attributes, so "<3" and "size <m but >xs" are not tags.
TAG = re.compile(r"</?[a-z][a-z0-9]*(?:\s+[a-z-]+=[^<>]*|\s*/?)>", re.IGNORECASE)
LINK = re.compile(r"\b(?:https?://|www\.)[^\s<>]+", re.IGNORECASE)
unescape = lru_cache(1000)(html.unescape)
MARKUP = (  # Entities first, because exports often escape their tags: "&lt;br /&gt;".
    Rewrite("&[#0-9A-Za-z]", re.compile(r"&#?\w{1,32};?"), lambda match: unescape(match[0])),
    Rewrite("<", TAG, lambda _: " "),
    Rewrite(r"://|[Ww]{3}\.", LINK, lambda _: " "),
)
# Marks and spaces outside ASCII that stand between words, so that each word is a piece of its own.
BETWEEN_WORDS = "[–—…“”\N{NO-BREAK SPACE}]"
PARTING = Rewrite(BETWEEN_WORDS, re.compile(BETWEEN_WORDS), lambda match: f" {match[0]} ")
ASCII_TOKEN = re.compile(r"[a-z0-9]+(?:'[a-z]+)*|[!-~]")


NEGATED = "do|does|did|is|are|was|were|has|have|had|could|should|would|must|might|need"
SUFFIXES = {"re": "are", "ve": "have", "ll": "will", "m": "am", "d": "would"}
IRREGULAR = {"ca": "can", "wo": "will", "sha": "shall", "ai": "is"}
WHOLE_WORDS = {"cannot": "can not", "im": "i am", "ive": "i have"}

# The apostrophe may be missing only where no other common word is spelled that way: "dont", but
# not "shell", "well" or "ill".
CONTRACTION = re.compile(
    rf"\b(?:({NEGATED}|{'|'.join(IRREGULAR)})n'?t"
    r"|(it|that|there|here|he|she|what|who|where|how)'s"
    rf"|({'|'.join(WHOLE_WORDS)}))\b"
    rf"|(?<=[a-z])'({'|'.join(SUFFIXES)})\b(?!'\B)"
)
BARE = {f"{verb}nt" for verb in [*NEGATED.split("|"), *IRREGULAR]} | set(WHOLE_WORDS)
# Some data comes already tokenized: "do n't", "it 's".
ENDINGS = f"(?i:n['’]t|['’](?:s|{'|'.join(SUFFIXES)}))"
REJOIN = Rewrite(f" {ENDINGS}", re.compile(rf" (?<=\w )(?={ENDINGS}\b(?!['’]))"), lambda _: "")


@dataclass(frozen=True)
class Tokenizer:
    """`characters` has the first and last code point of each run of four kinds of character.

    A word is made of `word` characters and their `marks`, and may go on in `letters` after an
    apostrophe. Any other `single` character is a token by itself.
    """

    emoji: dict[str, str]
    spellings: dict[str, str]
    characters: dict[str, list[list[int]]]
    markup: bool = True
    contractions: bool = True
    composing: bool = True  # An accent typed apart from its letter is joined to it.

    def token_ids(self, texts: Sequence[str], vocabulary: Vocabulary | None = None) -> TokenIds:
        """The texts' tokens as numbers: those of `vocabulary`, if given, with 0 for any other."""
        pieces = cut(texts, self.rewrites)
        distinct = pieces.values.dictionary
        plain = pc.and_not(pc.ascii_is_alnum(distinct), pc.is_in(distinct, self.respelt))
        return expanded(pieces, self.tokens, vocabulary, plain.to_numpy(zero_copy_only=False))

    def located(self, text: str) -> list[tuple[list[str], int, int]]:
        """The same tokens, grouped by the typed word that they came from, and its start and end."""
        pieces = [(self.tokens(piece), a, b) for piece, a, b in locate(text, self.rewrites)]
        return [piece for piece in pieces if piece[0]]

    def tokens(self, piece: str) -> list[str]:
        if piece.isascii() and piece.isalnum() and (word := piece.lower()) not in BARE:
            return [self.spellings.get(word, word)]  # As nearly all are.
        piece = lower(piece)
        if not piece.isascii():
            piece = unicodedata.normalize("NFC", piece) if self.composing else piece
            piece = self.name_emoji(piece)
        if self.contractions:
            piece = expand_contractions(piece)
        found = (ASCII_TOKEN if piece.isascii() else self.token).findall(piece)
        return [self.spellings.get(token, token) for token in found]

    def plain(self, text: str) -> str:
        """The text without markup, and with each emoji by its name, which an encoder can read."""
        text = rewrite(text, MARKUP)
        return text if text.isascii() else self.name_emoji(unicodedata.normalize("NFC", text))

    def name_emoji(self, piece: str) -> str:
        """The longest emoji wins, so that a family is not read as its members."""
        parts, at = [], 0
        while at < len(piece):
            sizes = self.emoji_sizes.get(piece[at], ())
            found = next(
                (piece[at : at + n] for n in sizes if piece[at : at + n] in self.emoji), ""
            )
            parts.append(f" {self.emoji[found]} " if found else piece[at])
            at += len(found) or 1
        return "".join(parts)

    @property
    def rewrites(self) -> list[Rewrite]:
        return [*(MARKUP if self.markup else []), *([REJOIN] if self.contractions else []), PARTING]

    @cached_property
    def respelt(self) -> Any:
        """The only words of ASCII letters and digits that are not their own token."""
        return arrow([*self.spellings, *BARE])

    @cached_property
    def emoji_sizes(self) -> dict[str, list[int]]:
        """The lengths of the emoji that start with each character, longest first."""
        sizes: dict[str, set[int]] = {}
        for emoji in self.emoji:
            sizes.setdefault(emoji[0], set()).add(len(emoji))
        return {first: sorted(found, reverse=True) for first, found in sizes.items()}

    @cached_property
    def token(self) -> re.Pattern[str]:
        word, marks, letters, single = (
            "".join(rf"\U{first:08x}-\U{last:08x}" for first, last in self.characters[kind])
            for kind in ("word", "marks", "letters", "single")
        )
        return re.compile(f"[{word}][{word}{marks}]*(?:'[{letters}]+)*|[{single}]")


def lower(text: str) -> str:
    return text.lower().replace("’", "'").replace("´", "'")


def expand_contractions(text: str) -> str:
    """Lower-case text with "didn't" as "did not". The possessive in "mom's dress" stays."""
    return CONTRACTION.sub(expansion, text)


def expansion(match: re.Match[str]) -> str:
    verb, pronoun, word, suffix = match.groups()
    if verb:
        return f"{IRREGULAR.get(verb, verb)} not"
    if pronoun:
        return f"{pronoun} is"
    return WHOLE_WORDS[word] if word else f" {SUFFIXES[suffix]}"
