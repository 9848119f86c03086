"""Computed sentences, tables and figures in a notebook. Whatever is passed in stays text."""

import io
from collections.abc import Mapping
from html import escape
from pathlib import Path
from typing import Any

import pandas as pd
from IPython.display import Image, display
from matplotlib.figure import Figure

from reviewkit.evaluation.intervals import Difference
from reviewkit.evaluation.metrics import METRICS
from reviewkit.study.run import HOME

FORMATS = {name: metric.format for name, metric in METRICS.items()}
FORMATS |= dict.fromkeys(["share", "precision", "recall", "covered"], ".1%")
# These classes keep Jupyter's MathJax from reading "$20 or $30" as a formula.
NO_FORMULAS = "tex2jax_ignore mathjax_ignore"
DIFFERS = "Your version differs."


def say(*sentences: str, lead: str = "") -> None:
    """Show a paragraph, after an optional lead in bold."""
    text = " ".join(filter(None, sentences))
    bold = f"<strong>{escape(lead)}</strong> " if lead else ""
    publish(f"<p>{bold}{escape(text)}</p>", f"{lead} {text}".strip())


def check(agrees: bool, agreement: str, difference: str) -> None:
    """Say how a lesson's code compares with its reference. Students change it, so nothing stops."""
    if agrees:
        say(agreement)
    else:
        say(difference, "The cells below go on with your version.", lead=DIFFERS)


def meaning(difference: Difference, better: str, worse: str, unclear: str) -> str:
    """Whichever of the three sentences the difference's interval supports."""
    return {"better": better, "worse": worse}.get(difference.verdict, unclear)


def show(table: pd.DataFrame, formats: str | Mapping[str, str] | None = None) -> None:
    """Show a table in full. `formats` is a format for every number, or one for each column."""
    if table.empty:
        return say("There is nothing to list here.")
    specs = (
        dict.fromkeys(table, formats) if isinstance(formats, str) else FORMATS | {**(formats or {})}
    )
    # Words read best from the left, numbers from the right.
    sides = ["left" if is_words(table[column]) else "right" for column in table]
    header = [str(column) for column in table]
    rows = [
        [cell(value, specs.get(column)) for column, value in zip(table, row, strict=True)]
        for row in table.itertuples(index=False)
    ]
    if table.index.name is not None or not pd.api.types.is_integer_dtype(table.index):
        sides, header = ["left", *sides], [str(table.index.name or ""), *header]
        rows = [[str(label), *row] for label, row in zip(table.index, rows, strict=True)]

    def html_row(tag: str, texts: list[str]) -> str:
        cells = (
            f'<{tag} style="text-align:{side}">{html_cell(text, side)}</{tag}>'
            for side, text in zip(sides, texts, strict=True)
        )
        return f"<tr>{''.join(cells)}</tr>\n"

    body = "".join(html_row("td", row) for row in rows)
    html = f"<table>\n<thead>{html_row('th', header)}</thead>\n<tbody>\n{body}</tbody>\n</table>"
    publish(html, pd.DataFrame(rows, columns=header).to_string(index=False))


def recorded(name: str) -> pd.DataFrame:
    """A table that the benchmark recorded. One named `module.function` is already worded."""
    path = HOME / "data" / "benchmarks" / f"{name}.csv"
    return pd.read_csv(path, index_col=0, dtype=str if "." in name else None)


def show_figure(figure: Figure, path: Path | None = None) -> None:
    """Show a figure, and save it too if given a path."""
    figure.savefig(png := io.BytesIO(), format="png", metadata={"Software": None})
    if path:
        path.write_bytes(png.getvalue())
    width = round(figure.get_figwidth() * 96)
    display(Image(png.getvalue(), width=width, alt=figure.get_suptitle()))


def is_words(column: pd.Series) -> bool:
    is_text = pd.api.types.is_string_dtype(column.dropna())
    return is_text and not column.dropna().str.match(r"[-+−–]?[\d.,]+%?(\*| [(/]|$)").all()


def cell(value: Any, spec: str | None) -> str:
    if pd.isna(value):
        return "–"
    if pd.api.types.is_integer(value):
        return f"{value:,}"
    return f"{value:{spec or ',.3f'}}" if pd.api.types.is_float(value) else str(value)


def html_cell(text: str, side: str) -> str:
    """Among numbers, an interval goes under its estimate, so that the table stays narrow."""
    estimate, bracket, interval = escape(text).partition(" (")
    return (
        f"{estimate} <br><small>({interval}</small>"
        if bracket and side == "right"
        else escape(text)
    )


def publish(html: str, text: str) -> None:
    html = f'<div class="{NO_FORMULAS}">{html}</div>'
    display({"text/html": html, "text/plain": text}, raw=True)
