"""Measure a workbook before it is opened.

A sheet is held whole, as a rectangle, so one cell in a far corner could fill memory. So could a
long text that is stored once and shown in many cells.
"""

import zipfile
from functools import lru_cache, reduce
from typing import IO
from xml.parsers import expat

from reviewkit.data.errors import DataError
from reviewkit.data.reading import limits
from reviewkit.data.reading.files import check_expansion, megabytes

AS_CSV = "Save the reviews as CSV, which has no such limit."


def check_size(stream: IO[bytes]) -> None:
    """Refuse an xlsx or ods file that is past a limit."""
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
                    while block := content.read(1 << 22):
                        parser.Parse(block)
            except DataError:
                raise
            except (expat.ExpatError, ValueError, IndexError):
                raise DataError(f"its part {part.filename!r} is damaged. Save it again.") from None


def check(height: int, width: int, size: int, cells: int = limits.SHEET_CELLS) -> None:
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
    """A cell names its place, or follows the last. `texts` has the shared texts' lengths."""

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
    return reduce(lambda number, letter: 26 * number + ord(letter) - 64, letters.upper(), 0)


class Ods:
    """A row, a cell or a space says how often it repeats. All sheets are held at once."""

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
