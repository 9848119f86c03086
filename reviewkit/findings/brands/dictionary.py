"""Find brands in a text, from a file in the form that `brands.txt` explains."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import regex
import simplemma

from reviewkit.data.errors import DataError
from reviewkit.data.reading.files import File
from reviewkit.data.reading.formats import detected
from reviewkit.data.reading.sources import refusing
from reviewkit.findings.brands.cleaning import HASHTAG_OR_HANDLE, NUKTA, any_of, words

DEFAULT = Path(__file__).with_name("brands.txt")
MOST_BYTES = 1_000_000  # A larger file is surely data, given by mistake.
VETO_WORDS, VETO_CHARACTERS = 3, 80  # How far to each side of a name a veto such as "-pie" counts.
# In letters. The shorter a word, the more often it turns up by chance inside or next to others.
SHORT_WORD, LONG_WORD = 3, 5
KEY_ROWS, VOWELS = "qwertyuiop asdfghjkl zxcvbnm", "aeiouy"

# A name starts a word, follows a hashtag's prefix, or starts at a capital inside a word.
NAME_START = regex.compile(
    r"(?<![\p{L}\p{M}\d]|\p{L}')[\p{L}\d]"
    rf"|(?<=\b{any_of('tag_prefixes')})\p{{L}}"
    r"|(?<=[\p{Ll}\d])\p{Lu}|(?<=\p{Lu}{2})\p{Lu}(?=\p{Ll}{2})"
)
NAME_END = r"(?![\p{L}\p{M}])|(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll})"
MODEL_NUMBER = r"[a-z]?\d[a-z\d]{0,12}"
GADGETS = regex.compile(any_of("gadgets"))


@dataclass(frozen=True)
class Mention:
    """`ambiguity` is the number of signs that it needs to count: a capital, and talk of gadgets."""

    brand: str
    start: int
    end: int
    ambiguity: int = 0


@dataclass(frozen=True)
class Alias:
    """One way to write a brand. Its `ambiguity` is the number of "?" after it in the file."""

    brand: str
    form: str
    pattern: regex.Pattern[str]
    ambiguity: int


class Dictionary:
    def __init__(self, path: Path = DEFAULT) -> None:
        self.aliases: dict[str, list[Alias]] = defaultdict(list)  # By first letter.
        self.vetoes: dict[str, list[str]] = defaultdict(list)
        self.typos: dict[str, str] = {}
        for brand, forms in read_brands(path):
            self.vetoes[brand] += [" ".join(words(f)) for f in forms if f.startswith("-")]
            marks = {f.rstrip("? ").lower(): f.count("?") for f in forms if not f.startswith("-")}
            for form, ambiguity in marks.items():
                self.aliases[form[0]].append(Alias(brand, form, pattern(form), ambiguity))
                if not ambiguity and form.isascii() and form.isalpha():
                    self.typos |= dict.fromkeys(typos(form), brand)

    def brands(self, text: str) -> list[str]:
        return list(dict.fromkeys(mention.brand for mention in self.mentions(text)))

    def mentions(self, text: str) -> list[Mention]:
        """In a tidy text, in order. Of those that start at one place, the longest counts."""
        tags = {at: tag for tag in HASHTAG_OR_HANDLE.finditer(text) for at in range(*tag.span())}
        candidates = sorted(self.candidates(text, tags), key=lambda each: (each.start, -each.end))
        on_gadgets = any(not each.ambiguity for each in candidates) or bool(GADGETS.search(text))
        found: list[Mention] = []
        for mention in candidates:
            typed = text[mention.start : mention.end]
            # A hashtag is as good as a capital. Before a number neither tells: "Reno 5 hours away".
            has_capital = typed[0].isupper() or mention.start in tags
            signs = [on_gadgets, has_capital and not regex.search(r"\d", typed)]
            if sum(signs) < mention.ambiguity or self.is_vetoed(mention, text):
                continue
            if not found or found[-1].end <= mention.start:
                found.append(mention)
        return [with_tag_mark(mention, text) for mention in found]

    def candidates(self, text: str, tags: dict[int, regex.Match[str]]) -> Iterator[Mention]:
        """`tags` has the hashtag or handle at each place that is in one."""
        for start in NAME_START.finditer(text):
            at, tag = start.start(), tags.get(start.start())
            for alias in self.aliases.get(start[0].lower(), ()):
                if match := alias.pattern.match(text, at):
                    is_sure = match["ending"] or (tag and tag[0] == f"@{match[0]}")
                    yield Mention(alias.brand, at, match.end(), 0 if is_sure else alias.ambiguity)
                elif tag and is_compound(text[at : tag.end()].lower(), alias):
                    yield Mention(alias.brand, at, tag.end())
        for word in regex.finditer(r"\p{L}+", text):
            if (brand := self.typos.get(word[0].lower())) and not is_english(word[0]):
                yield Mention(brand, word.start(), word.end())

    def is_vetoed(self, mention: Mention, text: str) -> bool:
        if not mention.ambiguity:
            return False
        before = words(text[max(mention.start - VETO_CHARACTERS, 0) : mention.start])
        own = words(text[mention.start : mention.end])
        after = words(text[mention.end : mention.end + VETO_CHARACTERS])
        near = " ".join(before[-VETO_WORDS:] + own + after[:VETO_WORDS])
        return any(f" {veto} " in f" {near} " for veto in self.vetoes[mention.brand])


def is_compound(tag: str, alias: Alias) -> bool:
    """Whether the tag is an unambiguous name and then an English word, as "nokiaforever" is."""
    name = "".join(words(alias.form))
    if alias.ambiguity or "#" in alias.form or len(name) < LONG_WORD or not tag.startswith(name):
        return False
    rest = tag.removeprefix(name)
    return len(rest) > SHORT_WORD and is_english(rest) and not is_english(tag)


def is_english(word: str) -> bool:
    return simplemma.is_known(word.lower(), "en") or simplemma.is_known(word.title(), "en")


def with_tag_mark(mention: Mention, text: str) -> Mention:
    if text.endswith(("#", "@"), 0, mention.start):
        return Mention(mention.brand, mention.start - 1, mention.end)
    return mention


def read_brands(path: Path) -> Iterator[tuple[str, list[str]]]:
    """Each brand's name, and its entries. The name is the first of them."""
    with refusing(path.name):
        if path.stat().st_size > MOST_BYTES:
            raise DataError(f"a dictionary may have at most {MOST_BYTES:,} bytes.")
        content = path.read_text(detected(File(path.name, lambda: path.open("rb"))))
        lines = map(str.strip, unicodedata.normalize("NFKC", content).lstrip("\ufeff").splitlines())
        listed = {n: line for n, line in enumerate(lines, 1) if line and not line.startswith("#")}
        if not listed:
            raise DataError("it names no brand. Write a line such as 'Brand: entry, entry'.")
        for number, line in listed.items():
            name, _, rest = line.partition(":")
            forms = [form.strip().lstrip("#@") for form in rest.split(",") if form.strip()]
            starts = [name, *(form.removeprefix("-") for form in forms)]
            if regex.search("[,;\t]", name) or not all(s[:1].isalnum() for s in starts):
                raise DataError(f"line {number} is not in the form 'Brand: entry, entry'.")
            yield name.strip("? "), [name.strip(), *forms]


