"""The one error that bad or missing data raises."""

from collections.abc import Iterable


class DataError(ValueError):
    """The data cannot be used. The message names the cause and, where there is one, the cure."""


def quoted(names: Iterable[object], most: int = 20) -> str:
    """Names from a file, safe to print and not too many."""
    shown = [repr(str(name)[:60]) for name in names]
    return ", ".join(shown[:most]) + (", …" if len(shown) > most else "")
