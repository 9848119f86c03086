"""Write a row for each text and brand, a batch at a time, and sum up each brand."""

from collections.abc import Callable
from pathlib import Path

import pandas as pd

from reviewkit.data.errors import DataError, quoted
from reviewkit.data.reading.cells import strings
from reviewkit.data.reading.options import Options
from reviewkit.data.reading.rows import check_lengths
from reviewkit.data.reading.sources import refusing, unrated_batches
from reviewkit.data.writing import whole_or_nothing
from reviewkit.findings.brands.pipeline import Pipeline, summary
from reviewkit.tools.commands.spreadsheet import free_name, write_rows

AT_ONCE = 1000


def brands(
    pipeline: Pipeline,
    path: Path,
    name: str,
    out: Path,
    options: Options,
    progress: Callable[[int], None],
) -> str:
    """Write the input's columns and then ours. Gives what to print."""
    header, read = checked_header(path, name, options)
    texts, written, counts = 0, 0, pd.Series(dtype=int)
    with whole_or_nothing(out) as stream:
        for batch, columns in unrated_batches(path, name, options):
            parts = [batch.texts()]
            if "title" in columns:
                parts.append(strings(batch.rows.reindex(columns=header)[columns["title"]]))
            for start in range(0, len(batch.rows), AT_ONCE):
                some = slice(start, start + AT_ONCE)
                rows = batch.rows.iloc[some].reindex(columns=header)
                found = pipeline.analyse(*(part.iloc[some].fillna("").tolist() for part in parts))
                ours = found.rename(columns={c: free_name(c, header) for c in found if c in header})
                write_rows(stream, rows.iloc[found.index], ours, header=not texts)
                new = found.dropna(subset="brand").value_counts(
                    ["brand", "sentiment"], dropna=False
                )
                counts = pd.concat([counts, new]) if len(counts) else new
                texts, written = texts + len(rows), written + len(found)
                progress(texts)
    done = f"Wrote {written:,} rows, for {texts:,} texts in {quoted(read)}, to {out}."
    if counts.empty:
        return f"No text names a brand of the dictionary.\n{done}"
    formats = {
        "mentions": "{:,}".format,
        "share": "{:.1%}".format,
        "net sentiment": "{:+.2f}".format,
    }
    table = summary(counts).to_string(formatters=formats, index_names=False, na_rep="-")
    return (
        f"{table}\n\nNet sentiment is the share of positive mentions minus that of negative"
        f" ones.\n{done}"
    )


def checked_header(path: Path, name: str, options: Options) -> tuple[list[str], list[str]]:
    """Every column, and those with texts. Reading all first brings any refusal before the work."""
    header, read = dict[str, None](), set[str]()
    for batch, columns in unrated_batches(path, name, options, announce=("text", "title")):
        header |= dict.fromkeys(batch.rows)
        with refusing(name):
            check_lengths(batch.texts(), batch)
            read.update(batch.parts)
            if columns.get("title") in batch.rows:
                check_lengths(strings(batch.rows[columns["title"]]), batch)
                read.add(columns["title"])
    if not header:
        raise DataError(f"Cannot read {name}: it is empty: there are no rows of data.")
    return list(header), sorted(read)