def pattern(form: str) -> regex.Pattern[str]:
    """For the form, and any `ending` that runs on from it, such as "india" or a model's number."""
    name = "".join(map(character_pattern, regex.sub(r" *#", " #", form).replace(NUKTA, "")))
    suffix, plural = f"{any_of('endings')}?", ""
    if len(form) > SHORT_WORD:
        suffix, plural = f"(?:{any_of('endings')}|{any_of('more_endings')}){{0,2}}", "s?"
    return regex.compile(
        f"(?i:{name}(?P<ending>{suffix}(?:{MODEL_NUMBER})?){plural})(?:{NAME_END})"
    )


def character_pattern(character: str) -> str:
    """Spaces, punctuation, nuktas and the accents of Latin letters may be left out."""
    if character == "#":
        return MODEL_NUMBER
    if character in " -.'’":
        return "[ _.'-]?"
    if "क" <= character <= "ह":
        return f"{character}{NUKTA}?"
    if regex.match(r"\p{Latin}", character):
        return f"[{character}{unicodedata.normalize('NFD', character)[0]}]"
    return regex.escape(character)


def typos(word: str) -> set[str]:
    """Likely misspellings, after the first letter: two letters swapped, or one doubled.

    A longer word is near fewer real words, so it may also gain a vowel, lose a letter, or have a
    neighbouring key or another vowel in place of one.
    """
    if len(word) < LONG_WORD:
        return set()
    cuts = [(word[:at], word[at:]) for at in range(1, len(word))]
    found = {a + b[1] + b[0] + b[2:] for a, b in cuts[:-1]}
    found |= {a + b[0] + b for a, b in cuts}
    if len(word) > LONG_WORD:
        found |= {a + vowel + b for a, b in cuts for vowel in VOWELS}
        found |= {a + other + b[1:] for a, b in cuts for other in ["", *mistaken_for(b[0])]}
    return found - {word}


def mistaken_for(letter: str) -> str:
    at = KEY_ROWS.index(letter)
    neighbours = KEY_ROWS[max(at - 1, 0) : at + 2].strip()
    return neighbours + VOWELS if letter in VOWELS else neighbours
