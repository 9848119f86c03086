"""Excel workbooks: choose the sheet, and find the table on it."""

import zipfile
from collections.abc import Iterator
from typing import Any

import pandas as pd
from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from reviewkit.data.errors import DataError, quoted
from reviewkit.data.reading.files import File
from reviewkit.data.reading.formats.grid import HEAD, Batch, header, in_batches, text_header
from reviewkit.data.reading.formats.sheet_size import check_size
from reviewkit.data.reading.options import Options


def read_workbook(file: File, options: Options) -> Iterator[Batch]:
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
        for numbers, batch in in_batches(
            (number, 8 * len(row), row) for number, row in rows[first:]
        ):
            cells = [list(map(as_shown, row)) for row in batch]
            yield Batch(
                pd.DataFrame(cells, numbers, names, dtype=object), "row", headless=not first
            )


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


def as_shown(cell: Any) -> Any:
    """A workbook stores 7 as 7.0."""
    return int(cell) if type(cell) is float and cell.is_integer() and abs(cell) < 1e16 else cell
