"""The themes file: a theme's name on a line, and under it example phrases that start with "-"."""

from pathlib import Path

from reviewkit.data.errors import DataError, quoted

MOST_BYTES, MOST_THEMES = 200_000, 100
HEADING = """\
# A theme's name, and under it a few complaints as reviewers word them, each after a dash.
# Rename, join, add or delete themes, and then give this file to `reviewkit brief --themes`.
"""


def read_themes(path: Path) -> dict[str, list[str]]:
    """Each theme's examples, by its name. Two themes of one name are one."""

    def refusal(cause: str) -> DataError:
        return DataError(
            f"Cannot read the themes in {path}: {cause}. Put each theme's name on a line, and under"
            ' it example phrases that start with "-", as in a brief\'s themes.txt.'
        )

    if not path.is_file() or path.stat().st_size > MOST_BYTES:
        raise refusal(f"it is not a text file of at most {MOST_BYTES // 1000} kB")
    content = path.read_bytes()
    try:
        text = content.decode(
            "utf-16" if content[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig"
        )
    except UnicodeError:
        raise refusal("it is not saved as UTF-8") from None
    themes: dict[str, list[str]] = {}
    name = None
    for number, line in enumerate(map(str.strip, text.splitlines()), 1):
        if line.startswith(("-", "•", "–")):
            if name is None:
                raise refusal(f"line {number} is an example, but no name comes before it")
            themes[name] += filter(None, [line[1:].strip()])
        elif line and not (line.startswith("#") and not line.endswith(":")):
            themes.setdefault(name := line.removesuffix(":").strip() or line, [])
    if bare := [name for name in themes if not themes[name]]:
        raise refusal(f"there is no example of {quoted(bare, 3)}")
    if not 0 < len(themes) <= MOST_THEMES:
        raise refusal(f"it has {len(themes)} themes, and may have from 1 to {MOST_THEMES}")
    return themes


def themes_text(themes: dict[str, list[str]]) -> str:
    blocks = ("".join([f"\n{name}:\n", *(f"  - {p}\n" for p in themes[name])]) for name in themes)
    return HEADING + "".join(blocks)
