"""The files behind a source: a file, a folder or a URL, each perhaps gzipped or zipped."""

import gzip
import io
import re
import shutil
import sys
import tempfile
import zipfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePath
from typing import IO, Any
from urllib.parse import unquote

from reviewkit.data.datasets import DATA_SETS
from reviewkit.data.downloads import Url, download_folder, fetch, without_secrets
from reviewkit.data.errors import DataError
from reviewkit.data.reading import limits
from reviewkit.data.writing import typed_path

CHUNK = 1 << 20  # Bytes or characters to read at a time.
GZIP, ZIP = b"\x1f\x8b", b"PK\x03\x04"
TABLES = r".*\.(csv|tsv|tab|json|jsonl|ndjson|xlsx|xlsm|xls|ods|parquet|gz|zip)"


@dataclass(frozen=True)
class File:
    """Bytes that can be read more than once. `packed` ones cannot be read out of order cheaply."""

    name: str
    open: Callable[[], IO[bytes]]
    packed: bool = False

    def head(self, size: int) -> bytes:
        with self.open() as stream:
            return stream.read(size)

    def seekable(self) -> IO[bytes]:
        """Opened to be read in any order, which takes a packed file into memory."""
        if not self.packed:
            return self.open()
        content = self.head(limits.IN_MEMORY_BYTES + 1)
        if len(content) > limits.IN_MEMORY_BYTES:
            raise DataError(
                f"it unpacks past the limit of {megabytes(limits.IN_MEMORY_BYTES)}. Unpack it"
                " first."
            )
        return io.BytesIO(content)


def is_url(source: str | Path) -> bool:
    return bool(re.match("https?://", str(source), re.IGNORECASE))


def name_of(source: str | Path) -> str:
    """A source as pages and messages name it. A URL's password and query stay out."""
    if data_set := DATA_SETS.get(str(source)):
        return data_set.title
    if source == "-":
        return "standard input"
    if is_url(source):
        return unquote(without_secrets(str(source)).rstrip("/").split("/")[-1])
    return typed_path(source).resolve().name


@contextmanager
def local(source: str | Path) -> Iterator[Path]:
    """The source on this computer. A URL is fetched every time, since its content may change."""
    if data_set := DATA_SETS.get(str(source)):
        yield fetch(data_set.download)
    elif source == "-":
        with tempfile.TemporaryDirectory() as scratch:
            with (path := Path(scratch, "input")).open("wb") as copy:
                shutil.copyfileobj(sys.stdin.buffer, copy)
            yield path
    elif is_url(source):
        download_folder().mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=download_folder()) as scratch:
            try:
                Url(str(source)).save(path := Path(scratch, "download"))
            except OSError as error:
                raise DataError(f"Could not download {name_of(source)} ({error}).") from None
            yield path
    elif str(source) and ((path := typed_path(source)).is_file() or path.is_dir()):
        yield path
    else:
        raise DataError(
            f"{without_secrets(str(source))} is not a file, a folder, a URL or a data set's name. "
            f"The names are: {', '.join(DATA_SETS)}."
        )


def paths(path: Path) -> list[Path]:
    """The file; or the tables in a folder and below it, without the reports written there."""
    if path.is_file():
        return [path]
    runs = [table.parents[2] for table in path.rglob("records/table/reading.json")]
    found = (p for p in path.rglob("*") if p.is_file() and not any(map(p.is_relative_to, runs)))
    return [path / name for name in tables(str(p.relative_to(path)) for p in found)]


def unpacked(file: File) -> list[File]:
    """The file itself, or what it holds if it is an archive."""
    start = file.head(4)
    if start.startswith(GZIP):
        inside = [File(file.name, lambda: io.BufferedReader(Gunzipped(file.open())), packed=True)]
    elif start == ZIP and not is_workbook(file):
        with file.open() as stream, zipfile.ZipFile(stream) as archive:
            check_expansion(archive)
            names = tables(entry.filename for entry in archive.infolist() if not entry.is_dir())
        inside = [File(f"{n} in {file.name}", partial(member, file, n), packed=True) for n in names]
    else:
        return [file]
    for inner in inside:
        start = inner.head(4)
        if start.startswith(GZIP) or (start == ZIP and not is_workbook(inner)):
            raise DataError("it is an archive inside an archive. Unpack the outer one first.")
    return inside


def tables(names: Iterable[str]) -> list[str]:
    """Those that are named like tables; or the text files; or the only file."""
    shown = sorted(
        n
        for n in names
        if not any(p.startswith((".", "__MACOSX", "~$")) for p in PurePath(n).parts)
    )
    for pattern in (TABLES, r"(?!.*(readme|licen[cs]e)).*\.txt"):
        if chosen := [name for name in shown if re.fullmatch(pattern, name, re.IGNORECASE)]:
            return chosen
    if len(shown) != 1:
        raise DataError("it holds no CSV, TSV, JSON, Excel or Parquet file.")
    return shown


def member(file: File, name: str) -> IO[bytes]:
    """One file of a zip archive, opened."""
    with file.open() as stream, zipfile.ZipFile(stream.name) as archive:
        if archive.getinfo(name).flag_bits & 1:
            raise DataError("it needs a password. Unpack it first.")
        return archive.open(name)


def is_workbook(file: File) -> bool:
    with file.seekable() as stream, zipfile.ZipFile(stream) as archive:
        return bool({"xl/workbook.xml", "content.xml"} & set(archive.namelist()))


def check_expansion(archive: zipfile.ZipFile) -> None:
    entries = archive.infolist()
    check_growth(sum(e.compress_size for e in entries), sum(e.file_size for e in entries))


def check_growth(packed: int, size: int) -> None:
    """Refuse an archive whose `packed` bytes have grown to a `size` that no table would."""
    if size > max(limits.FREE_BYTES, limits.EXPANSION * packed):
        raise DataError(
            f"it expands more than {limits.EXPANSION} times, which is the limit for an archive. "
            "If you trust it, unpack it first."
        )


def megabytes(size: int) -> str:
    return f"{size // 1_000_000:,} MB"


class Gunzipped(io.RawIOBase):
    """gzip does not state its size reliably, so the growth is checked as it is read."""

    def __init__(self, packed: IO[bytes]) -> None:
        self.packed, self.stream = packed, gzip.GzipFile(fileobj=packed)

    def readinto(self, buffer: Any) -> int:
        count = self.stream.readinto(memoryview(buffer)[:CHUNK])
        check_growth(self.packed.tell(), self.stream.tell())
        return count

    def readable(self) -> bool:
        return True

    def close(self) -> None:
        self.packed.close()
        super().close()
