"""Excel workbooks: choose the sheets, and find the table on each."""

import zipfile
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import pandas as pd
from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from reviewkit.data.errors import DataError, quoted
from reviewkit.data.reading.files import File
from reviewkit.data.reading.formats.grid import HEAD, Batch, header, in_batches, text_header
from reviewkit.data.reading.formats.sheet_size import check, check_size
from reviewkit.data.reading.options import Options

Rows = list[tuple[int, list[Any]]]


def read_workbook(file: File, options: Options) -> Iterator[Batch]:
    with file.seekable() as stream:
        if zipfile.is_zipfile(stream):
            check_size(stream)
        stream.seek(0)
        try:
            workbook = CalamineWorkbook.from_filelike(stream)
            if options.sheet and options.sheet not in workbook.sheet_names:
                raise DataError(
                    f"it has no sheet {options.sheet!r}. Give --sheet one of"
                    f" {quoted(workbook.sheet_names)}."
                )
            sheets = [options.sheet] if options.sheet else review_sheets(workbook, options)
            for sheet in sheets:
                for batch in read_sheet(filled_rows(workbook, sheet), options):
                    if len(sheets) > 1:
                        unit = f"sheet {quoted([sheet])}, row"
                        batch = replace(batch, unit=unit, source=f"{sheet} in {file.name}")
                    yield batch
        except CalamineError as error:
            raise DataError(
                f"it cannot be opened as a workbook ({error}). Save it again, without a password."
            ) from None


def read_sheet(rows: Rows, options: Options) -> Iterator[Batch]:
    if not rows:
        return
    names, first = header([row for _, row in rows[:HEAD]], options)
    for numbers, batch in in_batches((number, 8 * len(row), row) for number, row in rows[first:]):
        cells = [list(map(as_shown, row)) for row in batch]
        yield Batch(pd.DataFrame(cells, numbers, names, dtype=object), "row", headless=not first)


def review_sheets(workbook: Any, options: Options) -> list[str]:
    """The visible sheets with a header that we know, or else with any rows. They must share it."""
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
        headers = [header(heads[name], options) for name in names if heads[name]]
        if all(first and set(columns) == set(headers[0][0]) for columns, first in headers):
            return names
    if len(names) != 1:
        raise DataError(
            "it is ambiguous which sheet holds the reviews. Give --sheet one of"
            f" {quoted(names or workbook.sheet_names)}."
        )
    return names


def filled_rows(workbook: Any, name: str, most: int | None = None) -> Rows:
    """A cell that is merged downwards, such as a product's name, is in each of its rows."""
    try:
        sheet = workbook.get_sheet_by_name(name, load_merged_cells=True)
        merged = sheet.merged_cell_ranges or []
    except CalamineError:  # It knows none in an ods file.
        sheet, merged = workbook.get_sheet_by_name(name, load_merged_cells=False), []
    above, before = sheet.start or (0, 0)
    numbered = enumerate(sheet.to_python(nrows=most), above)
    # In a lone column, a blank is an empty review.
    rows = {n: row for n, row in numbered if row.count("") < len(row) or len(row) == 1}
    cells = size = 0
    for (top, left), (bottom, _) in merged:
        if top in rows and 0 <= (column := left - before) < len(rows[top]):
            below = range(top + 1, min(bottom + 1, above + sheet.height))
            cells, size = cells + len(below), size + len(below) * len(str(rows[top][column]))
            check(cells, 1, size)
            for number in filter(rows.__contains__, below):
                rows[number][column] = rows[top][column]
    return [(number + 1, row) for number, row in rows.items()]


def as_shown(cell: Any) -> Any:
    """A workbook stores 7 as 7.0."""
    return int(cell) if type(cell) is float and cell.is_integer() and abs(cell) < 1e16 else cell
