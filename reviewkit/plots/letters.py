"""Words in scripts that the figures' font lacks, which would otherwise be rows of empty boxes."""

from functools import cache

from anyascii import anyascii
from matplotlib import font_manager

FONT = "DejaVu Sans"  # It ships with Matplotlib, so a figure looks the same on every computer.


def legible(text: str) -> str:
    """The text, with each character that the font lacks spelled in Latin letters."""
    return "".join(c if is_drawable(c) else anyascii(c) for c in text) or "?" * bool(text)


def is_drawable(text: str) -> bool:
    return text.isascii() or all(ord(c) in glyphs() or c == "\n" for c in text)


@cache
def glyphs() -> frozenset[int]:
    return frozenset(font_manager.get_font(font_manager.findfont(FONT)).get_charmap())
