"""The themes file: a theme's name on a line, and under it wordings that start with a dash."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import chardet

from reviewkit.data.errors import DataError, quoted
from reviewkit.data.reading.formats import DISUSED

FOLDER = Path(__file__).parent
MOST_BYTES = 300_000  # Three times the catalogue. Each wording is compared with every complaint.
# Word's own bullets are in the private use area, or are the letter "o" before a tab.
BULLET = re.compile(r"[-*•·◦▪‣○●–—\uf0a7\uf0b7]\s*|o\t")
GRAVE, EXCLUDED = re.compile(r"(?i)\s*\(grave\)$"), re.compile(r"(?i)not:\s*")
HEADING = """\
# A theme's name, and under it complaints as reviewers word them, each after a dash.
# Start a wording with "not:" if it must not match. End a name with "(grave)" if it is dangerous.
# Rename, join, add or delete themes, and then give this file to `reviewkit brief --themes`.
"""


@dataclass(frozen=True)
class Theme:
    name: str
    wordings: tuple[str, ...]
    excluded: tuple[str, ...] = ()
    is_grave: bool = False

    @property
    def examples(self) -> list[str]:
        """Its name counts as a wording."""
        return [self.name, *self.wordings]


def themes_of(lines: Mapping[str, Iterable[str]]) -> list[Theme]:
    """From the lines under each name, as a themes file has them. Two themes of one name are one."""
    themes: dict[str, Theme] = {}
    for heading, phrases in lines.items():
        name = GRAVE.sub("", heading)
        known, phrases = themes.get(name, Theme(name, ())), list(phrases)
        wordings = [phrase for phrase in phrases if not EXCLUDED.match(phrase)]
        excluded = [EXCLUDED.sub("", phrase, 1) for phrase in phrases if EXCLUDED.match(phrase)]
        is_grave = known.is_grave or name != heading
        themes[name] = Theme(
            name, (*known.wordings, *wordings), (*known.excluded, *excluded), is_grave
        )
    if bare := [name for name, theme in themes.items() if not theme.wordings]:
        raise DataError(f"there is no example of {quoted(bare, 3)}")
    return list(themes.values())


def read_themes(path: Path) -> list[Theme]:
    try:
        if not path.is_file() or path.stat().st_size > MOST_BYTES:
            raise DataError(f"it is not a text file of at most {MOST_BYTES // 1000} kB")
        content = path.read_bytes()
        encoding = chardet.detect(content, max_bytes=MOST_BYTES, exclude_encodings=DISUSED)[
            "encoding"
        ]
        if not (themes := themes_of(parse(content.decode(encoding or "utf-8")))):
            raise DataError("it has no theme")
    except (DataError, UnicodeError) as error:
        raise DataError(
            f"Cannot read the themes in {path}: {error}. Put each theme's name on a line, and under"
            ' it example phrases that start with "-", as in a brief\'s themes.txt.'
        ) from None
    return themes


def parse(text: str) -> dict[str, list[str]]:
    """The lines under each name."""
    found: dict[str, list[str]] = {}
    lines, name, has_colon, is_in_list = text.lstrip("\ufeff").splitlines(), "", False, False
    for number, typed in enumerate(lines, 1):
        line = typed.strip()
        following = next((each.strip() for each in lines[number:] if each.strip()), "")
        may_be_name = BULLET.match(following) and (line.endswith(":") or line[1:2].isdigit())
        if not line or (line.startswith("#") and not may_be_name):
            is_in_list = False
        elif bullet := BULLET.match(line):
            if not name:
                raise DataError(f"line {number} is an example, but no name comes before it")
            found[name] += filter(None, [line[bullet.end() :]])
            is_in_list = bool(found[name])
        elif is_in_list and not line.endswith(":") and (has_colon or is_wrapped(typed, name)):
            if not is_wrapped(typed, name):
                raise DataError(f"line {number} is neither a name with a colon nor an example")
            found[name][-1] += f" {line}"
        else:
            name, has_colon, is_in_list = line.removesuffix(":").strip(), line.endswith(":"), False
            found.setdefault(name, [])
    return found


def is_wrapped(line: str, name: str) -> bool:
    """Whether a line with no dash, just under an example of this theme, is the rest of that."""
    return line[0].isspace() or (line[0].islower() and not name[0].islower())


def themes_text(themes: Iterable[Theme]) -> str:
    lines = [HEADING]
    for theme in themes:
        lines.append(f"\n{theme.name}{' (grave)' if theme.is_grave else ''}:\n")
        lines += [f"  - {wording}\n" for wording in theme.wordings]
        lines += [f"  - not: {wording}\n" for wording in theme.excluded]
    return "".join(lines)


@cache
def bundled(name: str) -> list[Theme]:
    """The "catalogue" of common faults, or the clauses that name "no_fault"."""
    return themes_of(parse((FOLDER / f"{name}.txt").read_text("utf-8")))


def trades() -> list[list[str]]:
    """The names of the catalogue's faults, in the sections that its comments head."""
    sections = re.split(r"(?m)^# ", (FOLDER / "catalogue.txt").read_text("utf-8"))
    return [[theme.name for theme in themes_of(parse(f"# {each}"))] for each in sections]
