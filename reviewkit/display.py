"""Computed sentences, tables and source code in a notebook. Whatever is passed in stays text."""

import inspect
from collections.abc import Iterable, Mapping
from html import escape
from typing import Any

import pandas as pd
from IPython.display import display

from reviewkit.evaluation.intervals import Difference
from reviewkit.evaluation.metrics import METRICS

FORMATS = {name: metric.format for name, metric in METRICS.items()}
FORMATS |= dict.fromkeys(["share", "precision", "recall"], ".1%")
# These classes keep Jupyter's MathJax from reading "$20 or $30" as a formula.
NO_FORMULAS = "tex2jax_ignore mathjax_ignore"


def say(*sentences: str, lead: str = "") -> None:
    """Show a paragraph, after an optional lead in bold."""
    text = " ".join(filter(None, sentences))
    bold = f"<strong>{escape(lead)}</strong> " if lead else ""
    publish(f"<p>{bold}{escape(text)}</p>", f"{lead} {text}".strip())


def show(table: pd.DataFrame, formats: str | Mapping[str, str] | None = None) -> None:
    """Show a table in full. `formats` is a format for every number, or one for each column."""
    specs = (
        dict.fromkeys(table, formats) if isinstance(formats, str) else FORMATS | {**(formats or {})}
    )
    cells = pd.DataFrame(
        [
            [cell(value, specs.get(column)) for column, value in zip(table, row, strict=True)]
            for row in table.itertuples(index=False)
        ],
        index=table.index,
        columns=table.columns,
    )
    labelled = table.index.name is not None or not pd.api.types.is_integer_dtype(table.index)
    if labelled:
        cells = cells.reset_index(names=table.index.name or "", allow_duplicates=True)
    # Words read best from the left, numbers from the right.
    sides = ["left" if pd.api.types.is_string_dtype(table[c]) else "right" for c in table]
    sides = ["left"] * labelled + sides

    def row(tag: str, values: Iterable[Any]) -> str:
        return "".join(
            f'<{tag} style="text-align:{side}">{escape(str(value))}</{tag}>'
            for side, value in zip(sides, values, strict=True)
        )

    body = "".join(f"<tr>{row('td', values)}</tr>\n" for values in cells.itertuples(index=False))
    html = f"<table>\n<thead><tr>{row('th', cells)}</tr></thead>\n<tbody>\n{body}</tbody>\n</table>"
    publish(html, cells.to_string(index=False))


def show_source(*objects: Any) -> None:
    """Show functions or classes as they stand in the package."""
    source = "\n\n".join(inspect.getsource(item) for item in objects)
    display({"text/markdown": f"```python\n{source}```", "text/plain": source}, raw=True)


def cell(value: Any, spec: str | None) -> str:
    if isinstance(value, Difference) and not pd.isna(value.value):
        return f"{value}: {value.verdict}"
    if pd.isna(value):
        return "–"
    if pd.api.types.is_integer(value):
        return f"{value:,}"
    return f"{value:{spec or ',.3f'}}" if pd.api.types.is_float(value) else str(value)


def publish(html: str, text: str) -> None:
    html = f'<div class="{NO_FORMULAS}">{html}</div>'
    display({"text/html": html, "text/plain": text}, raw=True)
