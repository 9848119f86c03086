"""From a file's bytes to its rows, a batch at a time. The bytes tell the format, not the name."""

import csv
import io
import re
from collections.abc import Iterator
from typing import IO

import chardet

from reviewkit.data.errors import DataError
from reviewkit.data.reading import limits
from reviewkit.data.reading.files import ZIP, File
from reviewkit.data.reading.formats import delimited, json_records, lines, parquet, workbooks
from reviewkit.data.reading.formats.grid import Batch
from reviewkit.data.reading.options import Options

ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
ENCODINGS += ["utf-32-le", "utf-32-be", "cp1252", "mac-roman"]
WINDOW = 64_000_000
OLD_EXCEL = b"\xd0\xcf\x11\xe0"
FORMATS = "Give CSV, TSV, JSON, Excel or Parquet, which may be gzipped or zipped."


def batches(file: File, options: Options, rated: bool = True) -> Iterator[Batch]:
    """Reviews that need not be `rated` may also be plain text, one on each line."""
    start = file.head(4)
    if start in (ZIP, OLD_EXCEL):
        return workbooks.read_workbook(file, options)
    if start == b"PAR1":
        return parquet.read_parquet(file)
    encoding = options.encoding or detected(file)
    csv.field_size_limit(max(csv.field_size_limit(), limits.LINE_CHARACTERS))

    def text(newline: str | None = "") -> IO[str]:
        return io.TextIOWrapper(file.open(), encoding, newline=newline)

    with text(None) as stream:
        opening = stream.read(4096).lstrip("\ufeff \t\n")
    if opening.lower().startswith(("<!doctype", "<html", "<?xml", "<table", "<head")):
        raise DataError(f"it is a web page or XML, not a table. {FORMATS}")
    if opening.startswith("%PDF"):
        raise DataError(f"it is a PDF, not a table. {FORMATS}")
    if opening.startswith("window.YTD."):
        raise DataError(
            "it is a script from an X archive. Delete all before its first [, and retry."
        )
    if json_records.START.match(opening):
        return json_records.read_json(lambda: text(None))
    if not rated and not delimited.is_table(text, options):
        is_csv = bool(re.search(r"\.[ct]sv\b", file.name, re.IGNORECASE))
        name = lines.heading(text, options)
        if name or not (options.text or (is_csv and delimited.has_columns(text))):
            return lines.read_lines(text, name, is_csv)
    return delimited.read_delimited(text, options, rated)


def detected(file: File) -> str:
    found = chardet.detect(file.head(WINDOW), max_bytes=WINDOW, include_encodings=ENCODINGS)
    if found["encoding"] is None:
        raise DataError(f"it is not a table, but a file of type {found['mime_type']}. {FORMATS}")
    return found["encoding"].replace("ascii", "utf-8")
