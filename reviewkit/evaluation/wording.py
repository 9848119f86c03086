"""Pieces of computed sentences."""

from collections.abc import Iterable
from typing import Any

import pandas as pd


def listed(items: Iterable[Any], quoted: bool = False) -> str:
    """For example "a, b and c"."""
    *most, last = [f"“{item}”" if quoted else str(item) for item in items] or ["none"]
    return f"{', '.join(most)} and {last}" if most else last


def standing(verdicts: pd.Series) -> str:
    """Where the winner stands in one metric, from each rival's verdict against it."""
    beaten, ahead, level = (
        list(verdicts.index[verdicts == verdict])
        for verdict in ("worse", "better", "no clear difference")
    )
    count = "all" if len(beaten) == len(verdicts) else f"{len(beaten) or 'none'} of the"
    clauses = [f"it is clearly ahead of {count} {len(verdicts)} others"]
    if len(verdicts) == 1:
        clauses = [f"it is clearly ahead of “{name}”" for name in beaten]
    clauses += [f"it cannot be told from {listed(level, quoted=True)}"] * bool(level)
    clauses += [f"it is behind {listed(ahead, quoted=True)}"] * bool(ahead)
    return f"In {verdicts.name} {'; '.join(clauses)}."
