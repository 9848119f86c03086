"""Workbooks: measure one before it is opened, choose its sheets, and find the table on each."""

import zipfile
from collections.abc import Iterator
from functools import lru_cache, reduce
from typing import IO, Any
from xml.parsers import expat

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from reviewkit.data.errors import DataError, quoted
from reviewkit.data.reading import limits
from reviewkit.data.reading.cells import as_shown
from reviewkit.data.reading.files import CHUNK, File, check_expansion, megabytes
from reviewkit.data.reading.formats.grid import (
    CELL_SIZE,
    HEAD,
    Batch,
    header,
    in_batches,
    text_header,
)
from reviewkit.data.reading.options import Options

AS_CSV = "Save the reviews as CSV, which has no such limit."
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
                named = sheet if len(sheets) > 1 else ""
                yield from read_sheet(filled_rows(workbook, sheet), named, options)
        except CalamineError as error:
            raise DataError(
                f"it cannot be opened as a workbook ({error}). Save it again, without a password."
            ) from None


def read_sheet(rows: Rows, sheet: str, options: Options) -> Iterator[Batch]:
    """The table among the rows. Messages name the `sheet`, unless that is blank."""
    if rows:
        names, first = header([row for _, row in rows[:HEAD]], options)
        records = ((CELL_SIZE * len(row), n, n, [*map(as_shown, row)]) for n, row in rows[first:])
        unit = f"sheet {quoted([sheet])}, row" if sheet else "row"
        yield from in_batches(records, names, unit=unit, sheet=sheet, headless=not first)


def review_sheets(workbook: Any, options: Options) -> list[str]:
    """The visible sheets with a header that we know, or else with any rows. They must share it."""
    usable = SheetTypeEnum.WorkSheet, SheetVisibleEnum.Visible
    names = [
        sheet.name for sheet in workbook.sheets_metadata if (sheet.typ, sheet.visible) == usable
    ]
    if len(names) > 1:
        most = 10 * HEAD  # Room for the empty rows among them.
        heads = {n: [row for _, row in filled_rows(workbook, n, most)[:HEAD]] for n in names}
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
    """Each with its number. A cell merged downwards, such as a product's name, is in each row."""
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


def check_size(stream: IO[bytes]) -> None:
    """Refuse an xlsx or ods file that is past a limit.

    A sheet is held whole, as a rectangle, so one cell in a far corner could fill memory. So could a
    long text that is stored once and shown in many cells.
    """
    with zipfile.ZipFile(stream) as archive:
        check_expansion(archive)
        parts = [e for e in archive.infolist() if e.filename.lower().endswith(".xml")]
        check(0, 0, sum(part.file_size for part in parts))
        texts: list[int] = []
        for part in sorted(parts, key=lambda part: "sharedstrings" not in part.filename.lower()):
            ruler = Ods() if part.filename == "content.xml" else Xlsx(texts)
            parser = expat.ParserCreate()
            parser.buffer_text = True
            parser.StartElementHandler, parser.CharacterDataHandler = ruler.start, ruler.text
            try:
                with archive.open(part) as content:
                    while block := content.read(CHUNK):
                        parser.Parse(block)
            except DataError:
                raise
            except (expat.ExpatError, ValueError, IndexError):
                raise DataError(f"its part {part.filename!r} is damaged. Save it again.") from None


def check(height: int, width: int, size: int, cells: int = limits.SHEET_CELLS) -> None:
    """Refuse a sheet of more than so many cells, or a `size` in characters that is too large."""
    if height * width > cells:
        raise DataError(
            f"a sheet spans {height:,} rows and {width:,} columns, past the limit of"
            f" {cells:,} cells. {AS_CSV}"
        )
    if size > limits.IN_MEMORY_BYTES:
        raise DataError(
            f"it unpacks past the limit of {megabytes(limits.IN_MEMORY_BYTES)} for a workbook."
            f" {AS_CSV}"
        )


class Xlsx:
    """Measures one part of an xlsx file, where a cell names its place or follows the last.

    `texts` has the lengths of the shared texts, which the cells refer to by number.
    """

    def __init__(self, texts: list[int]) -> None:
        self.texts, self.tag, self.shared = texts, "", False
        self.row = self.column = self.height = self.width = self.size = 0

    def start(self, name: str, attributes: dict[str, str]) -> None:
        self.tag = name.rpartition(":")[2]
        if self.tag == "c":
            place = attributes.get("r", "")
            letters = place.rstrip("0123456789")
            self.row = int(place[len(letters) :] or self.row)
            self.column = column_number(letters[:9]) or self.column + 1
            self.shared = attributes.get("t") == "s"
        elif self.tag in ("v", "is"):
            self.height, self.width = max(self.height, self.row), max(self.width, self.column)
            check(self.height, self.width, self.size)
        elif self.tag == "row":
            self.row, self.column = int(attributes.get("r", self.row + 1)), 0
        elif self.tag == "si":
            self.texts.append(0)

    def text(self, text: str) -> None:
        if self.tag == "v" and self.shared and text.isdigit():
            self.size += self.texts[int(text)]
        elif self.tag == "t" and self.texts and not self.row:
            self.texts[-1] += len(text)


@lru_cache(maxsize=limits.COLUMNS)
def column_number(letters: str) -> int:
    """1 for "A", and 27 for "AA"."""
    return reduce(lambda number, letter: 26 * number + ord(letter) - 64, letters.upper(), 0)


class Ods:
    """Measures an ods file, where a row, a cell or a space says how often it repeats.

    All sheets are held at once, so the cells of `earlier` ones count too.
    """

    def __init__(self) -> None:
        self.row = self.column = self.height = self.width = self.size = self.earlier = 0
        self.rows = self.copies = 1

    def start(self, name: str, attributes: dict[str, str]) -> None:
        def repeats(attribute: str) -> int:
            return max(1, int(attributes.get(attribute, 1)))

        if name == "table:table":
            self.earlier += self.height * self.width
            self.row = self.height = self.width = 0
        elif name == "table:table-row":
            self.rows = repeats("table:number-rows-repeated")
            self.row, self.column = self.row + self.rows, 0
        elif name in ("table:table-cell", "table:covered-table-cell"):
            columns = repeats("table:number-columns-repeated")
            self.column, self.copies = self.column + columns, self.rows * columns
            if any(key.startswith("office:") or key == "table:formula" for key in attributes):
                self.height, self.width = self.row, max(self.width, self.column)
                self.grow(sum(map(len, attributes.values())))
        elif name == "text:s":
            self.grow(repeats("text:c"))

    def text(self, text: str) -> None:
        self.grow(len(text.strip("\n")))

    def grow(self, characters: int) -> None:
        self.size += characters * self.copies
        height = self.height + self.earlier // self.width if self.width else 0
        check(height, self.width, self.size, limits.ODS_CELLS)
