"""Find brands in a text, from a file in the form that `brands.txt` explains."""

import io
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from string import ascii_lowercase

import regex
import simplemma

from reviewkit.data.errors import DataError
from reviewkit.data.reading.files import File
from reviewkit.data.reading.formats import detected
from reviewkit.data.reading.sources import refusing
from reviewkit.findings.brands.cleaning import words
from reviewkit.findings.brands.transliteration import NUKTA

DEFAULT = Path(__file__).with_name("brands.txt")
MOST_BYTES = 1_000_000
START = regex.compile(
    r"(?<![\p{L}\p{M}\d]|\p{L}')[\p{L}\d]|(?<=\b(?i:team|boycott|shoton|reliance))\p{L}"
    r"|(?<=[\p{Ll}\d])\p{Lu}|(?<=\p{Lu}{2})\p{Lu}(?=\p{Ll}{2})"
)
END = r"(?![\p{L}\p{M}])|(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll})"
MODEL = r"[a-z]?\d[a-z\d]{0,12}"
RUN_ON = (
    r"india|global|mobiles?|(?:smart)?phones?|support|care|fans?|usa?|uk"
    r"|galaxy|note|pro|max|reno|find|nord|edge|flip|fold|watch|mi|x[rs]"
)
SERVICES = regex.compile(r"\b(?:network|sim|recharge|signal|earbuds)\b", regex.IGNORECASE)
GADGETS = regex.compile(
    r"phones?\b|mobile|android|\bios\b|camera|battery|charg(?:er|ing)|display|screen|tablet|laptop"
    r"|processor|\b[345]g\b|\d ?(?:gb|mp|mah)\b|फ़?ोन|मोबाइल|कैमर|बैटरी|लॉन्च",
    regex.IGNORECASE,
)


@dataclass(frozen=True)
class Mention:
    brand: str
    start: int
    end: int


@dataclass(frozen=True)
class Entry:
    """`doubt` is the number of signs that it needs: a capital, and talk of gadgets."""

    brand: str
    pattern: regex.Pattern[str]
    doubt: int


class Dictionary:
    def __init__(self, path: Path = DEFAULT) -> None:
        self.entries: dict[str, list[Entry]] = defaultdict(list)  # By first letter.
        self.vetoes: dict[str, list[str]] = defaultdict(list)
        self.slips: dict[str, str] = {}
        for brand, forms in lines(path):
            self.vetoes[brand] += [" ".join(words(f)) for f in forms if f.startswith("-")]
            doubts = {f.rstrip("? ").lower(): f.count("?") for f in forms if not f.startswith("-")}
            for form, doubt in doubts.items():
                self.entries[form[0]].append(Entry(brand, pattern(form), doubt))
                if not doubt and form.isascii() and form.isalpha():
                    self.slips |= dict.fromkeys(slips(form), brand)

    def brands(self, text: str) -> list[str]:
        return list(dict.fromkeys(mention.brand for mention in self.mentions(text)))

    def mentions(self, text: str) -> list[Mention]:
        """In a tidy text, in order. Of those that start at one place, the longest counts."""
        candidates = list(self.candidates(text))
        gadgets = any(not doubt for _, doubt in candidates)
        gadgets = gadgets or bool(GADGETS.search(text) or SERVICES.search(text))
        found: list[Mention] = []
        for mention, doubt in sorted(candidates, key=lambda c: (c[0].start, -c[0].end)):
            typed = text[mention.start : mention.end]  # "Reno 5" has its capital as a town too.
            signs = gadgets + (typed[0].isupper() and not any(map(str.isdigit, typed)))
            clear = not found or found[-1].end <= mention.start
            if clear and (not doubt or (signs >= doubt and not self.is_vetoed(mention, text))):
                found.append(mention)
        return found

    def candidates(self, text: str) -> Iterator[tuple[Mention, int]]:
        for start in START.finditer(text):
            for entry in self.entries.get(start[0].lower(), ()):
                if match := entry.pattern.match(text, start.start()):
                    yield Mention(entry.brand, *match.span()), 0 if match["ending"] else entry.doubt
        for word in regex.finditer(r"\p{L}{4,}", text):
            brand = self.slips.get(word[0].lower())
            if brand and not any(simplemma.is_known(w, "en") for w in (word[0], word[0].title())):
                yield Mention(brand, *word.span()), 0

    def is_vetoed(self, mention: Mention, text: str) -> bool:
        before = words(text[max(mention.start - 80, 0) : mention.start])[-3:]
        own, after = words(text[mention.start : mention.end]), words(text[mention.end :][:80])[:3]
        near = f" {' '.join([*before, *own, *after])} "
        return any(f" {veto} " in near for veto in self.vetoes[mention.brand])


def lines(path: Path) -> list[tuple[str, list[str]]]:
    """Each brand's name, and its entries. The name is the first of them."""
    with refusing(path.name):
        if path.stat().st_size > MOST_BYTES:
            raise DataError(f"a dictionary may have at most {MOST_BYTES:,} bytes.")
        file = File(path.name, lambda: path.open("rb"))
        with io.TextIOWrapper(file.open(), detected(file)) as stream:
            content = unicodedata.normalize("NFKC", stream.read()).lstrip("\ufeff")
        found = []
        for number, line in enumerate(map(str.strip, content.splitlines()), 1):
            if line and not line.startswith("#"):
                name, _, rest = line.partition(":")
                forms = [form.strip().lstrip("#@") for form in rest.split(",") if form.strip()]
                starts = [name, *(form.removeprefix("-") for form in forms)]
                if regex.search("[,;\t]", name) or not all(s[:1].isalnum() for s in starts):
                    raise DataError(f"line {number} is not in the form 'Brand: entry, entry'.")
                found.append((name.strip("? "), [name.strip(), *forms]))
        if not found:
            raise DataError("it names no brand. Write a line such as 'Brand: entry, entry'.")
    return found


def pattern(form: str) -> regex.Pattern[str]:
    """The form, and then the word's end, a model's number or an ending such as "india"."""

    def letter(character: str) -> str:
        if "क" <= character <= "ह":
            return f"{character}{NUKTA}?"
        if character in " -.'’":
            return "[ _.'-]?"
        plain = unicodedata.normalize("NFD", character)[0] if character < "\u0250" else character
        return MODEL if character == "#" else f"[{regex.escape(character + plain)}]"

    body = "".join(map(letter, regex.sub(r" *#", " #", form).replace(NUKTA, "")))
    # After a very short name, any ending but a model's number would make many other words.
    run_on = f"(?:{RUN_ON}){{0,2}}" if len(form) > 3 else "(?:india|mobiles?|usa?|uk)?"
    plural = "s?" * (len(form) > 3)
    return regex.compile(rf"(?i:{body}(?P<ending>{run_on}(?:{MODEL})?){plural})(?:{END})")


def slips(word: str) -> set[str]:
    """One slip away, after the first letter. A short word's neighbours are mostly other words."""
    cuts = [(word[:i], word[i:]) for i in range(1, len(word))]
    found = {a + b[1] + b[0] + b[2:] for a, b in cuts[:-1]} | {a + b[0] + b for a, b in cuts}
    if len(word) >= 6:
        found |= {a + b[1:] for a, b in cuts}
        found |= {a + c + b[skip:] for a, b in cuts for c in ascii_lowercase for skip in (0, 1)}
    return found - {word} if len(word) >= 5 else set()
