"""Excel workbooks: choose the sheet, and find the table on it."""

import re
import zipfile
from collections.abc import Iterator
from functools import reduce
from typing import IO, Any

import pandas as pd
from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from reviewkit.data import limits
from reviewkit.data.errors import DataError, quoted
from reviewkit.data.files import File, check_expansion, megabytes
from reviewkit.data.formats.grid import HEAD, Batch, header, in_batches, text_header
from reviewkit.data.options import Options

CELL = re.compile(rb'\br="([A-Z]{1,3})(\d{1,7})"')
AS_CSV = "Save the reviews as CSV, which has no such limit."


def batches(file: File, options: Options) -> Iterator[Batch]:
    with file.seekable() as stream:
        if zipfile.is_zipfile(stream):
            check_size(stream)
        stream.seek(0)
        try:
            workbook = CalamineWorkbook.from_filelike(stream)
            name = options.sheet or review_sheet(workbook, options)
            if name not in workbook.sheet_names:
                raise DataError(
                    f"it has no sheet {name!r}. Give --sheet one of {quoted(workbook.sheet_names)}."
                )
            rows = filled_rows(workbook, name)
        except CalamineError as error:
            raise DataError(
                f"it cannot be opened as a workbook ({error}). Save it again, without a password."
            ) from None
    if rows:
        names, first = header([row for _, row in rows[:HEAD]], options)
        for numbers, batch in in_batches((number, 0, row) for number, row in rows[first:]):
            yield Batch(pd.DataFrame(batch, numbers, names, dtype=object), "row")


def review_sheet(workbook: Any, options: Options) -> str:
    """The only visible sheet with a header that we know, or else the only one with any rows."""
    usable = SheetTypeEnum.WorkSheet, SheetVisibleEnum.Visible
    names = [
        sheet.name for sheet in workbook.sheets_metadata if (sheet.typ, sheet.visible) == usable
    ]
    if len(names) > 1:
        heads = {
            name: [row for _, row in filled_rows(workbook, name, 10 * HEAD)[:HEAD]]
            for name in names
        }
        known = [name for name in names if text_header(heads[name], options) is not None]
        names = known or [name for name in names if heads[name]] or names[:1]
    if len(names) != 1:
        raise DataError(
            "it is ambiguous which sheet holds the reviews. Give --sheet one of"
            f" {quoted(names or workbook.sheet_names)}."
        )
    return names[0]


def filled_rows(workbook: Any, name: str, most: int | None = None) -> list[tuple[int, list[Any]]]:
    sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
    first = sheet.start[0] + 1 if sheet.start else 1
    rows = enumerate(sheet.to_python(nrows=most), first)
    # In a lone column, a blank is an empty review.
    return [(n, row) for n, row in rows if row.count("") < len(row) or len(row) == 1]


def check_size(stream: IO[bytes]) -> None:
    """A sheet is held whole, as a rectangle, so one cell in a far corner could fill memory."""
    with zipfile.ZipFile(stream) as archive:
        check_expansion(archive)
        entries = [e for e in archive.infolist() if e.filename.endswith(".xml")]
        if sum(entry.file_size for entry in entries) > limits.IN_MEMORY_BYTES:
            raise DataError(
                f"it unpacks past the limit of {megabytes(limits.IN_MEMORY_BYTES)} for a workbook."
                f" {AS_CSV}"
            )
        for entry in (e for e in entries if "worksheets/" in e.filename):
            height = width = 0
            with archive.open(entry) as sheet:
                while block := sheet.read(1 << 22):
                    if cells := CELL.findall(block):
                        height = max(height, int(cells[-1][1]))
                        width = max(width, *map(column_number, {letters for letters, _ in cells}))
            if height * width > limits.SHEET_CELLS:
                raise DataError(
                    f"a sheet spans {height:,} rows and {width:,} columns, past the limit of"
                    f" {limits.SHEET_CELLS:,} cells. {AS_CSV}"
                )


def column_number(letters: bytes) -> int:
    return reduce(lambda number, letter: 26 * number + letter - ord("A") + 1, letters, 0)
