"""Write a row for each text and brand, a batch at a time, and sum up each brand."""

from pathlib import Path

import pandas as pd

from reviewkit.data.errors import DataError, quoted
from reviewkit.data.progress import stage
from reviewkit.data.reading.cells import strings
from reviewkit.data.reading.options import Options
from reviewkit.data.reading.rows import check_lengths
from reviewkit.data.reading.sources import refusing, unrated_batches
from reviewkit.data.writing import whole_or_nothing
from reviewkit.findings.brands.pipeline import Pipeline, summary
from reviewkit.tools.commands.predict import in_slices
from reviewkit.tools.commands.spreadsheet import free_name, write_rows

SIGNED = "{:+.2f}".format


def brands(pipeline: Pipeline, path: Path, name: str, out: Path, options: Options) -> str:
    """Write the input's columns and then ours. Gives what to print."""
    header, read, total = checked_header(path, name, options)
    texts, opinions = 0, []
    with whole_or_nothing(out) as stream, stage():
        for batch, columns in in_slices(unrated_batches(path, name, options)):
            rows, titles = batch.rows.reindex(columns=header), None
            if "title" in columns:
                titles = strings(rows[columns["title"]]).fillna("").tolist()
            with stage(len(rows) / total):
                found = pipeline.analyse(batch.texts().fillna("").tolist(), titles)
            ours = found.rename(columns={c: free_name(c, header) for c in found if c in header})
            write_rows(stream, rows.iloc[found.index], ours, header=not texts)
            opinions.append(found[["brand", "sentiment"]].astype(object))
            texts += len(rows)
    every = pd.concat(opinions, ignore_index=True)
    done = f"Wrote {len(every):,} rows, for {texts:,} texts in {quoted(read)}, to {out}."
    return f"{summed_up(every, texts)}\n{done}"


def summed_up(opinions: pd.DataFrame, texts: int) -> str:
    named = opinions.dropna(subset="brand")
    if named.empty:
        return "No text names a brand of the dictionary. Give your own with --dictionary."
    table = summary(named)
    low, high = table.pop("low"), table.pop("high")
    table["95% interval"] = (low.map(SIGNED) + " to " + high.map(SIGNED)).where(low.notna())
    formats = {"mentions": "{:,}".format, "share": "{:.1%}".format, "net sentiment": SIGNED}
    lines = [
        table.to_string(formatters=formats, index_names=False, na_rep="-"),
        "\nNet sentiment is the share of positive mentions minus that of negative ones.",
        "Its interval allows for the number of mentions, but not for the model's mistakes.",
        f"Texts that name no brand: {len(opinions) - len(named):,} of {texts:,}.",
    ]
    if unread := named["sentiment"].isna().sum():
        lines.append(f"Mentions in other languages, which get no sentiment: {unread:,}.")
    return "\n".join(lines)


def checked_header(path: Path, name: str, options: Options) -> tuple[list[str], list[str], int]:
    """Every column, those with texts, and the number of rows. A refusal comes before the work."""
    header, read, total = dict[str, None](), set[str](), 0
    for batch, columns in unrated_batches(path, name, options, announce=("text", "title")):
        header |= dict.fromkeys(batch.rows)
        total += len(batch.rows)
        with refusing(name):
            check_lengths(batch.texts(), batch)
            read.update(batch.parts)
            if columns.get("title") in batch.rows:
                check_lengths(strings(batch.rows[columns["title"]]), batch)
                read.add(columns["title"])
    if not header:
        raise DataError(f"Cannot read {name}: it is empty: there are no rows of data.")
    return list(header), sorted(read), total
