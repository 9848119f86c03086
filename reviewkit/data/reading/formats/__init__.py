"""From a file's bytes to its rows, a batch at a time. The bytes tell the format, not the name."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import IO, Any

import chardet
import ftfy
import pandas as pd
from chardet.registry import REGISTRY

from reviewkit.data.errors import DataError
from reviewkit.data.reading import limits
from reviewkit.data.reading.files import ZIP, File
from reviewkit.data.reading.formats import delimited, json_records, lines, parquet, workbooks
from reviewkit.data.reading.formats.grid import Batch
from reviewkit.data.reading.options import Options

# No export is in a code page of DOS, mainframes or the like, but a stray byte would suggest one.
DISUSED = {name for name, each in REGISTRY.items() if not each.era & chardet.EncodingEra.MODERN_WEB}
DISUSED -= {"iso8859-1", "mac-roman"}
WINDOW = 64_000_000  # Bytes. The first that is not ASCII may come late in a file.
LEAST_CONFIDENCE = 0.02  # chardet's. It gives less even to a right guess at a Western code page.
OPENING = 4096  # Characters, which are enough to tell the format.
OLD_EXCEL = b"\xd0\xcf\x11\xe0"
FORMATS = "Give CSV, TSV, JSON, Excel or Parquet, which may be gzipped or zipped."
NOT_TABLES = {
    "(?i)<(!doctype|html|[?]xml|table|head)": f"it is a web page or XML, not a table. {FORMATS}",
    "%PDF": f"it is a PDF, not a table. {FORMATS}",
    r"window\.YTD\.": "it is a script from an X archive. Delete all before its first [, and retry.",
}
ENCODING_CURE = (
    "Give --encoding, such as cp1252, or utf-8:replace for UTF-8 with a few stray bytes."
)


def batches(file: File, options: Options, rated: bool = True) -> Iterator[Batch]:
    """Reviews that need not be `rated` may also be plain text, one on each line."""
    start = file.head(4)
    if start in (ZIP, OLD_EXCEL):
        return workbooks.read_workbook(file, options)
    if start == b"PAR1":
        return parquet.read_parquet(file)
    encoding = options.encoding or detected(file)
    found = text_batches(file, encoding, options, rated)
    if options.encoding or encoding.lower().startswith("utf"):
        return found
    return (replace(batch, rows=mended(batch.rows), guessed=encoding) for batch in found)


def text_batches(file: File, encoding: str, options: Options, rated: bool) -> Iterator[Batch]:
    encoding, _, errors = encoding.partition(":")
    csv.field_size_limit(max(csv.field_size_limit(), limits.LINE_CHARACTERS))

    def text(newline: str | None = "") -> IO[str]:
        return io.TextIOWrapper(file.open(), encoding, errors or None, newline)

    with text(None) as stream:
        opening = stream.read(OPENING).lstrip("\ufeff \t\n")
    for start, refusal in NOT_TABLES.items():
        if re.match(start, opening):
            raise DataError(refusal)
    if json_records.START.match(opening):
        return json_records.read_json(lambda: text(None), rated)
    if opening.startswith("__label__"):
        return lines.read_tagged(text, lines.labelled)
    if lines.BLOCKS.match(opening):
        return lines.read_tagged(text, lines.blocks)
    if not rated and (plain := lines.read_plain(text, file.name, options)):
        return plain
    return delimited.read_delimited(text, options, rated)


def detected(file: File) -> str:
    """The file's text encoding."""
    found = chardet.detect(file.head(WINDOW), max_bytes=WINDOW, exclude_encodings=DISUSED)
    if found["encoding"] is None:
        raise DataError(f"it is not a table, but a file of type {found['mime_type']}. {FORMATS}")
    if found["confidence"] < LEAST_CONFIDENCE and found["encoding"] not in (
        "Windows-1252",
        "ISO-8859-1",
    ):
        raise DataError(f"its encoding is unclear. {ENCODING_CURE}")
    return "utf-8" if found["encoding"] == "ascii" else found["encoding"]


def mended(rows: pd.DataFrame) -> pd.DataFrame:
    """One stray byte makes UTF-8 look like a code page. This undoes the damage to the rest."""

    def mend(cell: Any) -> Any:
        return ftfy.fix_encoding(cell) if isinstance(cell, str) and not cell.isascii() else cell

    cells = [list(map(mend, row)) for row in rows.to_numpy()]
    return pd.DataFrame(cells, rows.index, list(map(mend, rows)), dtype=object)
